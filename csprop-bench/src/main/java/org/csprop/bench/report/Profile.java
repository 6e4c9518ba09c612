package org.csprop.bench.report;

/** The two JIT settings that every JVM figure is given in. */
enum Profile {
  DEFAULT("default JIT"),

  /** No optimising compiler and no BigInteger intrinsics: a stand-in for a 32-bit Pi. */
  C1("C1");

  final String label;

  Profile(String label) {
    this.label = label;
  }

  String[] jvmArguments() {
    return this == C1 ? new String[] {"-XX:TieredStopAtLevel=1"} : new String[0];
  }
}
