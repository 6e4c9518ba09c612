package org.csprop.bench.rsa;

import org.csprop.bench.rig.Microbenchmark;
import org.csprop.rsa.Check;
import org.csprop.rsa.Checker;
import org.openjdk.jmh.annotations.Benchmark;

/** What a device pays at start-up, and then once an hour. */
public class PrimeBench extends Microbenchmark {
  /** Draws the secret prime and builds its table. */
  @Benchmark
  public Checker draw() {
    return Checker.of(Check.WITNESS);
  }
}
