package org.csprop.curve.kernel;

import java.math.BigInteger;
import java.util.Arrays;
import org.bouncycastle.util.BigIntegers;

/**
 * Montgomery's multiplication modulo a curve's prime, where ρ is the radix. Its time depends on the
 * numbers, so they must be public. It has no state, and a result may replace any operand.
 */
public abstract class Montgomery {
  static final BigInteger P256 =
      new BigInteger("ffffffff00000001000000000000000000000000ffffffffffffffffffffffff", 16);

  /** To take off a product that needs nothing taken off. Nobody may change it. */
  public final Residue zero;

  private final BigInteger p;
  private final byte[] encodedP;
  private final int radixBits;

  Montgomery(BigInteger p, int radixBits, Residue zero) {
    this.zero = zero;
    this.p = p;
    this.radixBits = radixBits;
    encodedP = BigIntegers.asUnsignedByteArray(p);
  }

  public static Montgomery p256() {
    boolean is64Bit = System.getProperty("os.arch", "").matches(".*64.*|s390x");
    return is64Bit ? new MontgomeryP256() : new MontgomeryP256In32Bits();
  }

  public static Montgomery p384() {
    return new MontgomeryP384();
  }

  /** Returns a new number, which is 0. */
  public abstract Residue newResidue();

  public final BigInteger prime() {
    return p;
  }

  /** Returns ρ modulo p. */
  public final BigInteger radix() {
    return BigInteger.ONE.shiftLeft(radixBits).mod(p);
  }

  /** Sets {@code out} to a·b/ρ − less. */
  public abstract void multiply(Residue out, Residue a, Residue b, Residue less);

  /** Sets {@code out} to a·b/ρ. */
  public final void multiply(Residue out, Residue a, Residue b) {
    multiply(out, a, b, zero);
  }

  /** Sets {@code out} to a²/ρ − less. */
  public abstract void square(Residue out, Residue a, Residue less);

  /**
   * Sets {@code out} to a·b/ρ − 3·(c²/ρ − d), which is how far a slope is from a tangent's. Here b
   * is a sum of at most two reduced numbers, the others are reduced, and none is {@code out}.
   */
  public void tangentGap(Residue out, Residue a, Residue b, Residue c, Residue d) {
    square(out, c, d);
    out.setMultiple(3, out);
    multiply(out, a, b, out);
  }

  /** Tells whether p divides a, by reducing it fully. */
  public abstract boolean isZero(Residue a);

  /** Reads a big-endian number as long as p, and tells whether it is below p. */
  public final boolean read(Residue out, byte[] bytes, int offset) {
    unpack(out, bytes, offset);
    int size = encodedP.length;
    // Both primes start with 0xff.
    return bytes[offset] != (byte) 0xff
        || Arrays.compareUnsigned(bytes, offset, offset + size, encodedP, 0, size) < 0;
  }

  /** Returns a number from 0 to p − 1 as a residue. */
  public final Residue of(BigInteger number) {
    Residue out = newResidue();
    unpack(out, BigIntegers.asUnsignedByteArray(encodedP.length, number), 0);
    return out;
  }

  /** Writes a reduced number as {@link #read} takes it. */
  public final void write(Residue a, byte[] bytes, int offset) {
    if (pack(a, bytes, offset) < 0) {
      Residue raised = newResidue();
      unpack(raised, encodedP, 0);
      raised.setSum(raised, a);
      pack(raised, bytes, offset);
    }
  }

  /** Returns a reduced number, from 0 to p − 1. */
  public final BigInteger toBigInteger(Residue a) {
    byte[] bytes = new byte[encodedP.length];
    write(a, bytes, 0);
    return new BigInteger(1, bytes);
  }

  /** Writes a's low bytes, and returns what is left above them. */
  private long pack(Residue a, byte[] bytes, int offset) {
    long[] limbs = limbs(a);
    int limbBits = radixBits / limbs.length;
    int position = offset + encodedP.length;
    long pending = 0;
    int bits = 0;
    for (long limb : limbs) {
      pending += limb << bits;
      for (bits += limbBits; bits >= Byte.SIZE && position > offset; bits -= Byte.SIZE) {
        bytes[--position] = (byte) pending;
        pending >>= Byte.SIZE;
      }
    }
    return pending;
  }

  abstract void unpack(Residue out, byte[] bytes, int offset);

  /** Returns the limbs, lowest first, which share the radix's bits equally. */
  abstract long[] limbs(Residue a);
}
