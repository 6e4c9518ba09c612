package org.csprop.dnssec.device;

import java.util.Locale;

/** The verdict of a lookup. */
public enum Status {
  /** The answer, or its absence, is signed all the way from a trust anchor. */
  SECURE,
  /** Signed records prove that part of the answer has no signature worth checking. */
  INSECURE,
  /** The answer should be signed, and its signatures or proofs do not hold. */
  BOGUS,
  /** There is no answer to judge, or no way to judge it. */
  ERROR;

  /** Returns the name as commands spell it, in lower case. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
