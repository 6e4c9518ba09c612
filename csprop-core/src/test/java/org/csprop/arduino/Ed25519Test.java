package org.csprop.arduino;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.arduino.Build.OK;

import java.io.IOException;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;
import org.csprop.rsa.Hash;
import org.csprop.testkit.Driver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class Ed25519Test {
  private static final BigInteger P = ONE.shiftLeft(255).subtract(BigInteger.valueOf(19));
  private static final BigInteger ORDER =
      ONE.shiftLeft(252).add(new BigInteger("27742317777372353535851937790883648493"));

  /** The y of a point of that order. */
  private static final BigInteger ORDER_EIGHT =
      new BigInteger("05fc536d880238b13933c6d305acdfd5f098eff289f4c345b027b2c28f95e826", 16);

  private static final byte[] BASE = hex("58" + "66".repeat(31));
  private static final byte[] MESSAGE = {1, 2, 3};
  private static final String MALFORMED = "malformed signature";

  /** The key, the message and the signature of section 7.1's first three tests, and its last. */
  private static final List<List<String>> RFC_8032 =
      List.of(
          List.of(
              "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
              "",
              "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e06522490155"
                  + "5fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b"),
          List.of(
              "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
              "72",
              "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da"
                  + "085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00"),
          List.of(
              "fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025",
              "af82",
              "6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac"
                  + "18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a"),
          List.of(
              "ec172b93ad5e563bf4932c70e1245034c35467ef2efd4d64ebf819683467e2bf",
              HexFormat.of().formatHex(Hash.SHA512.digest(hex("616263"))),
              "dc2a4459e7369633a52b1bf277839a00201009a3efbf3ecb69bea2186c26b589"
                  + "09351fc9ac90b3ecfdfbc7c66431e0303dca179c138ac17ad9bef1177331a704"));

  @ParameterizedTest
  @EnumSource
  void theVectorsOfRfc8032(Build build) throws IOException {
    try (Driver driver = build.start()) {
      for (List<String> vector : RFC_8032) {
        assertThat(driver.status("ed25519", vector.stream().map(Ed25519Test::hex).toList()))
            .isEqualTo(OK);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void bouncyCastlesSignaturesHoldUntilAnyBitChanges(Build build) throws IOException {
    Random random = new Random(8032);
    try (Driver driver = build.start()) {
      for (int i = 0; i < 20; i++) {
        byte[] secret = new byte[32];
        byte[] message = new byte[1 + random.nextInt(300)];
        random.nextBytes(secret);
        random.nextBytes(message);
        List<byte[]> parts = List.of(new byte[32], message, new byte[64]);
        Ed25519.generatePublicKey(secret, 0, parts.get(0), 0);
        Ed25519.sign(secret, 0, message, 0, message.length, parts.get(2), 0);
        assertThat(driver.status("ed25519", parts)).isEqualTo(OK);
        byte[] part = parts.get(i % 3);
        part[random.nextInt(part.length)] ^= (byte) (1 << random.nextInt(8));
        assertThat(driver.status("ed25519", parts)).isNotEqualTo(OK);
      }
    }
  }

  /** Under the key B, whose secret is 1, S = k signs with any R of small order. */
  @Test
  void onlyOneEncodingOfEachPartHolds() throws IOException {
    try (Driver driver = Build.HOST.start()) {
      for (BigInteger y : List.of(ONE, ZERO, P.subtract(ONE), ORDER_EIGHT)) {
        byte[] signature = signedByOne(y, ZERO);
        assertThat(Ed25519.verify(signature, 0, BASE, 0, MESSAGE, 0, MESSAGE.length)).isTrue();
        assertThat(driver.status("ed25519", BASE, MESSAGE, signature)).isEqualTo(OK);
      }
      byte[] good = signedByOne(ONE, ZERO);
      for (byte[] signature :
          List.of(
              signedByOne(ONE, ORDER),
              signedByOne(P.add(ONE), ZERO),
              signedByOne(ONE.setBit(255), ZERO),
              signedByOne(BigInteger.TWO, ZERO),
              Arrays.copyOf(good, 65),
              Arrays.copyOf(good, 5))) {
        assertThat(driver.status("ed25519", BASE, MESSAGE, signature)).isEqualTo(MALFORMED);
      }
    }
  }

  /** With R = B and S = 1, a key of small order would sign every message. */
  @Test
  void aKeyOfSmallOrderOrOffTheCurveIsRefused() throws IOException {
    byte[] signature = Arrays.concatenate(BASE, littleEndian(ONE));
    try (Driver driver = Build.HOST.start()) {
      for (BigInteger y : List.of(ONE, ZERO, P.subtract(ONE), ORDER_EIGHT, BigInteger.TWO)) {
        assertThat(driver.status("ed25519", littleEndian(y), MESSAGE, signature))
            .contains("key is invalid");
      }
      assertThat(driver.status("ed25519", Arrays.copyOf(BASE, 33), MESSAGE, signature))
          .contains("key is invalid");
    }
  }

  private static byte[] signedByOne(BigInteger encodedR, BigInteger excess) {
    byte[] r = littleEndian(encodedR);
    byte[] challenge = Hash.SHA512.digest(Arrays.concatenate(r, BASE, MESSAGE));
    BigInteger s = new BigInteger(1, Arrays.reverse(challenge)).mod(ORDER).add(excess);
    return Arrays.concatenate(r, littleEndian(s));
  }

  private static byte[] littleEndian(BigInteger number) {
    return Arrays.reverse(BigIntegers.asUnsignedByteArray(32, number));
  }

  private static byte[] hex(String text) {
    return HexFormat.of().parseHex(text);
  }
}
