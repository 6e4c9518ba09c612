package org.csprop.curve.kernel;

import java.math.BigInteger;

/** Eight limbs of 48 bits, for p = 2^384 − 2^128 − 2^96 + 2^32 − 1. The radix is 2^384. */
final class MontgomeryP384 extends LongMontgomery {
  private static final int BITS = 48;
  private static final long MASK = (1L << BITS) - 1;
  private static final double PER_LIMB = 0x1p-48;
  private static final double PER_HALF_LIMB = 0x1p-24;

  /** The lowest limb of p. */
  private static final long LOW = (1L << 32) - 1;

  /** What p lacks in its third limb, and also −1/p modulo 2^48. */
  private static final long THIRD = (1L << 32) + 1;

  MontgomeryP384() {
    super(new BigInteger("f".repeat(63) + "effffffff0000000000000000ffffffff", 16), 8 * BITS);
  }

  @Override
  public void multiply(Residue out, Residue first, Residue second, Residue less) {
    LongResidue a = (LongResidue) first;
    LongResidue b = (LongResidue) second;
    long a0 = a.l0;
    long a1 = a.l1;
    long a2 = a.l2;
    long a3 = a.l3;
    long a4 = a.l4;
    long a5 = a.l5;
    long a6 = a.l6;
    long a7 = a.l7;
    long b0 = b.l0;
    long b1 = b.l1;
    long b2 = b.l2;
    long b3 = b.l3;
    long b4 = b.l4;
    long b5 = b.l5;
    long b6 = b.l6;
    long b7 = b.l7;
    double x0 = a0 * PER_LIMB;
    double x1 = a1 * PER_LIMB;
    double x2 = a2 * PER_LIMB;
    double x3 = a3 * PER_LIMB;
    double x4 = a4 * PER_LIMB;
    double x5 = a5 * PER_LIMB;
    double x6 = a6 * PER_LIMB;
    double x7 = a7 * PER_LIMB;
    double y0 = (double) b0;
    double y1 = (double) b1;
    double y2 = (double) b2;
    double y3 = (double) b3;
    double y4 = (double) b4;
    double y5 = (double) b5;
    double y6 = (double) b6;
    double y7 = (double) b7;
    reduce(
        (LongResidue) out,
        (LongResidue) less,
        a0 * b0,
        a0 * b1 + a1 * b0,
        a0 * b2 + a1 * b1 + a2 * b0,
        a0 * b3 + a1 * b2 + a2 * b1 + a3 * b0,
        a0 * b4 + a1 * b3 + a2 * b2 + a3 * b1 + a4 * b0,
        a0 * b5 + a1 * b4 + a2 * b3 + a3 * b2 + a4 * b1 + a5 * b0,
        a0 * b6 + a1 * b5 + a2 * b4 + a3 * b3 + a4 * b2 + a5 * b1 + a6 * b0,
        a0 * b7 + a1 * b6 + a2 * b5 + a3 * b4 + a4 * b3 + a5 * b2 + a6 * b1 + a7 * b0,
        a1 * b7 + a2 * b6 + a3 * b5 + a4 * b4 + a5 * b3 + a6 * b2 + a7 * b1,
        a2 * b7 + a3 * b6 + a4 * b5 + a5 * b4 + a6 * b3 + a7 * b2,
        a3 * b7 + a4 * b6 + a5 * b5 + a6 * b4 + a7 * b3,
        a4 * b7 + a5 * b6 + a6 * b5 + a7 * b4,
        a5 * b7 + a6 * b6 + a7 * b5,
        a6 * b7 + a7 * b6,
        a7 * b7,
        x0 * y0,
        x0 * y1 + x1 * y0,
        x0 * y2 + x1 * y1 + x2 * y0,
        x0 * y3 + x1 * y2 + x2 * y1 + x3 * y0,
        x0 * y4 + x1 * y3 + x2 * y2 + x3 * y1 + x4 * y0,
        x0 * y5 + x1 * y4 + x2 * y3 + x3 * y2 + x4 * y1 + x5 * y0,
        x0 * y6 + x1 * y5 + x2 * y4 + x3 * y3 + x4 * y2 + x5 * y1 + x6 * y0,
        x0 * y7 + x1 * y6 + x2 * y5 + x3 * y4 + x4 * y3 + x5 * y2 + x6 * y1 + x7 * y0,
        x1 * y7 + x2 * y6 + x3 * y5 + x4 * y4 + x5 * y3 + x6 * y2 + x7 * y1,
        x2 * y7 + x3 * y6 + x4 * y5 + x5 * y4 + x6 * y3 + x7 * y2,
        x3 * y7 + x4 * y6 + x5 * y5 + x6 * y4 + x7 * y3,
        x4 * y7 + x5 * y6 + x6 * y5 + x7 * y4,
        x5 * y7 + x6 * y6 + x7 * y5,
        x6 * y7 + x7 * y6,
        x7 * y7);
  }

  @Override
  public void square(Residue out, Residue first, Residue less) {
    LongResidue a = (LongResidue) first;
    long a0 = a.l0;
    long a1 = a.l1;
    long a2 = a.l2;
    long a3 = a.l3;
    long a4 = a.l4;
    long a5 = a.l5;
    long a6 = a.l6;
    long a7 = a.l7;
    double x0 = a0 * PER_HALF_LIMB;
    double x1 = a1 * PER_HALF_LIMB;
    double x2 = a2 * PER_HALF_LIMB;
    double x3 = a3 * PER_HALF_LIMB;
    double x4 = a4 * PER_HALF_LIMB;
    double x5 = a5 * PER_HALF_LIMB;
    double x6 = a6 * PER_HALF_LIMB;
    double x7 = a7 * PER_HALF_LIMB;
    reduce(
        (LongResidue) out,
        (LongResidue) less,
        a0 * a0,
        2 * a0 * a1,
        2 * a0 * a2 + a1 * a1,
        2 * (a0 * a3 + a1 * a2),
        2 * (a0 * a4 + a1 * a3) + a2 * a2,
        2 * (a0 * a5 + a1 * a4 + a2 * a3),
        2 * (a0 * a6 + a1 * a5 + a2 * a4) + a3 * a3,
        2 * (a0 * a7 + a1 * a6 + a2 * a5 + a3 * a4),
        2 * (a1 * a7 + a2 * a6 + a3 * a5) + a4 * a4,
        2 * (a2 * a7 + a3 * a6 + a4 * a5),
        2 * (a3 * a7 + a4 * a6) + a5 * a5,
        2 * (a4 * a7 + a5 * a6),
        2 * a5 * a7 + a6 * a6,
        2 * a6 * a7,
        a7 * a7,
        x0 * x0,
        2 * x0 * x1,
        2 * x0 * x2 + x1 * x1,
        2 * (x0 * x3 + x1 * x2),
        2 * (x0 * x4 + x1 * x3) + x2 * x2,
        2 * (x0 * x5 + x1 * x4 + x2 * x3),
        2 * (x0 * x6 + x1 * x5 + x2 * x4) + x3 * x3,
        2 * (x0 * x7 + x1 * x6 + x2 * x5 + x3 * x4),
        2 * (x1 * x7 + x2 * x6 + x3 * x5) + x4 * x4,
        2 * (x2 * x7 + x3 * x6 + x4 * x5),
        2 * (x3 * x7 + x4 * x6) + x5 * x5,
        2 * (x4 * x7 + x5 * x6),
        2 * x5 * x7 + x6 * x6,
        2 * x6 * x7,
        x7 * x7);
  }

  private static void reduce(
      LongResidue out,
      LongResidue less,
      long w0,
      long w1,
      long w2,
      long w3,
      long w4,
      long w5,
      long w6,
      long w7,
      long w8,
      long w9,
      long w10,
      long w11,
      long w12,
      long w13,
      long w14,
      double h0,
      double h1,
      double h2,
      double h3,
      double h4,
      double h5,
      double h6,
      double h7,
      double h8,
      double h9,
      double h10,
      double h11,
      double h12,
      double h13,
      double h14) {
    long column = w0;
    long q0 = (column * THIRD) & MASK;
    long carry = carry(column + q0 * LOW, (long) h0 + (q0 >> 16));
    column = w1 + carry;
    long q1 = (column * THIRD) & MASK;
    carry = carry(column + q1 * LOW, (long) h1 + (q1 >> 16));
    column = w2 - q0 * THIRD + carry;
    long q2 = (column * THIRD) & MASK;
    carry = carry(column + q2 * LOW, (long) h2 - (q0 >> 16) + (q2 >> 16));
    column = w3 - q1 * THIRD + carry;
    long q3 = (column * THIRD) & MASK;
    carry = carry(column + q3 * LOW, (long) h3 - (q1 >> 16) + (q3 >> 16));
    column = w4 - q2 * THIRD + carry;
    long q4 = (column * THIRD) & MASK;
    carry = carry(column + q4 * LOW, (long) h4 - (q2 >> 16) + (q4 >> 16));
    column = w5 - q3 * THIRD + carry;
    long q5 = (column * THIRD) & MASK;
    carry = carry(column + q5 * LOW, (long) h5 - (q3 >> 16) + (q5 >> 16));
    column = w6 - q4 * THIRD + carry;
    long q6 = (column * THIRD) & MASK;
    carry = carry(column + q6 * LOW, (long) h6 - (q4 >> 16) + (q6 >> 16));
    column = w7 - q5 * THIRD + carry;
    long q7 = (column * THIRD) & MASK;
    carry = carry(column + q7 * LOW, (long) h7 - (q5 >> 16) + (q7 >> 16));
    column = w8 - less.l0 + q0 - q6 * THIRD + carry;
    carry = carry(column, (long) h8 - (q6 >> 16));
    long r0 = column & MASK;
    column = w9 - less.l1 + q1 - q7 * THIRD + carry;
    carry = carry(column, (long) h9 - (q7 >> 16));
    long r1 = column & MASK;
    column = w10 - less.l2 + q2 + carry;
    carry = carry(column, (long) h10);
    long r2 = column & MASK;
    column = w11 - less.l3 + q3 + carry;
    carry = carry(column, (long) h11);
    long r3 = column & MASK;
    column = w12 - less.l4 + q4 + carry;
    carry = carry(column, (long) h12);
    long r4 = column & MASK;
    column = w13 - less.l5 + q5 + carry;
    carry = carry(column, (long) h13);
    long r5 = column & MASK;
    column = w14 - less.l6 + q6 + carry;
    carry = carry(column, (long) h14);
    long r6 = column & MASK;
    long r7 = carry - less.l7 + q7;
    long k = nearestMultiple(r7);
    out.l0 = r0 - k * LOW;
    out.l1 = r1;
    out.l2 = r2 + k * THIRD;
    out.l3 = r3;
    out.l4 = r4;
    out.l5 = r5;
    out.l6 = r6;
    out.l7 = r7 - (k << BITS);
  }

  /** Returns a column's exact part from its second limb up, given a guess at it. */
  private static long carry(long wrapped, long guess) {
    return guess + ((wrapped - (guess << BITS)) >> BITS);
  }

  @Override
  public boolean isZero(Residue first) {
    LongResidue a = (LongResidue) first;
    long k = nearestMultiple(a.l7);
    long r0 = a.l0 - k * LOW;
    long r1 = a.l1 + (r0 >> BITS);
    long r2 = a.l2 + k * THIRD + (r1 >> BITS);
    long r3 = a.l3 + (r2 >> BITS);
    long r4 = a.l4 + (r3 >> BITS);
    long r5 = a.l5 + (r4 >> BITS);
    long r6 = a.l6 + (r5 >> BITS);
    long r7 = a.l7 - (k << BITS) + (r6 >> BITS);
    return ((r0 | r1 | r2 | r3 | r4 | r5 | r6) & MASK) == 0 && r7 == 0;
  }

  @Override
  void unpack(Residue result, byte[] bytes, int offset) {
    LongResidue out = (LongResidue) result;
    out.l7 = word(bytes, offset) >>> 16;
    out.l6 = word(bytes, offset + 4) & MASK;
    out.l5 = word(bytes, offset + 10) & MASK;
    out.l4 = word(bytes, offset + 16) & MASK;
    out.l3 = word(bytes, offset + 22) & MASK;
    out.l2 = word(bytes, offset + 28) & MASK;
    out.l1 = word(bytes, offset + 34) & MASK;
    out.l0 = word(bytes, offset + 40) & MASK;
  }

  @Override
  long[] limbs(Residue first) {
    LongResidue a = (LongResidue) first;
    return new long[] {a.l0, a.l1, a.l2, a.l3, a.l4, a.l5, a.l6, a.l7};
  }
}
