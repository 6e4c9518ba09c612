package org.csprop.arduino;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import org.csprop.rsa.Hash;
import org.csprop.rsa.RsaKey;
import org.csprop.testkit.Driver;

/** The arguments of one verification. Tests change the fields that they care about. */
final class Attempt {
  static final String WITNESS = "witness";
  static final List<String> PROOF_CHECKS = List.of(WITNESS, "no-secret", "paper");

  BigInteger modulus;
  BigInteger exponent;
  int minExponent;
  boolean allowWeak;
  String padding = "pkcs1";
  Hash hash;
  int salt = -1;
  int workspaceBits;
  byte[] digest;
  int piece = Integer.MAX_VALUE;

  /** How many bytes go before the input, which sets its alignment. */
  int shift;

  /** What replaces the start of the witness's result buffer before it finishes. */
  byte[] overwrite = new byte[0];

  Attempt(RsaKey key, Hash hash, byte[] message) {
    modulus = key.modulus();
    exponent = key.exponent();
    workspaceBits = key.bits();
    this.hash = hash;
    digest = hash.digest(message);
  }

  List<Object> key() {
    return List.of(modulus, exponent, minExponent, allowWeak ? 1 : 0);
  }

  List<byte[]> call(Driver driver, String check, byte[] input) {
    byte[] shifted = ByteBuffer.allocate(shift + input.length).position(shift).put(input).array();
    List<Object> scheme = List.of(padding, Build.HASHES.indexOf(hash), salt);
    return driver.call(
        "verify", check, key(), scheme, workspaceBits, digest, piece, shifted, shift, overwrite);
  }

  String run(Driver driver, String check, byte[] input) {
    return Driver.text(call(driver, check, input).get(0));
  }

  /** Returns the status from each check that takes a proof. */
  List<String> runAll(Driver driver, byte[] proof) {
    return PROOF_CHECKS.stream().map(check -> run(driver, check, proof)).toList();
  }
}
