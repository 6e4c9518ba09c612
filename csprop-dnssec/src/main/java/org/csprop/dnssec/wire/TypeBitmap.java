package org.csprop.dnssec.wire;

import org.xbill.DNS.Type;

/** The types that an NSEC or NSEC3 record lists, read in place (RFC 4034 section 4.1.2). */
public final class TypeBitmap {
  /** The type that marks a name as nonexistent in a compact denial (RFC 9824). */
  public static final int NXNAME = 128;

  private static final int MAX_WINDOW_BYTES = 32;

  private final byte[] rdata;
  private final int start;

  private TypeBitmap(byte[] rdata, int start) {
    this.rdata = rdata;
    this.start = start;
  }

  /**
   * Takes the rest of the RDATA, and throws {@link IllegalArgumentException} if it is malformed.
   */
  static TypeBitmap read(byte[] rdata, int start) {
    int position = start;
    int lastWindow = -1;
    while (position + 2 <= rdata.length
        && (rdata[position] & 0xff) > lastWindow
        && (rdata[position + 1] & 0xff) <= MAX_WINDOW_BYTES) {
      lastWindow = rdata[position] & 0xff;
      position += 2 + rdata[position + 1];
    }
    if (position != rdata.length) {
      throw new IllegalArgumentException("malformed type bitmap");
    }
    return new TypeBitmap(rdata, start);
  }

  /** Tells whether the type is listed. */
  public boolean has(int type) {
    int index = (type & 0xff) / 8;
    for (int at = start; at < rdata.length; at += 2 + rdata[at + 1]) {
      if ((rdata[at] & 0xff) == type >>> 8) {
        return index < rdata[at + 1] && (rdata[at + 2 + index] & (0x80 >>> (type & 7))) != 0;
      }
    }
    return false;
  }

  /** Tells whether no type is listed but those of the denial itself. */
  public boolean showsNoData() {
    for (int at = start; at < rdata.length; at += 2 + rdata[at + 1]) {
      for (int bit = 0; bit < Byte.SIZE * rdata[at + 1]; bit++) {
        int type = (rdata[at] & 0xff) << Byte.SIZE | bit;
        boolean isListed = (rdata[at + 2 + bit / Byte.SIZE] & (0x80 >>> (bit & 7))) != 0;
        if (isListed && type != Type.RRSIG && type != Type.NSEC && type != NXNAME) {
          return false;
        }
      }
    }
    return true;
  }
}
