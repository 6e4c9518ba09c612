package org.csprop.curve.kernel;

/** Five limbs of 52 bits, for p = 2^256 − 2^224 + 2^192 + 2^96 − 1. The radix is 2^260. */
final class MontgomeryP256 extends LongMontgomery {
  private static final int BITS = 52;
  private static final long MASK = (1L << BITS) - 1;

  /**
   * A column below 2^111 that is added to this leaves its count of 2^60 in the low bits of the sum.
   */
  private static final double ANCHOR = 0x1.8p112;

  /** The top limb of p, but for its lower terms. */
  private static final long TOP = (1L << 48) - (1L << 16);

  MontgomeryP256() {
    super(P256, 5 * BITS);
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
    long b0 = b.l0;
    long b1 = b.l1;
    long b2 = b.l2;
    long b3 = b.l3;
    long b4 = b.l4;
    double x0 = (double) a0;
    double x1 = (double) a1;
    double x2 = (double) a2;
    double x3 = (double) a3;
    double x4 = (double) a4;
    double y0 = (double) b0;
    double y1 = (double) b1;
    double y2 = (double) b2;
    double y3 = (double) b3;
    double y4 = (double) b4;
    reduce(
        (LongResidue) out,
        (LongResidue) less,
        a0 * b0,
        a0 * b1 + a1 * b0,
        a0 * b2 + a1 * b1 + a2 * b0,
        a0 * b3 + a1 * b2 + a2 * b1 + a3 * b0,
        a0 * b4 + a1 * b3 + a2 * b2 + a3 * b1 + a4 * b0,
        a1 * b4 + a2 * b3 + a3 * b2 + a4 * b1,
        a2 * b4 + a3 * b3 + a4 * b2,
        a3 * b4 + a4 * b3,
        a4 * b4,
        x0 * y0,
        x0 * y1 + x1 * y0,
        x0 * y2 + x1 * y1 + x2 * y0,
        x0 * y3 + x1 * y2 + x2 * y1 + x3 * y0,
        x0 * y4 + x1 * y3 + x2 * y2 + x3 * y1 + x4 * y0,
        x1 * y4 + x2 * y3 + x3 * y2 + x4 * y1,
        x2 * y4 + x3 * y3 + x4 * y2,
        x3 * y4 + x4 * y3,
        x4 * y4);
  }

  @Override
  public void square(Residue out, Residue first, Residue less) {
    LongResidue a = (LongResidue) first;
    long a0 = a.l0;
    long a1 = a.l1;
    long a2 = a.l2;
    long a3 = a.l3;
    long a4 = a.l4;
    double x0 = (double) a0;
    double x1 = (double) a1;
    double x2 = (double) a2;
    double x3 = (double) a3;
    double x4 = (double) a4;
    reduce(
        (LongResidue) out,
        (LongResidue) less,
        a0 * a0,
        2 * a0 * a1,
        2 * a0 * a2 + a1 * a1,
        2 * (a0 * a3 + a1 * a2),
        2 * (a0 * a4 + a1 * a3) + a2 * a2,
        2 * (a1 * a4 + a2 * a3),
        2 * a2 * a4 + a3 * a3,
        2 * a3 * a4,
        a4 * a4,
        x0 * x0,
        2 * x0 * x1,
        2 * x0 * x2 + x1 * x1,
        2 * (x0 * x3 + x1 * x2),
        2 * (x0 * x4 + x1 * x3) + x2 * x2,
        2 * (x1 * x4 + x2 * x3),
        2 * x2 * x4 + x3 * x3,
        2 * x3 * x4,
        x4 * x4);
  }

  /** The two products share one reduction, which is more than half of the cost of each. */
  @Override
  public void tangentGap(Residue out, Residue first, Residue second, Residue third, Residue d) {
    LongResidue a = (LongResidue) first;
    LongResidue b = (LongResidue) second;
    LongResidue c = (LongResidue) third;
    long a0 = a.l0;
    long a1 = a.l1;
    long a2 = a.l2;
    long a3 = a.l3;
    long a4 = a.l4;
    long b0 = b.l0;
    long b1 = b.l1;
    long b2 = b.l2;
    long b3 = b.l3;
    long b4 = b.l4;
    long c0 = c.l0;
    long c1 = c.l1;
    long c2 = c.l2;
    long c3 = c.l3;
    long c4 = c.l4;
    double x0 = (double) a0;
    double x1 = (double) a1;
    double x2 = (double) a2;
    double x3 = (double) a3;
    double x4 = (double) a4;
    double y0 = (double) b0;
    double y1 = (double) b1;
    double y2 = (double) b2;
    double y3 = (double) b3;
    double y4 = (double) b4;
    double z0 = (double) c0;
    double z1 = (double) c1;
    double z2 = (double) c2;
    double z3 = (double) c3;
    double z4 = (double) c4;
    out.setMultiple(-3, d);
    reduce(
        (LongResidue) out,
        (LongResidue) out,
        a0 * b0 - 3 * c0 * c0,
        a0 * b1 + a1 * b0 - 6 * c0 * c1,
        a0 * b2 + a1 * b1 + a2 * b0 - 6 * c0 * c2 - 3 * c1 * c1,
        a0 * b3 + a1 * b2 + a2 * b1 + a3 * b0 - 6 * (c0 * c3 + c1 * c2),
        a0 * b4 + a1 * b3 + a2 * b2 + a3 * b1 + a4 * b0 - 6 * (c0 * c4 + c1 * c3) - 3 * c2 * c2,
        a1 * b4 + a2 * b3 + a3 * b2 + a4 * b1 - 6 * (c1 * c4 + c2 * c3),
        a2 * b4 + a3 * b3 + a4 * b2 - 6 * c2 * c4 - 3 * c3 * c3,
        a3 * b4 + a4 * b3 - 6 * c3 * c4,
        a4 * b4 - 3 * c4 * c4,
        x0 * y0 - 3 * z0 * z0,
        x0 * y1 + x1 * y0 - 6 * z0 * z1,
        x0 * y2 + x1 * y1 + x2 * y0 - 6 * z0 * z2 - 3 * z1 * z1,
        x0 * y3 + x1 * y2 + x2 * y1 + x3 * y0 - 6 * (z0 * z3 + z1 * z2),
        x0 * y4 + x1 * y3 + x2 * y2 + x3 * y1 + x4 * y0 - 6 * (z0 * z4 + z1 * z3) - 3 * z2 * z2,
        x1 * y4 + x2 * y3 + x3 * y2 + x4 * y1 - 6 * (z1 * z4 + z2 * z3),
        x2 * y4 + x3 * y3 + x4 * y2 - 6 * z2 * z4 - 3 * z3 * z3,
        x3 * y4 + x4 * y3 - 6 * z3 * z4,
        x4 * y4 - 3 * z4 * z4);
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
      double h0,
      double h1,
      double h2,
      double h3,
      double h4,
      double h5,
      double h6,
      double h7,
      double h8) {
    // p is −1 modulo 2^52, so a column's low limb is the multiple of p that clears it.
    long column = w0;
    long carry = carry(column, high(h0));
    long q0 = column & MASK;
    column = w1 + (q0 << 44) + carry;
    carry = carry(column, high(h1) + (q0 >> 8));
    long q1 = column & MASK;
    column = w2 + (q1 << 44) + carry;
    carry = carry(column, high(h2) + (q1 >> 8));
    long q2 = column & MASK;
    column = w3 + (q0 << 36) + (q2 << 44) + carry;
    carry = carry(column, high(h3) + (q0 >> 16) + (q2 >> 8));
    long q3 = column & MASK;
    column = w4 + q0 * TOP + (q1 << 36) + (q3 << 44) + carry;
    carry = carry(column, high(h4) + (q0 >> 4) - (q0 >> 36) + (q1 >> 16) + (q3 >> 8));
    long q4 = column & MASK;
    column = w5 - less.l0 + q1 * TOP + (q2 << 36) + (q4 << 44) + carry;
    carry = carry(column, high(h5) + (q1 >> 4) - (q1 >> 36) + (q2 >> 16) + (q4 >> 8));
    long r0 = column & MASK;
    column = w6 - less.l1 + q2 * TOP + (q3 << 36) + carry;
    carry = carry(column, high(h6) + (q2 >> 4) - (q2 >> 36) + (q3 >> 16));
    long r1 = column & MASK;
    column = w7 - less.l2 + q3 * TOP + (q4 << 36) + carry;
    carry = carry(column, high(h7) + (q3 >> 4) - (q3 >> 36) + (q4 >> 16));
    long r2 = column & MASK;
    column = w8 - less.l3 + q4 * TOP + carry;
    carry = carry(column, high(h8) + (q4 >> 4) - (q4 >> 36));
    long r3 = column & MASK;
    long r4 = carry - less.l4;
    long k = nearestMultiple(r4);
    out.l0 = r0 + k;
    out.l1 = r1 - (k << 44);
    out.l2 = r2;
    out.l3 = r3 - (k << 36);
    out.l4 = r4 - k * TOP;
  }

  /** Returns a column over 2^52, to the nearest 2^8. A cast would cost a test for overflow. */
  private static long high(double column) {
    return (Double.doubleToRawLongBits(column + ANCHOR) - Double.doubleToRawLongBits(ANCHOR)) << 8;
  }

  /** Returns a column's exact part from its second limb up, given a guess at it. */
  private static long carry(long wrapped, long guess) {
    return guess + ((wrapped - (guess << BITS)) >> BITS);
  }

  @Override
  public boolean isZero(Residue first) {
    LongResidue a = (LongResidue) first;
    long k = nearestMultiple(a.l4);
    long r0 = a.l0 + k;
    if ((r0 & MASK) != 0) {
      return false;
    }
    long r1 = a.l1 - (k << 44) + (r0 >> BITS);
    long r2 = a.l2 + (r1 >> BITS);
    long r3 = a.l3 - (k << 36) + (r2 >> BITS);
    long r4 = a.l4 - k * TOP + (r3 >> BITS);
    return ((r1 | r2 | r3) & MASK) == 0 && r4 == 0;
  }

  @Override
  void unpack(Residue result, byte[] bytes, int offset) {
    LongResidue out = (LongResidue) result;
    long w3 = word(bytes, offset);
    long w2 = word(bytes, offset + 8);
    long w1 = word(bytes, offset + 16);
    long w0 = word(bytes, offset + 24);
    out.l0 = w0 & MASK;
    out.l1 = (w0 >>> 52 | w1 << 12) & MASK;
    out.l2 = (w1 >>> 40 | w2 << 24) & MASK;
    out.l3 = (w2 >>> 28 | w3 << 36) & MASK;
    out.l4 = w3 >>> 16;
  }

  @Override
  long[] limbs(Residue first) {
    LongResidue a = (LongResidue) first;
    return new long[] {a.l0, a.l1, a.l2, a.l3, a.l4};
  }
}
