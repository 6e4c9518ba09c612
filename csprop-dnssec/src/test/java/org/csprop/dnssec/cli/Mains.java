package org.csprop.dnssec.cli;

/** Lets tests in other packages run the commands in their own JVM. */
public final class Mains {
  private Mains() {}

  public static Object validator() {
    return new ValidatorMain();
  }

  public static Object resolver() {
    return new ResolverMain();
  }
}
