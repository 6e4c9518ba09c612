package org.csprop.lake;

/**
 * Turns a server's load into a puzzle's difficulty. The load is a backlog of handshakes, which
 * drains at the calm rate. So the difficulty climbs until clients slow to that rate.
 *
 * <p>Only handshakes that were let in count. Otherwise a flood of hellos, which costs its sender
 * nothing, would make everyone else work. Not safe for many threads.
 */
final class Load {
  /** An easier puzzle costs a client less than posing it costs the server. */
  private static final int FIRST_BITS = 10;

  private static final int FREE_SECONDS = 2;
  private static final double SECOND = 1000;

  private final double millisEach;
  private final int minBits;
  private final int maxBits;

  /** When the backlog will be gone, in milliseconds like every time here. */
  private double calmAt;

  Load(int calmRate, int minBits, int maxBits) {
    if (calmRate < 1) {
      throw new IllegalArgumentException("the calm rate must be at least 1 handshake a second");
    }
    if (Puzzle.checkBits(minBits) > Puzzle.checkBits(maxBits)) {
      throw new IllegalArgumentException(
          "the least difficulty, " + minBits + ", is above the greatest, " + maxBits);
    }
    millisEach = SECOND / calmRate;
    this.minBits = minBits;
    this.maxBits = maxBits;
  }

  /** Returns the difficulty, where 0 means no puzzle. Each second of backlog adds a bit. */
  int bits(long now) {
    double excess = (calmAt - now) / SECOND - FREE_SECONDS;
    return excess < 0 ? minBits : Math.min(maxBits, firstBits() + (int) excess);
  }

  void count(long now) {
    double longest = (FREE_SECONDS + Math.max(0, maxBits - firstBits()) + 1) * SECOND;
    calmAt = Math.min(Math.max(calmAt, (double) now) + millisEach, now + longest);
  }

  private int firstBits() {
    return Math.max(FIRST_BITS, minBits + 1);
  }
}
