package org.csprop.curve;

import org.csprop.curve.kernel.Montgomery;
import org.csprop.curve.kernel.Residue;
import org.csprop.rsa.ProofException;

/**
 * The device's sum. It takes each slope m from the gateway, and requires m·run = rise with a run
 * that is not 0. So m is the true slope, and A the true sum, whatever the gateway sent.
 */
final class CheckedSum implements Sum {
  private final Group group;
  private final Montgomery field;
  private final byte[] slopes;
  private final int size;
  private final int end;
  private int position;

  private final Point sum;
  private final Residue slope;
  private final Residue firstSlope;
  private final Residue run;
  private final Residue rise;
  private final Residue nextX;
  private final Residue scratch;

  /** Reads slopes from part of an array. */
  CheckedSum(Group group, byte[] slopes, int from, int to) {
    this.group = group;
    this.slopes = slopes;
    field = group.field;
    sum = new Point(field);
    slope = field.newResidue();
    firstSlope = field.newResidue();
    run = field.newResidue();
    rise = field.newResidue();
    nextX = field.newResidue();
    scratch = field.newResidue();
    size = group.curve.size();
    position = from;
    end = to;
  }

  @Override
  public void start(Point point) {
    sum.set(point);
  }

  /** The order is prime, so no point has y = 0, and no tangent is vertical. */
  @Override
  public void twice() throws ProofException {
    run.setSum(sum.y, sum.y);
    readSlope(slope);
    field.tangentGap(scratch, slope, run, sum.x, group.unitXSquared);
    requireZero(scratch);
    follow(sum.x);
  }

  @Override
  public void add(Point point) throws ProofException {
    readChord(slope, point);
    follow(point.x);
  }

  /** The y of A + P is never needed: it cancels between the two lines' equations. */
  @Override
  public void twiceAndAdd(Point point) throws ProofException {
    readChord(firstSlope, point);
    thirdX(firstSlope, point.x);
    // The rise 2y is not 0, so no slopes pass with a run of 0.
    rise.setSum(sum.y, sum.y);
    run.setDifference(sum.x, nextX);
    readSlope(slope);
    firstSlope.setSum(firstSlope, slope);
    requireSlope(firstSlope);
    follow(nextX);
  }

  @Override
  public boolean is(Point point) {
    run.setDifference(sum.x, point.x);
    rise.setDifference(sum.y, point.y);
    return field.isZero(run) && field.isZero(rise);
  }

  /** Returns the odd multiples of a point, by a tangent and then a chord for each further one. */
  Multiples multiples(Point point, int window) throws ProofException {
    Point[] odd = new Point[Multiples.count(window)];
    start(point);
    twice();
    Point doubled = copy();
    start(point);
    odd[0] = point;
    for (int i = 1; i < odd.length; i++) {
      add(doubled);
      odd[i] = copy();
    }
    return new Multiples(field, odd);
  }

  boolean hasSlopesLeft() {
    return position != end;
  }

  private Point copy() {
    Point point = new Point(field);
    point.set(sum);
    return point;
  }

  private void readChord(Residue into, Point point) throws ProofException {
    run.setDifference(point.x, sum.x);
    // From a point to itself the rise is 0 too, and any slope would pass.
    if (field.isZero(run)) {
      throw new ProofException("the proof's sum meets a vertical line");
    }
    rise.setDifference(point.y, sum.y);
    readSlope(into);
    requireSlope(into);
  }

  private void readSlope(Residue into) throws ProofException {
    if (end - position < size) {
      throw new ProofException("the proof has too few slopes");
    }
    if (!field.read(into, slopes, position)) {
      throw new ProofException("a slope of the proof is not below the curve's prime");
    }
    position += size;
  }

  private void requireSlope(Residue claimed) throws ProofException {
    field.multiply(scratch, claimed, run, rise);
    requireZero(scratch);
  }

  private void requireZero(Residue gap) throws ProofException {
    if (!field.isZero(gap)) {
      throw new ProofException(ProofChecker.FALSE_PROOF);
    }
  }

  /** Finds where a line through A and a point at this x meets the curve again. */
  private void thirdX(Residue lineSlope, Residue otherX) {
    scratch.setSum(sum.x, otherX);
    field.square(nextX, lineSlope, scratch);
  }

  /** Moves A along the line of the latest slope. */
  private void follow(Residue otherX) {
    thirdX(slope, otherX);
    scratch.setDifference(sum.x, nextX);
    field.multiply(sum.y, slope, scratch, sum.y);
    sum.x.set(nextX);
  }
}
