package org.csprop.rsa.kernel;

import java.util.Set;

/** What this JVM's compiler can do. It picks between routines that give the same answers. */
public final class Jit {
  /**
   * Whether the C2 compiler gives the JDK's SHA-256 and {@code modPow} hand-written machine code.
   * With C1 alone, or on a 32-bit processor, both are several times slower.
   */
  public static final boolean HAS_INTRINSICS = hasIntrinsics();

  /** Whether {@link Math#multiplyHigh} is one instruction. */
  static final boolean HAS_WIDE_PRODUCTS =
      HAS_INTRINSICS
          && Set.of("amd64", "x86_64", "aarch64").contains(System.getProperty("os.arch", ""));

  private Jit() {}

  private static boolean hasIntrinsics() {
    String vm = System.getProperty("java.vm.name") + " " + System.getProperty("java.vm.info");
    return System.getProperty("os.arch", "").matches(".*64.*|s390x")
        && !vm.contains("Client")
        && !vm.contains("emulated-client");
  }
}
