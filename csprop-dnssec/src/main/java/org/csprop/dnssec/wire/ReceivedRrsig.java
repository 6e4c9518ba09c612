package org.csprop.dnssec.wire;

import java.time.Instant;
import org.xbill.DNS.Name;
import org.xbill.DNS.RRSIGRecord;

/**
 * An RRSIG made straight from a message's bytes. The stock constructor cannot do that: it works out
 * the labels itself, and refuses some TTLs that the wire allows.
 */
@SuppressWarnings("serial") // Record serializes itself as wire bytes.
final class ReceivedRrsig extends RRSIGRecord {
  /** The length of the fields before the signer's name. */
  static final int FIELDS = 18;

  ReceivedRrsig(
      Name owner, int dclass, long ttl, byte[] wire, int start, Name signer, byte[] signature) {
    super(
        owner,
        dclass,
        ttl,
        Messages.unsignedShort(wire, start),
        wire[start + 2] & 0xff,
        0,
        Instant.ofEpochSecond(unsignedInt(wire, start + 8)),
        Instant.ofEpochSecond(unsignedInt(wire, start + 12)),
        Messages.unsignedShort(wire, start + 16),
        signer,
        signature);
    labels = wire[start + 3] & 0xff;
    origttl = unsignedInt(wire, start + 4);
  }

  private static long unsignedInt(byte[] wire, int offset) {
    long high = Messages.unsignedShort(wire, offset);
    return high << Short.SIZE | Messages.unsignedShort(wire, offset + 2);
  }
}
