package org.csprop.dnssec.wire;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import org.bouncycastle.util.encoders.Hex;
import org.csprop.rsa.Hash;
import org.xbill.DNS.DNSInput;
import org.xbill.DNS.NSEC3Record;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;
import org.xbill.DNS.utils.base32;

/**
 * The fields of an NSEC3 record (RFC 5155): the hash that it matches and the span that it covers.
 */
public final class Nsec3 {
  /** Each iteration is one more SHA-1 per name. RFC 9276 asks for none; BIND signs up to 150. */
  public static final int MAX_ITERATIONS = 150;

  private static final int HASH_LENGTH = 20;
  private static final int LABEL_LENGTH = 32;
  private static final int LABEL_RADIX = 32;
  private static final base32 BASE32 = new base32(base32.Alphabet.BASE32HEX, false, false);

  private final boolean optOut;
  private final int iterations;
  private final byte[] salt;
  private final String parameters;
  private final byte[] owner;
  private final byte[] next;
  private final TypeBitmap types;

  private Nsec3(String label, byte[] rdata) throws IOException {
    DNSInput in = new DNSInput(rdata);
    int algorithm = in.readU8();
    int flags = in.readU8();
    iterations = in.readU16();
    salt = in.readCountedString();
    next = in.readCountedString();
    if (algorithm != NSEC3Record.Digest.SHA1
        || flags > NSEC3Record.Flags.OPT_OUT
        || next.length != HASH_LENGTH
        || label.length() != LABEL_LENGTH
        || !label.chars().allMatch(c -> Character.digit(c, LABEL_RADIX) >= 0)) {
      throw new IOException("unknown or malformed NSEC3");
    }
    optOut = flags == NSEC3Record.Flags.OPT_OUT;
    parameters = iterations + " " + Hex.toHexString(salt);
    owner = BASE32.fromString(label);
    types = TypeBitmap.read(rdata, in.current());
  }

  /** Reads a record, unless it is of another type, malformed, or of an unknown hash or flag. */
  public static Optional<Nsec3> read(Record record) {
    try {
      return record.getType() == Type.NSEC3
          ? Optional.of(new Nsec3(record.getName().getLabelString(0), Records.rdata(record)))
          : Optional.empty();
    } catch (IOException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** Tells whether unsigned delegations may hide in the span. */
  public boolean isOptOut() {
    return optOut;
  }

  /** Returns the count of extra hashes. Check it against the limit before hashing. */
  public int iterations() {
    return iterations;
  }

  /** Returns the iterations and the salt as text, equal for records that hash names alike. */
  public String parameters() {
    return parameters;
  }

  /** Returns the types of the name that the record matches. */
  public TypeBitmap types() {
    return types;
  }

  /** Hashes a name with this record's parameters. */
  public byte[] hash(Name name) {
    byte[] hash = name.toWireCanonical();
    for (int i = 0; i <= iterations; i++) {
      hash =
          Hash.SHA1.digest(
              ByteBuffer.allocate(hash.length + salt.length).put(hash).put(salt).array());
    }
    return hash;
  }

  /** Tells whether the hash is the owner's. */
  public boolean matches(byte[] hash) {
    return Arrays.equals(owner, hash);
  }

  /** Tells whether the hash lies strictly between the owner's and the next. */
  public boolean covers(byte[] hash) {
    boolean afterOwner = Arrays.compareUnsigned(owner, hash) < 0;
    boolean beforeNext = Arrays.compareUnsigned(hash, next) < 0;
    boolean wraps = Arrays.compareUnsigned(next, owner) <= 0;
    return wraps ? afterOwner || beforeNext : afterOwner && beforeNext;
  }
}
