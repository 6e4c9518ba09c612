package org.csprop.curve;

import org.csprop.curve.kernel.Montgomery;
import org.csprop.curve.kernel.Residue;

/** A point other than infinity, with reduced coordinates in the form of its {@link Group}. */
final class Point {
  final Residue x;
  final Residue y;

  Point(Montgomery field) {
    x = field.newResidue();
    y = field.newResidue();
  }

  /** Becomes a. */
  void set(Point a) {
    x.set(a.x);
    y.set(a.y);
  }

  Point negated(Montgomery field) {
    Point opposite = new Point(field);
    opposite.x.set(x);
    opposite.y.setMultiple(-1, y);
    return opposite;
  }
}
