package org.csprop.dnssec.wire;

import java.math.BigInteger;
import java.util.Arrays;
import org.csprop.rsa.RsaKey;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DNSSEC.Algorithm;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;

/** What device and gateway need from records and names beyond dnsjava's own methods. */
public final class Records {
  /** Type, class, TTL and length. */
  private static final int FIXED_FIELDS = 10;

  private static final int MAX_EXPONENT_BYTES = 32;

  private Records() {}

  /** Returns the RDATA uncompressed, with its letter case kept. */
  public static byte[] rdata(Record record) {
    byte[] wire = record.toWire(Section.ANSWER);
    return Arrays.copyOfRange(wire, record.getName().length() + FIXED_FIELDS, wire.length);
  }

  /** Returns the record with another TTL. */
  public static Record withTtl(Record record, long ttl) {
    return record.getTTL() == ttl
        ? record
        : Record.newRecord(
            record.getName(), record.getType(), record.getDClass(), ttl, rdata(record));
  }

  /** Returns the name's last labels. The root counts as one. */
  public static Name suffix(Name name, int labels) {
    return labels == name.labels() ? name : new Name(name, name.labels() - labels);
  }

  /** Returns the deepest name that both are at or below. */
  public static Name commonAncestor(Name first, Name second) {
    Name ancestor = suffix(first, Math.min(first.labels(), second.labels()));
    while (!second.subdomain(ancestor)) {
      ancestor = new Name(ancestor, 1);
    }
    return ancestor;
  }

  /** Tells whether a DNSSEC algorithm is one of the four that are propagated. */
  public static boolean isRsa(int algorithm) {
    return algorithm == Algorithm.RSASHA256
        || algorithm == Algorithm.RSASHA512
        || algorithm == Algorithm.RSASHA1
        || algorithm == Algorithm.RSA_NSEC3_SHA1;
  }

  /**
   * Reads an RSA key in the format of RFC 3110.
   *
   * @throws IllegalArgumentException if it is malformed or past the limits
   */
  public static RsaKey rsaKey(DNSKEYRecord record) {
    byte[] key = record.getKey();
    if (key == null || key.length < 3) {
      throw new IllegalArgumentException("the RSA key is cut short");
    }
    int start = key[0] == 0 ? 3 : 1;
    int length = key[0] == 0 ? (key[1] & 0xff) << 8 | (key[2] & 0xff) : key[0] & 0xff;
    if (length > MAX_EXPONENT_BYTES || start + length > key.length) {
      throw new IllegalArgumentException("the RSA exponent is cut short or over 256 bits");
    }
    return RsaKey.of(
        Arrays.copyOfRange(key, start + length, key.length), new BigInteger(1, key, start, length));
  }
}
