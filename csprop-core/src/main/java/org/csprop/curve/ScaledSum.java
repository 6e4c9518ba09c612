package org.csprop.curve;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.util.BigIntegers;
import org.csprop.curve.kernel.Montgomery;
import org.csprop.curve.kernel.Residue;
import org.csprop.rsa.ProofException;

/**
 * The gateway's sum, which finds all its slopes with one inversion.
 *
 * <p>It holds A as (x·Z², y·Z³). Each line multiplies Z by its run, so that the line's slope is its
 * rise over the new Z. The inverse of the last Z, times the runs, gives that of each earlier one.
 */
final class ScaledSum implements Sum {
  private final Group group;
  private final Montgomery field;
  private final List<Residue> rises = new ArrayList<>();
  private final List<Residue> runs = new ArrayList<>();

  private final Residue scale;
  private final Point sum;

  /** The second point of a line. After the line it is the A before it, on the new scale. */
  private final Point other;

  private final Residue power;
  private final Residue scratch;

  ScaledSum(Group group) {
    this.group = group;
    field = group.field;
    sum = new Point(field);
    other = new Point(field);
    power = field.newResidue();
    scratch = field.newResidue();
    scale = field.of(field.radix());
  }

  /** Returns the slopes that {@link CheckedSum#multiples} reads. */
  static byte[] slopesOfMultiples(Group group, Point point, int window) throws ProofException {
    ScaledSum lines = new ScaledSum(group);
    lines.start(point);
    lines.twice();
    for (int i = 1; i < Multiples.count(window); i++) {
      if (i > 1) {
        lines.swap();
      }
      // A is twice the point here, so each chord leaves that beside the new multiple.
      lines.chord();
    }
    return lines.slopes();
  }

  @Override
  public void start(Point point) {
    rescale(sum, point, scale);
  }

  @Override
  public void twice() {
    Residue rise = field.newResidue();
    field.square(power, scale, field.zero);
    field.multiply(power, power, group.unitX);
    scratch.setSum(sum.x, power);
    power.setDifference(sum.x, power);
    field.multiply(rise, scratch, power);
    rise.setMultiple(3, rise);
    Residue run = field.newResidue();
    run.setSum(sum.y, sum.y);
    draw(rise, run, /* isChord= */ false);
  }

  @Override
  public void add(Point point) throws ProofException {
    rescale(other, point, scale);
    chord();
  }

  @Override
  public void twiceAndAdd(Point point) throws ProofException {
    add(point);
    chord();
  }

  @Override
  public boolean is(Point point) {
    rescale(other, point, scale);
    power.setDifference(sum.x, other.x);
    scratch.setDifference(sum.y, other.y);
    return field.isZero(power) && field.isZero(scratch);
  }

  /** Returns the slope of each line so far, as a proof has them. */
  byte[] slopes() {
    BigInteger p = field.prime();
    BigInteger plain = BigIntegers.modOddInverseVar(p, field.toBigInteger(scale));
    Residue inverse = field.of(plain.multiply(field.radix().pow(2)).mod(p));
    int size = group.curve.size();
    byte[] slopes = new byte[rises.size() * size];
    for (int i = rises.size() - 1; i >= 0; i--) {
      field.multiply(scratch, rises.get(i), inverse);
      field.write(scratch, slopes, i * size);
      field.multiply(inverse, inverse, runs.get(i));
    }
    return slopes;
  }

  private void chord() throws ProofException {
    Residue run = field.newResidue();
    run.setDifference(other.x, sum.x);
    if (field.isZero(run)) {
      throw new ProofException("the signature has no proof, as its sum meets a vertical line");
    }
    Residue rise = field.newResidue();
    rise.setDifference(other.y, sum.y);
    draw(rise, run, /* isChord= */ true);
  }

  private void draw(Residue rise, Residue run, boolean isChord) {
    rises.add(rise);
    runs.add(run);
    field.multiply(scale, scale, run);
    rescale(other, sum, run);
    // The line's two points have the same x, or on the new scale are the run's cube apart.
    scratch.setSum(other.x, other.x);
    if (isChord) {
      scratch.setSum(scratch, power);
    }
    field.square(sum.x, rise, scratch);
    scratch.setDifference(other.x, sum.x);
    field.multiply(sum.y, rise, scratch, other.y);
  }

  /** Multiplies x by the factor's square and y by its cube, which it leaves in {@link #power}. */
  private void rescale(Point out, Point point, Residue factor) {
    field.square(power, factor, field.zero);
    field.multiply(out.x, point.x, power);
    field.multiply(power, power, factor);
    field.multiply(out.y, point.y, power);
  }

  private void swap() {
    Point held = new Point(field);
    held.set(sum);
    sum.set(other);
    other.set(held);
  }
}
