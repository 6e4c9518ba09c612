package org.csprop.arduino;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;
import java.util.Random;

/** Makes numbers of the pieces that provoke carries. */
record Numbers(Random random) {
  private static final int[] EDGES = {0, 0, 1, 0x7fff, 0x8000, 0xfffe, 0xffff, 0xffff, 0xffff};

  int piece() {
    return random.nextInt(4) == 0 ? random.nextInt(1 << 16) : EDGES[random.nextInt(EDGES.length)];
  }

  /** Long runs of one piece are what carry a long way. */
  BigInteger awkward(int bits) {
    BigInteger number = ZERO;
    int change = 1 + random.nextInt(12);
    for (int filled = 0, piece = piece(); filled < bits; filled += 16) {
      piece = random.nextInt(change) == 0 ? piece() : piece;
      number = number.shiftLeft(16).or(BigInteger.valueOf(piece));
    }
    return number.mod(ONE.shiftLeft(bits));
  }

  BigInteger below(BigInteger n) {
    return random.nextInt(4) == 0
        ? n.subtract(BigInteger.valueOf(1 + random.nextInt(3)))
        : awkward(n.bitLength()).mod(n);
  }
}
