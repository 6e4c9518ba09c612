package org.csprop.rsa;

import java.math.BigInteger;
import org.bouncycastle.util.BigIntegers;
import org.jspecify.annotations.Nullable;

/**
 * Runs a chain modulo N by Barrett reduction, which also yields each step's quotient. For a few
 * steps this beats {@link BigInteger}, whose division is slow and whose {@code modPow} has a costly
 * set-up.
 *
 * <p>Numbers are little-endian limbs, short enough that a whole column of products fits in a long.
 * Timing depends on the values, so they must all be public. Immutable.
 */
final class Barrett {
  private final int length;
  private final int limbBits;
  private final long mask;

  /** The count of limbs in N. Every array has one more, which a reduced number leaves at zero. */
  private final int limbs;

  private final long[] modulus;
  private final long[] reciprocal;

  Barrett(BigInteger n) {
    length = (n.bitLength() + 7) / 8;
    limbBits = n.bitLength() <= 4096 ? 28 : 27;
    mask = (1L << limbBits) - 1;
    limbs = (n.bitLength() + limbBits - 1) / limbBits;
    modulus = read(n);
    reciprocal = read(BigInteger.ONE.shiftLeft(2 * limbs * limbBits).divide(n));
  }

  /** Returns base^lowExponent mod N in L bytes, for the L-byte base below N at {@code offset}. */
  byte[] power(byte[] in, int offset, long lowExponent) {
    return run(read(in, offset, length), lowExponent, null, 0);
  }

  /** Like {@link #power}, and writes the quotients into the same array at {@code quotients}. */
  byte[] powerWithQuotients(byte[] proof, int offset, long lowExponent, int quotients) {
    return run(read(proof, offset, length), lowExponent, proof, quotients);
  }

  private byte[] run(long[] base, long lowExponent, byte @Nullable [] out, int outOffset) {
    long[] x = base.clone();
    long[] product = new long[2 * limbs + 2];
    long[] quotient = new long[limbs + 3];
    int position = outOffset;
    for (long bit = Chain.firstBit(lowExponent); bit != 0; bit >>>= 1) {
      int steps = (lowExponent & bit) != 0 ? 2 : 1;
      for (int step = 0; step < steps; step++) {
        if (step == 0) {
          square(x, product);
        } else {
          multiply(x, base, 0, 2 * limbs, product);
        }
        divide(product, quotient, x);
        if (out != null) {
          write(quotient, out, position);
          position += length;
        }
      }
    }
    byte[] result = new byte[length];
    write(x, result, 0);
    return result;
  }

  /** Divides a product below N² by N. */
  private void divide(long[] product, long[] quotient, long[] remainder) {
    // The top of (top of the product × reciprocal) is the quotient, or at most three less.
    System.arraycopy(product, limbs - 1, remainder, 0, limbs + 1);
    multiply(remainder, reciprocal, limbs - 1, limbs + 3, quotient);
    System.arraycopy(quotient, 2, quotient, 0, limbs + 1);

    multiply(quotient, modulus, 0, limbs + 1, remainder);
    subtract(product, remainder, remainder);
    while (!isReduced(remainder)) {
      subtract(remainder, modulus, remainder);
      increment(quotient);
    }
  }

  /** Writes {@code count} limbs of a·b from limb {@code first}, without the carry into it. */
  private void multiply(long[] a, long[] b, int first, int count, long[] out) {
    long carry = 0;
    for (int k = 0; k < count; k++) {
      int column = first + k;
      carry += dot(a, b, column, Math.max(0, column - limbs), Math.min(column, limbs) + 1);
      out[k] = carry & mask;
      carry >>>= limbBits;
    }
  }

  private void square(long[] a, long[] out) {
    long carry = 0;
    for (int column = 0; column < 2 * limbs; column++) {
      carry += 2 * dot(a, a, column, Math.max(0, column - limbs), (column + 1) >>> 1);
      if ((column & 1) == 0) {
        carry += a[column >>> 1] * a[column >>> 1];
      }
      out[column] = carry & mask;
      carry >>>= limbBits;
    }
  }

  private static long dot(long[] a, long[] b, int column, int from, int to) {
    long sum = 0;
    for (int i = from; i < to; i++) {
      sum += a[i] * b[column - i];
    }
    return sum;
  }

  private void subtract(long[] a, long[] b, long[] out) {
    long borrow = 0;
    for (int i = 0; i <= limbs; i++) {
      borrow += a[i] - b[i];
      out[i] = borrow & mask;
      borrow >>= limbBits;
    }
  }

  private void increment(long[] a) {
    long carry = 1;
    for (int i = 0; carry != 0; i++) {
      carry += a[i];
      a[i] = carry & mask;
      carry >>>= limbBits;
    }
  }

  private boolean isReduced(long[] a) {
    int i = limbs;
    while (i > 0 && a[i] == modulus[i]) {
      i--;
    }
    return a[i] < modulus[i];
  }

  private long[] read(BigInteger number) {
    byte[] bytes = BigIntegers.asUnsignedByteArray(number);
    return read(bytes, 0, bytes.length);
  }

  private long[] read(byte[] in, int offset, int size) {
    long[] out = new long[limbs + 1];
    int limb = 0;
    long pending = 0;
    int pendingBits = 0;
    for (int i = offset + size - 1; i >= offset; i--) {
      pending |= (in[i] & 0xffL) << pendingBits;
      pendingBits += 8;
      if (pendingBits >= limbBits) {
        out[limb++] = pending & mask;
        pending >>>= limbBits;
        pendingBits -= limbBits;
      }
    }
    if (pending != 0) {
      out[limb] = pending;
    }
    return out;
  }

  private void write(long[] number, byte[] out, int offset) {
    int limb = 0;
    long pending = 0;
    int pendingBits = 0;
    for (int i = offset + length - 1; i >= offset; i--) {
      if (pendingBits < 8) {
        pending |= number[limb++] << pendingBits;
        pendingBits += limbBits;
      }
      out[i] = (byte) pending;
      pending >>>= 8;
      pendingBits -= 8;
    }
  }
}
