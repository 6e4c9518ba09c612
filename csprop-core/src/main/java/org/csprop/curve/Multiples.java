package org.csprop.curve;

import org.csprop.curve.kernel.Montgomery;
import org.csprop.rsa.ProofException;

/** The multiples of one point that the digits of a {@link Naf} stand for. Immutable. */
final class Multiples {
  private final Point[] positive;
  private final Point[] negative;

  /** Takes P, 3P, 5P and so on. */
  Multiples(Montgomery field, Point[] odd) {
    positive = odd;
    negative = new Point[odd.length];
    for (int i = 0; i < odd.length; i++) {
      negative[i] = odd[i].negated(field);
    }
  }

  /** Works them out from what {@link ScaledSum#slopesOfMultiples} gave. */
  static Multiples of(Group group, Point point, int window, byte[] slopes) throws ProofException {
    return new CheckedSum(group, slopes, 0, slopes.length).multiples(point, window);
  }

  /** Returns how many odd multiples a window needs. */
  static int count(int window) {
    return 1 << (window - 2);
  }

  Point times(int oddDigit) {
    return oddDigit > 0 ? positive[oddDigit >> 1] : negative[-oddDigit >> 1];
  }
}
