package org.csprop.rsa;

/** What this JVM's compiler can do. It picks between routines that give the same answers. */
final class Jit {
  /**
   * Whether the C2 compiler gives the JDK's SHA-256 and {@code modPow} hand-written machine code.
   * With C1 alone, as on a 32-bit Pi, both are several times slower.
   */
  static final boolean HAS_INTRINSICS = hasIntrinsics();

  private Jit() {}

  private static boolean hasIntrinsics() {
    String vm = System.getProperty("java.vm.name") + " " + System.getProperty("java.vm.info");
    return !vm.contains("Client") && !vm.contains("emulated-client");
  }
}
