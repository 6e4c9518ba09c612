package org.csprop.curve.kernel;

/**
 * P-256 for a 32-bit JVM, where C1 spends several instructions, or a call, on each product or shift
 * of longs. There are eleven limbs of 24 bits in doubles, and the radix is 2^264.
 *
 * <p>Every step is exact, but for the two roundings that are asked for. A reduced limb is a whole
 * number within 2^23 + 2^17 of zero, and the top one is within 2^17. An operand is a sum of at most
 * three reduced numbers. So a column, with at most ten full terms, is below 90·2^46.05, and all
 * that the reduction adds to it is below 2^46. That stays under 2^53, in any order of summing.
 *
 * <p>A product ends by taking off the nearest multiple k of p, where |k| is at most 40. That leaves
 * it within 0.51·p of zero.
 */
final class MontgomeryP256In32Bits extends Montgomery {
  private static final int BITS = 24;
  private static final int LIMBS = 11;
  private static final double DOWN = 0x1p-24;

  /** Adding one of these, and taking it off again, rounds to a multiple of 2^24, or of 1. */
  private static final double ROUND = 0x1.8p76;

  private static final double WHOLE = 0x1.8p52;

  MontgomeryP256In32Bits() {
    super(P256, LIMBS * BITS, new DoubleResidue());
  }

  @Override
  public Residue newResidue() {
    return new DoubleResidue();
  }

  @Override
  public void multiply(Residue out, Residue first, Residue second, Residue less) {
    DoubleResidue a = (DoubleResidue) first;
    double a0 = a.d0;
    double a1 = a.d1;
    double a2 = a.d2;
    double a3 = a.d3;
    double a4 = a.d4;
    double a5 = a.d5;
    double a6 = a.d6;
    double a7 = a.d7;
    double a8 = a.d8;
    double a9 = a.d9;
    double a10 = a.d10;
    DoubleResidue b = (DoubleResidue) second;
    double b0 = b.d0;
    double b1 = b.d1;
    double b2 = b.d2;
    double b3 = b.d3;
    double b4 = b.d4;
    double b5 = b.d5;
    double b6 = b.d6;
    double b7 = b.d7;
    double b8 = b.d8;
    double b9 = b.d9;
    double b10 = b.d10;
    reduce(
        (DoubleResidue) out,
        (DoubleResidue) less,
        a0 * b0,
        a0 * b1 + a1 * b0,
        a0 * b2 + a1 * b1 + a2 * b0,
        a0 * b3 + a1 * b2 + a2 * b1 + a3 * b0,
        a0 * b4 + a1 * b3 + a2 * b2 + a3 * b1 + a4 * b0,
        a0 * b5 + a1 * b4 + a2 * b3 + a3 * b2 + a4 * b1 + a5 * b0,
        a0 * b6 + a1 * b5 + a2 * b4 + a3 * b3 + a4 * b2 + a5 * b1 + a6 * b0,
        a0 * b7 + a1 * b6 + a2 * b5 + a3 * b4 + a4 * b3 + a5 * b2 + a6 * b1 + a7 * b0,
        a0 * b8 + a1 * b7 + a2 * b6 + a3 * b5 + a4 * b4 + a5 * b3 + a6 * b2 + a7 * b1 + a8 * b0,
        a0 * b9 + a1 * b8 + a2 * b7 + a3 * b6 + a4 * b5 + a5 * b4 + a6 * b3 + a7 * b2 + a8 * b1
            + a9 * b0,
        a0 * b10 + a1 * b9 + a2 * b8 + a3 * b7 + a4 * b6 + a5 * b5 + a6 * b4 + a7 * b3 + a8 * b2
            + a9 * b1 + a10 * b0,
        a1 * b10 + a2 * b9 + a3 * b8 + a4 * b7 + a5 * b6 + a6 * b5 + a7 * b4 + a8 * b3 + a9 * b2
            + a10 * b1,
        a2 * b10 + a3 * b9 + a4 * b8 + a5 * b7 + a6 * b6 + a7 * b5 + a8 * b4 + a9 * b3 + a10 * b2,
        a3 * b10 + a4 * b9 + a5 * b8 + a6 * b7 + a7 * b6 + a8 * b5 + a9 * b4 + a10 * b3,
        a4 * b10 + a5 * b9 + a6 * b8 + a7 * b7 + a8 * b6 + a9 * b5 + a10 * b4,
        a5 * b10 + a6 * b9 + a7 * b8 + a8 * b7 + a9 * b6 + a10 * b5,
        a6 * b10 + a7 * b9 + a8 * b8 + a9 * b7 + a10 * b6,
        a7 * b10 + a8 * b9 + a9 * b8 + a10 * b7,
        a8 * b10 + a9 * b9 + a10 * b8,
        a9 * b10 + a10 * b9,
        a10 * b10);
  }

  @Override
  public void square(Residue out, Residue first, Residue less) {
    DoubleResidue a = (DoubleResidue) first;
    double a0 = a.d0;
    double a1 = a.d1;
    double a2 = a.d2;
    double a3 = a.d3;
    double a4 = a.d4;
    double a5 = a.d5;
    double a6 = a.d6;
    double a7 = a.d7;
    double a8 = a.d8;
    double a9 = a.d9;
    double a10 = a.d10;
    reduce(
        (DoubleResidue) out,
        (DoubleResidue) less,
        a0 * a0,
        2 * a0 * a1,
        2 * a0 * a2 + a1 * a1,
        2 * (a0 * a3 + a1 * a2),
        2 * (a0 * a4 + a1 * a3) + a2 * a2,
        2 * (a0 * a5 + a1 * a4 + a2 * a3),
        2 * (a0 * a6 + a1 * a5 + a2 * a4) + a3 * a3,
        2 * (a0 * a7 + a1 * a6 + a2 * a5 + a3 * a4),
        2 * (a0 * a8 + a1 * a7 + a2 * a6 + a3 * a5) + a4 * a4,
        2 * (a0 * a9 + a1 * a8 + a2 * a7 + a3 * a6 + a4 * a5),
        2 * (a0 * a10 + a1 * a9 + a2 * a8 + a3 * a7 + a4 * a6) + a5 * a5,
        2 * (a1 * a10 + a2 * a9 + a3 * a8 + a4 * a7 + a5 * a6),
        2 * (a2 * a10 + a3 * a9 + a4 * a8 + a5 * a7) + a6 * a6,
        2 * (a3 * a10 + a4 * a9 + a5 * a8 + a6 * a7),
        2 * (a4 * a10 + a5 * a9 + a6 * a8) + a7 * a7,
        2 * (a5 * a10 + a6 * a9 + a7 * a8),
        2 * (a6 * a10 + a7 * a9) + a8 * a8,
        2 * (a7 * a10 + a8 * a9),
        2 * a8 * a10 + a9 * a9,
        2 * a9 * a10,
        a10 * a10);
  }

  /** In limbs, p is −1 at 0, 1 at 4 and at 8, −2^8 at 9, and 2^16 at 10. */
  private static void reduce(
      DoubleResidue out,
      DoubleResidue less,
      double c0,
      double c1,
      double c2,
      double c3,
      double c4,
      double c5,
      double c6,
      double c7,
      double c8,
      double c9,
      double c10,
      double c11,
      double c12,
      double c13,
      double c14,
      double c15,
      double c16,
      double c17,
      double c18,
      double c19,
      double c20) {
    // p is −1 modulo 2^24, so q times p clears q. A carry goes straight into the next q, which
    // stays
    // below 2^29, so that no column waits for the one before it.
    double high0 = c0 + ROUND - ROUND;
    double q0 = c0 - high0;
    double high1 = c1 + ROUND - ROUND;
    double q1 = c1 - high1 + high0 * DOWN;
    double high2 = c2 + ROUND - ROUND;
    double q2 = c2 - high2 + high1 * DOWN;
    double high3 = c3 + ROUND - ROUND;
    double q3 = c3 - high3 + high2 * DOWN;
    double column = c4 + q0;
    double high4 = column + ROUND - ROUND;
    double q4 = column - high4 + high3 * DOWN;
    column = c5 + q1;
    double high5 = column + ROUND - ROUND;
    double q5 = column - high5 + high4 * DOWN;
    column = c6 + q2;
    double high6 = column + ROUND - ROUND;
    double q6 = column - high6 + high5 * DOWN;
    column = c7 + q3;
    double high7 = column + ROUND - ROUND;
    double q7 = column - high7 + high6 * DOWN;
    column = c8 + q0 + q4;
    double high8 = column + ROUND - ROUND;
    double q8 = column - high8 + high7 * DOWN;
    column = c9 - 0x1p8 * q0 + q1 + q5;
    double high9 = column + ROUND - ROUND;
    double q9 = column - high9 + high8 * DOWN;
    column = c10 + 0x1p16 * q0 - 0x1p8 * q1 + q2 + q6;
    double high = column + ROUND - ROUND;
    double q10 = column - high + high9 * DOWN;

    column = c11 - less.d0 + 0x1p16 * q1 - 0x1p8 * q2 + q3 + q7 + high * DOWN;
    high = column + ROUND - ROUND;
    out.d0 = column - high;
    column = c12 - less.d1 + 0x1p16 * q2 - 0x1p8 * q3 + q4 + q8 + high * DOWN;
    high = column + ROUND - ROUND;
    out.d1 = column - high;
    column = c13 - less.d2 + 0x1p16 * q3 - 0x1p8 * q4 + q5 + q9 + high * DOWN;
    high = column + ROUND - ROUND;
    out.d2 = column - high;
    column = c14 - less.d3 + 0x1p16 * q4 - 0x1p8 * q5 + q6 + q10 + high * DOWN;
    high = column + ROUND - ROUND;
    out.d3 = column - high;
    column = c15 - less.d4 + 0x1p16 * q5 - 0x1p8 * q6 + q7 + high * DOWN;
    high = column + ROUND - ROUND;
    out.d4 = column - high;
    column = c16 - less.d5 + 0x1p16 * q6 - 0x1p8 * q7 + q8 + high * DOWN;
    high = column + ROUND - ROUND;
    out.d5 = column - high;
    column = c17 - less.d6 + 0x1p16 * q7 - 0x1p8 * q8 + q9 + high * DOWN;
    high = column + ROUND - ROUND;
    out.d6 = column - high;
    column = c18 - less.d7 + 0x1p16 * q8 - 0x1p8 * q9 + q10 + high * DOWN;
    high = column + ROUND - ROUND;
    out.d7 = column - high;
    column = c19 - less.d8 + 0x1p16 * q9 - 0x1p8 * q10 + high * DOWN;
    high = column + ROUND - ROUND;
    out.d8 = column - high;
    column = c20 - less.d9 + 0x1p16 * q10 + high * DOWN;
    high = column + ROUND - ROUND;
    out.d9 = column - high;
    out.d10 = high * DOWN - less.d10;
    takeOffNearestMultiple(out);
  }

  private static void takeOffNearestMultiple(DoubleResidue a) {
    double k = a.d10 * 0x1p-16 + WHOLE - WHOLE;
    a.d0 += k;
    a.d4 -= k;
    a.d8 -= k;
    a.d9 += 0x1p8 * k;
    a.d10 -= 0x1p16 * k;
  }

  /** With the nearest multiple of p taken off, only 0 is left of a multiple. */
  @Override
  public boolean isZero(Residue first) {
    DoubleResidue a = (DoubleResidue) first;
    double k = a.d10 * 0x1p-16 + WHOLE - WHOLE;
    double c0 = a.d0 + k;
    if (c0 + ROUND - ROUND != c0) {
      return false;
    }
    double c1 = a.d1 + c0 * DOWN;
    if (c1 + ROUND - ROUND != c1) {
      return false;
    }
    double c2 = a.d2 + c1 * DOWN;
    if (c2 + ROUND - ROUND != c2) {
      return false;
    }
    double c3 = a.d3 + c2 * DOWN;
    if (c3 + ROUND - ROUND != c3) {
      return false;
    }
    double c4 = a.d4 - k + c3 * DOWN;
    if (c4 + ROUND - ROUND != c4) {
      return false;
    }
    double c5 = a.d5 + c4 * DOWN;
    if (c5 + ROUND - ROUND != c5) {
      return false;
    }
    double c6 = a.d6 + c5 * DOWN;
    if (c6 + ROUND - ROUND != c6) {
      return false;
    }
    double c7 = a.d7 + c6 * DOWN;
    if (c7 + ROUND - ROUND != c7) {
      return false;
    }
    double c8 = a.d8 - k + c7 * DOWN;
    if (c8 + ROUND - ROUND != c8) {
      return false;
    }
    double c9 = a.d9 + 0x1p8 * k + c8 * DOWN;
    if (c9 + ROUND - ROUND != c9) {
      return false;
    }
    double c10 = a.d10 - 0x1p16 * k + c9 * DOWN;
    return c10 == 0;
  }

  @Override
  void unpack(Residue result, byte[] bytes, int offset) {
    DoubleResidue out = (DoubleResidue) result;
    out.d0 = limb(bytes, offset + 29);
    out.d1 = limb(bytes, offset + 26) + borrowed(bytes, offset + 29);
    out.d2 = limb(bytes, offset + 23) + borrowed(bytes, offset + 26);
    out.d3 = limb(bytes, offset + 20) + borrowed(bytes, offset + 23);
    out.d4 = limb(bytes, offset + 17) + borrowed(bytes, offset + 20);
    out.d5 = limb(bytes, offset + 14) + borrowed(bytes, offset + 17);
    out.d6 = limb(bytes, offset + 11) + borrowed(bytes, offset + 14);
    out.d7 = limb(bytes, offset + 8) + borrowed(bytes, offset + 11);
    out.d8 = limb(bytes, offset + 5) + borrowed(bytes, offset + 8);
    out.d9 = limb(bytes, offset + 2) + borrowed(bytes, offset + 5);
    out.d10 =
        ((bytes[offset] & 0xff) << 8 | (bytes[offset + 1] & 0xff)) + borrowed(bytes, offset + 2);
  }

  /** Reads three bytes as a signed number. */
  private static int limb(byte[] bytes, int offset) {
    return bytes[offset] << 16 | (bytes[offset + 1] & 0xff) << 8 | (bytes[offset + 2] & 0xff);
  }

  /** Returns 1 if the limb there is negative, which the next one up makes good. */
  private static int borrowed(byte[] bytes, int offset) {
    return bytes[offset] >>> 31;
  }

  @Override
  long[] limbs(Residue first) {
    DoubleResidue a = (DoubleResidue) first;
    return new long[] {
      (long) a.d0,
      (long) a.d1,
      (long) a.d2,
      (long) a.d3,
      (long) a.d4,
      (long) a.d5,
      (long) a.d6,
      (long) a.d7,
      (long) a.d8,
      (long) a.d9,
      (long) a.d10
    };
  }
}
