package org.csprop.curve.kernel;

/** Eleven limbs, each a whole number. */
final class DoubleResidue extends Residue {
  double d0;
  double d1;
  double d2;
  double d3;
  double d4;
  double d5;
  double d6;
  double d7;
  double d8;
  double d9;
  double d10;

  @Override
  public void set(Residue first) {
    DoubleResidue a = (DoubleResidue) first;
    d0 = a.d0;
    d1 = a.d1;
    d2 = a.d2;
    d3 = a.d3;
    d4 = a.d4;
    d5 = a.d5;
    d6 = a.d6;
    d7 = a.d7;
    d8 = a.d8;
    d9 = a.d9;
    d10 = a.d10;
  }

  @Override
  public void setSum(Residue first, Residue second) {
    DoubleResidue a = (DoubleResidue) first;
    DoubleResidue b = (DoubleResidue) second;
    d0 = a.d0 + b.d0;
    d1 = a.d1 + b.d1;
    d2 = a.d2 + b.d2;
    d3 = a.d3 + b.d3;
    d4 = a.d4 + b.d4;
    d5 = a.d5 + b.d5;
    d6 = a.d6 + b.d6;
    d7 = a.d7 + b.d7;
    d8 = a.d8 + b.d8;
    d9 = a.d9 + b.d9;
    d10 = a.d10 + b.d10;
  }

  @Override
  public void setDifference(Residue first, Residue second) {
    DoubleResidue a = (DoubleResidue) first;
    DoubleResidue b = (DoubleResidue) second;
    d0 = a.d0 - b.d0;
    d1 = a.d1 - b.d1;
    d2 = a.d2 - b.d2;
    d3 = a.d3 - b.d3;
    d4 = a.d4 - b.d4;
    d5 = a.d5 - b.d5;
    d6 = a.d6 - b.d6;
    d7 = a.d7 - b.d7;
    d8 = a.d8 - b.d8;
    d9 = a.d9 - b.d9;
    d10 = a.d10 - b.d10;
  }

  @Override
  public void setMultiple(int k, Residue first) {
    DoubleResidue a = (DoubleResidue) first;
    d0 = k * a.d0;
    d1 = k * a.d1;
    d2 = k * a.d2;
    d3 = k * a.d3;
    d4 = k * a.d4;
    d5 = k * a.d5;
    d6 = k * a.d6;
    d7 = k * a.d7;
    d8 = k * a.d8;
    d9 = k * a.d9;
    d10 = k * a.d10;
  }
}
