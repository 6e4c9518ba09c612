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
 * Timing depends a little on the values, as that of {@code modPow} does, so none may be a secret
 * that is used twice. Immutable.
 */
final class Barrett {
  /** Columns are summed four at a time, which loads each limb once for four products. */
  private static final int BLOCK = 4;

  private final int length;
  private final int limbBits;
  private final long mask;

  /** The count of limbs in N. A number has one more, and then a block of zeros. */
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
    long[] wide = new long[2 * limbs + 2 * BLOCK];
    long[] product = new long[wide.length];
    long[] quotient = new long[x.length];
    int position = outOffset;
    for (long bit = Chain.firstBit(lowExponent); bit != 0; bit >>>= 1) {
      int steps = (lowExponent & bit) != 0 ? 2 : 1;
      for (int step = 0; step < steps; step++) {
        if (step == 0) {
          square(x, product);
        } else {
          multiply(x, base, 0, 2 * limbs, product);
        }
        divide(product, quotient, x, wide);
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
  private void divide(long[] product, long[] quotient, long[] remainder, long[] scratch) {
    // The top of (top of the product × reciprocal) is the quotient, or at most three less.
    System.arraycopy(product, limbs - 1, remainder, 0, limbs + 1);
    multiply(remainder, reciprocal, limbs - 1, 2 * limbs + 2, scratch);
    System.arraycopy(scratch, limbs + 1, quotient, 0, limbs + 1);

    multiply(quotient, modulus, 0, limbs + 1, scratch);
    subtract(product, scratch, remainder);
    while (!isReduced(remainder)) {
      subtract(remainder, modulus, remainder);
      increment(quotient);
    }
  }

  /** Writes limbs {@code from} up to {@code to} of a·b, without the carry into the first. */
  private void multiply(long[] a, long[] b, int from, int to, long[] out) {
    for (int column = from; column < to; column += BLOCK) {
      addUp(a, b, column, Math.min(column + BLOCK - 1, limbs), out);
    }
    carry(out, from, to);
  }

  /** Adds up each product of two different limbs once, and doubles it. */
  private void square(long[] a, long[] out) {
    for (int column = 0; column < 2 * limbs; column += BLOCK) {
      int middle = column / 2;
      addUp(a, a, column, middle - 1, out);
      long first = a[middle];
      long second = a[middle + 1];
      out[column] = 2 * out[column] + first * first;
      out[column + 1] = 2 * (out[column + 1] + first * second);
      out[column + 2] = 2 * (out[column + 2] + first * a[middle + 2]) + second * second;
      out[column + 3] = 2 * (out[column + 3] + first * a[middle + 3] + second * a[middle + 2]);
    }
    carry(out, 0, 2 * limbs);
  }

  /** Sets four columns to their sums of a[i]·b[column − i] for i up to {@code top}. */
  private void addUp(long[] a, long[] b, int column, int top, long[] out) {
    int j = column - top;
    long b0 = j >= 0 ? b[j] : 0;
    long b1 = j >= -1 ? b[j + 1] : 0;
    long b2 = j >= -2 ? b[j + 2] : 0;
    long s0 = 0;
    long s1 = 0;
    long s2 = 0;
    long s3 = 0;
    for (int i = top, bottom = Math.max(0, column - limbs); i >= bottom; i--) {
      long limb = a[i];
      long b3 = b[column + 3 - i];
      s0 += b0 * limb;
      s1 += b1 * limb;
      s2 += b2 * limb;
      s3 += b3 * limb;
      b0 = b1;
      b1 = b2;
      b2 = b3;
    }
    out[column] = s0;
    out[column + 1] = s1;
    out[column + 2] = s2;
    out[column + 3] = s3;
  }

  private void carry(long[] columns, int from, int to) {
    long carry = 0;
    for (int i = from; i < to; i++) {
      carry += columns[i];
      columns[i] = carry & mask;
      carry >>>= limbBits;
    }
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
    long[] out = new long[limbs + 1 + BLOCK];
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
