package org.csprop.curve.kernel;

/** Up to eight limbs, of which P-256 uses five. */
final class LongResidue extends Residue {
  long l0;
  long l1;
  long l2;
  long l3;
  long l4;
  long l5;
  long l6;
  long l7;

  @Override
  public void set(Residue first) {
    LongResidue a = (LongResidue) first;
    l0 = a.l0;
    l1 = a.l1;
    l2 = a.l2;
    l3 = a.l3;
    l4 = a.l4;
    l5 = a.l5;
    l6 = a.l6;
    l7 = a.l7;
  }

  @Override
  public void setSum(Residue first, Residue second) {
    LongResidue a = (LongResidue) first;
    LongResidue b = (LongResidue) second;
    l0 = a.l0 + b.l0;
    l1 = a.l1 + b.l1;
    l2 = a.l2 + b.l2;
    l3 = a.l3 + b.l3;
    l4 = a.l4 + b.l4;
    l5 = a.l5 + b.l5;
    l6 = a.l6 + b.l6;
    l7 = a.l7 + b.l7;
  }

  @Override
  public void setDifference(Residue first, Residue second) {
    LongResidue a = (LongResidue) first;
    LongResidue b = (LongResidue) second;
    l0 = a.l0 - b.l0;
    l1 = a.l1 - b.l1;
    l2 = a.l2 - b.l2;
    l3 = a.l3 - b.l3;
    l4 = a.l4 - b.l4;
    l5 = a.l5 - b.l5;
    l6 = a.l6 - b.l6;
    l7 = a.l7 - b.l7;
  }

  @Override
  public void setMultiple(int k, Residue first) {
    LongResidue a = (LongResidue) first;
    l0 = k * a.l0;
    l1 = k * a.l1;
    l2 = k * a.l2;
    l3 = k * a.l3;
    l4 = k * a.l4;
    l5 = k * a.l5;
    l6 = k * a.l6;
    l7 = k * a.l7;
  }
}
