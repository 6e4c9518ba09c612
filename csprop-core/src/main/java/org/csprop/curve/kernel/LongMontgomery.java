package org.csprop.curve.kernel;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;

/**
 * A kernel whose limbs are longs.
 *
 * <p>A column of a product needs up to 111 bits, and C1 has no instruction for the high half of a
 * 64-bit product. So each column is summed twice: exactly modulo 2^64, and roughly in floating
 * point. The result is exact all the same. An operand is a sum of at most four reduced numbers, so
 * its limbs are below 2^54.1, and a column of P-256 is below 5·2^108.2. Each term is rounded at
 * most seven times, by 2^−53 of the whole each time, so the rough sum is off by less than 2^61. The
 * incoming carry, the other small terms and its conversion add less than 2^61. The error thus fits
 * a signed word, and the sum modulo 2^64 says what it is. P-384's narrower limbs leave more room.
 *
 * <p>A product ends by taking off the nearest multiple of p. That leaves it within 0.51·p of zero,
 * with each limb within 2^47 of its range.
 */
abstract class LongMontgomery extends Montgomery {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  LongMontgomery(BigInteger p, int radixBits) {
    super(p, radixBits, new LongResidue());
  }

  @Override
  public final Residue newResidue() {
    return new LongResidue();
  }

  static long word(byte[] bytes, int offset) {
    return (long) WORDS.get(bytes, offset);
  }

  /** Returns the k for which k·p is nearest to a number. In both primes the top limb is 2^48. */
  static long nearestMultiple(long topLimb) {
    return (topLimb + (1L << 47)) >> 48;
  }
}
