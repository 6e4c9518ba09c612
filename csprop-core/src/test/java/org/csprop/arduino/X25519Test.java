package org.csprop.arduino;

import static java.math.BigInteger.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.arduino.Build.OK;

import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.bouncycastle.math.ec.rfc7748.X25519;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;
import org.csprop.testkit.Driver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class X25519Test {
  private static final BigInteger P = ONE.shiftLeft(255).subtract(BigInteger.valueOf(19));
  private static final byte[] BASE = {};

  private final Random random = new Random(25519);

  /** Sections 5.2 and 6.1. */
  @ParameterizedTest
  @EnumSource
  void theVectorsOfRfc7748(Build build) throws IOException {
    try (Driver driver = build.start()) {
      assertThat(
              agree(
                  driver,
                  hex("a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4"),
                  hex("e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c")))
          .isEqualTo(hex("c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552"));
      assertThat(
              agree(
                  driver,
                  hex("4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d"),
                  hex("e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493")))
          .isEqualTo(hex("95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957"));

      byte[] alice = hex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a");
      byte[] bob = hex("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb");
      assertThat(agree(driver, alice, BASE))
          .isEqualTo(hex("8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"));
      assertThat(agree(driver, alice, agree(driver, bob, BASE)))
          .isEqualTo(hex("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742"));
    }
  }

  @Test
  void theThousandIterationsOfRfc7748() throws IOException {
    byte[] k = littleEndian(BigInteger.valueOf(9));
    byte[] u = k;
    try (Driver driver = Build.HOST.start()) {
      for (int i = 0; i < 1000; i++) {
        byte[] next = agree(driver, k, u);
        u = k;
        k = next;
      }
    }
    assertThat(k)
        .isEqualTo(hex("684cf59ba83309552800ef566f2f4d3c1c3887c49360e3875f2eb94d99532c51"));
  }

  @ParameterizedTest
  @EnumSource
  void unreducedKeysAgreeWithBouncyCastleAndSmallOrdersAreRefused(Build build) throws IOException {
    try (Driver driver = build.start()) {
      List<String> statuses = new ArrayList<>();
      for (BigInteger near : List.of(ONE, P, ONE.shiftLeft(255), ONE.shiftLeft(256))) {
        for (int offset = -1; offset <= 2; offset++) {
          byte[] u = littleEndian(near.add(BigInteger.valueOf(offset)).clearBit(256));
          byte[] secret = secret();
          byte[] expected = new byte[32];
          boolean isShared = X25519.calculateAgreement(secret, 0, u, 0, expected, 0);
          List<byte[]> answer = driver.call("x25519", 32, secret, u);
          assertThat(answer.get(0)).isEqualTo(expected);
          assertThat(Driver.text(answer.get(1)).equals(OK)).isEqualTo(isShared);
          statuses.add(Driver.text(answer.get(1)));
        }
      }
      assertThat(statuses).contains(OK, "key is invalid or outside the limits");
    }
  }

  @Test
  void wrongSizesAreRefused() throws IOException {
    try (Driver driver = Build.HOST.start()) {
      assertThat(status(driver, 31, secret(), secret())).contains("too small");
      assertThat(status(driver, 32, new byte[31], secret())).contains("invalid");
      assertThat(status(driver, 32, secret(), Arrays.copyOf(secret(), 33))).contains("invalid");
    }
  }

  /** The emulator's count is exact, so this is no timed test. */
  @Test
  void everySecretTakesTheSameCyclesAndLeavesTheSameStack() throws IOException {
    List<byte[]> secrets =
        List.of(new byte[32], hex("ff".repeat(32)), hex("55".repeat(32)), secret());
    try (Driver counting = Build.THUMB.start("--cycles");
        Driver plain = Build.THUMB.start()) {
      for (byte[] peer : List.of(BASE, secret())) {
        List<BigInteger> cycles = new ArrayList<>();
        List<BigInteger> stacks = new ArrayList<>();
        for (byte[] secret : secrets) {
          cycles.add(counting.numbers("x25519", 32, secret, peer).get(2));
          plain.call("x25519", 32, secret, peer);
          stacks.add(plain.numbers("stack", 2000).get(0));
        }
        assertThat(cycles).containsOnly(cycles.get(0));
        assertThat(stacks).containsOnly(stacks.get(0));
      }
    }
  }

  private byte[] secret() {
    byte[] bytes = new byte[32];
    random.nextBytes(bytes);
    return bytes;
  }

  private static byte[] agree(Driver driver, byte[] secret, byte[] publicKey) {
    List<byte[]> answer = driver.call("x25519", 32, secret, publicKey);
    assertThat(Driver.text(answer.get(1))).isEqualTo(OK);
    return answer.get(0);
  }

  private static String status(Driver driver, int room, byte[] secret, byte[] publicKey) {
    return Driver.text(driver.call("x25519", room, secret, publicKey).get(1));
  }

  private static byte[] littleEndian(BigInteger number) {
    return Arrays.reverse(BigIntegers.asUnsignedByteArray(32, number));
  }

  private static byte[] hex(String text) {
    return HexFormat.of().parseHex(text);
  }
}
