package org.csprop.arduino;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.csprop.rsa.Hash;
import org.csprop.testkit.Driver;
import org.csprop.testkit.ecdsa.PlainCurve;
import org.csprop.testkit.ecdsa.Signed;
import org.junit.jupiter.api.Test;

/** The emulator's count is exact, so this is no timed test. */
class ProgressTest {
  private static final int CYCLES_IN_50_MS = 2_400_000;

  @Test
  void noLongCallGoes50MillisecondsWithoutTheCallback() throws Exception {
    Signed signed = Signed.random(PlainCurve.P384, new Random(1));
    List<Object> claim =
        List.of(signed.curve(), signed.coordinates(), signed.digest(), "pair", signed.pair());
    byte[] secret = new byte[32];
    byte[] key = new byte[32];
    byte[] signature = new byte[64];
    Ed25519.generatePublicKey(secret, 0, key, 0);
    Ed25519.sign(secret, 0, key, 0, key.length, signature, 0);
    List<Object> rsa =
        List.of(
            BigInteger.ONE.shiftLeft(4096).subtract(BigInteger.ONE),
            BigInteger.valueOf(65537),
            0,
            0);
    int sha512 = Build.HASHES.indexOf(Hash.SHA512);

    try (Driver driver = Build.THUMB.start("--cycles")) {
      driver.call("seed", Build.entropy(1));
      for (List<Object> call :
          List.<List<Object>>of(
              List.of("draw"),
              List.of("encrypt", "whole", rsa, sha512, 4096, key, 512),
              List.of("hash", sha512, 60_000, new byte[60_000]),
              List.of("ecdsa", claim, Integer.MAX_VALUE, signed.prove()),
              List.of("ecdsa", claim, 0),
              List.of("x25519", 32, secret, key),
              List.of("ed25519", key, key, signature))) {
        List<BigInteger> answer = driver.numbers(call);
        List<BigInteger> counts = answer.subList(answer.size() - 3, answer.size());
        assertThat(counts.get(0).intValue()).as("%s", call.get(0)).isGreaterThan(CYCLES_IN_50_MS);
        assertThat(counts.get(2).intValue()).as("%s", call.get(0)).isLessThan(CYCLES_IN_50_MS);
      }
    }
  }
}
