package org.csprop.curve.kernel;

/**
 * A number modulo p, in signed limbs that carry nothing on their own. They are fields because C1
 * would check the bounds of an array at every access. It works only with others of its kernel.
 *
 * <p>What a {@link Montgomery} reads or multiplies out is <i>reduced</i>. The methods here only add
 * limb to limb, and may be applied until a number is the sum of three reduced ones.
 */
public abstract class Residue {
  Residue() {}

  /** Becomes the same number. */
  public abstract void set(Residue first);

  /** Becomes first + second. */
  public abstract void setSum(Residue first, Residue second);

  /** Becomes first − second. */
  public abstract void setDifference(Residue first, Residue second);

  /** Becomes k·first, which counts as a sum of |k| numbers. */
  public abstract void setMultiple(int k, Residue first);
}
