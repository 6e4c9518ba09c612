package org.csprop.bench.rig;

import java.util.List;

/** The RSA exponents that are measured. */
public final class Exponents {
  /** The internet's. It is prime, so only the witness check helps with it. */
  public static final long USUAL = 65537;

  /** Our own default, which is a multiple of 3. */
  public static final long OURS = 65541;

  /** The paper's, which is a multiple of 3 too. */
  public static final long PAPERS = 65463;

  /** Stands for keys on P-256, which have no exponent. */
  public static final long CURVES = 0;

  /** Stands for a chain like the internet's: ECDSA below an RSA root. It is never a row's label. */
  public static final long INTERNET = -1;

  /** The chains that have resolvers and an origin. A gateway's {@link Ports} follow this order. */
  public static final List<Long> CHAINS = List.of(USUAL, OURS, PAPERS, INTERNET);

  /** The three that RSA keys have. */
  public static final List<Long> RSA = List.of(USUAL, OURS, PAPERS);

  private Exponents() {}
}
