package org.csprop.dnssec.wire;

import java.security.NoSuchAlgorithmException;
import org.xbill.DNS.NSEC3Record;
import org.xbill.DNS.Name;
import org.xbill.DNS.utils.base32;

/** The hashed names of NSEC3 (RFC 5155). */
public final class Nsec3Names {
  /**
   * Each iteration is one more SHA-1 per name. RFC 9276 asks for none, and BIND signs up to 150.
   */
  public static final int MAX_ITERATIONS = 150;

  private static final int HASH_LENGTH = 20;
  private static final int LABEL_LENGTH = 32;
  private static final base32 BASE32 = new base32(base32.Alphabet.BASE32HEX, false, false);

  private Nsec3Names() {}

  /** Tells whether a record is well formed and within the limit. The rest assume so. */
  public static boolean isUsable(NSEC3Record record) {
    return record.getHashAlgorithm() == NSEC3Record.Digest.SHA1
        && (record.getFlags() & ~NSEC3Record.Flags.OPT_OUT) == 0
        && record.getIterations() <= MAX_ITERATIONS
        && record.getNext().length == HASH_LENGTH
        && isHashLabel(record.getName().getLabelString(0));
  }

  /** Tells whether unsigned delegations may hide in the record's span. */
  public static boolean isOptOut(NSEC3Record record) {
    return (record.getFlags() & NSEC3Record.Flags.OPT_OUT) != 0;
  }

  /** Returns the hash that the record's first label spells. */
  public static byte[] ownerHash(NSEC3Record record) {
    return BASE32.fromString(record.getName().getLabelString(0));
  }

  /** Hashes a name with the record's salt and iterations. */
  public static byte[] hash(NSEC3Record record, Name name) {
    try {
      return record.hashName(name);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("this Java runtime has no SHA-1", e);
    }
  }

  private static boolean isHashLabel(String label) {
    return label.length() == LABEL_LENGTH
        && label.chars().allMatch(c -> Character.digit(c, LABEL_LENGTH) >= 0);
  }
}
