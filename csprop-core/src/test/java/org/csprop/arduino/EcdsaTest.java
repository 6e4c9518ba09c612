package org.csprop.arduino;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TEN;
import static java.math.BigInteger.TWO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.arduino.Build.OK;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;
import org.bouncycastle.util.Arrays;
import org.csprop.rsa.Hash;
import org.csprop.testkit.Driver;
import org.csprop.testkit.Native;
import org.csprop.testkit.ecdsa.Forgeries;
import org.csprop.testkit.ecdsa.Forgery;
import org.csprop.testkit.ecdsa.NistSignature;
import org.csprop.testkit.ecdsa.PlainCurve;
import org.csprop.testkit.ecdsa.PlainCurve.Point;
import org.csprop.testkit.ecdsa.Signed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** ECDSA by Java's proofs and in full, on both curves. */
class EcdsaTest {
  private static final int WHOLE = Integer.MAX_VALUE;
  private static final String MISMATCH = "not shown to be signed by this key";
  private static final String MALFORMED = "malformed signature";
  private static final String BAD_KEY = "key is invalid or outside the limits";
  private static final byte[] DIGEST = Hash.SHA256.digest(new byte[0]);

  private final Random random = new Random(19);

  @ParameterizedTest
  @EnumSource
  void javasProofsPassInPiecesOfAnySize(Build build) throws Exception {
    try (Driver driver = build.start()) {
      for (PlainCurve curve : PlainCurve.values()) {
        for (int piece : new int[] {1, 2, 7, 8, 9, 31, 32, 33, 47, 48, 49, 61, 104, 1460, WHOLE}) {
          Signed signed = Signed.random(curve, random);
          byte[] proof = signed.prove();
          List<byte[]> answer = driver.call("ecdsa", claim(signed), piece, proof);
          assertThat(Driver.text(answer.get(0))).as("%s by %d", curve, piece).isEqualTo(OK);
          int known = piece < 8 + curve.size ? 8 + 2 * curve.size : proof.length;
          assertThat(new BigInteger(answer.get(1)))
              .as("the bytes still wanted")
              .isEqualTo(Math.max(0, known - piece));
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void nistsCasesGetNistsVerdicts(Build build) throws Exception {
    try (Driver driver = build.start()) {
      for (PlainCurve curve : PlainCurve.values()) {
        List<NistSignature> cases = NistSignature.on(curve);
        assertThat(cases).hasSize(75);
        byte[] proof = Signed.random(curve, random).prove();
        for (NistSignature each : cases) {
          proof = each.isValid() ? each.signed().prove() : proof;
          assertThat(inFull(driver, each.signed()).equals(OK)).isEqualTo(each.isValid());
          assertThat(byProof(driver, each.signed(), proof).equals(OK)).isEqualTo(each.isValid());
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyForgeryOfTheJavaSuiteIsRefused(Build build) throws IOException {
    try (Driver driver = build.start()) {
      for (Forgery forgery : Forgeries.all()) {
        for (int piece : new int[] {5, WHOLE}) {
          assertThat(driver.status("ecdsa", claim(forgery.signed()), piece, forgery.proof()))
              .as("%s", forgery)
              .isNotEqualTo(OK);
        }
        assertThat(inFull(driver, forgery.signed()).equals(OK))
            .as("%s, in full", forgery)
            .isEqualTo(forgery.signed().holdsInFull());
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aProofWithAnyNumberChangedOrMissingIsRefused(PlainCurve curve) throws Exception {
    Signed signed = Signed.random(curve, random);
    byte[] proof = signed.prove();
    try (Driver driver = Build.HOST.start()) {
      for (int start = 8; start < proof.length; start += curve.size) {
        byte[] changed = proof.clone();
        changed[start + 1 + random.nextInt(curve.size - 1)] ^= (byte) (1 << random.nextInt(8));
        assertThat(byProof(driver, signed, changed)).isEqualTo(MISMATCH);
      }
      for (int size : new int[] {0, 8, 8 + 2 * curve.size, 999, proof.length - 1}) {
        assertThat(byProof(driver, signed, Arrays.copyOf(proof, size))).contains("wrong length");
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void validSignaturesWithNoProofOrAwkwardSumsHoldInFull(Build build) throws IOException {
    try (Driver driver = build.start()) {
      for (PlainCurve curve : PlainCurve.values()) {
        assertThat(inFull(driver, Signed.withLargeX(curve, DIGEST))).isEqualTo(OK);
        assertThat(inFull(driver, Signed.withVerticalLine(curve, DIGEST))).isEqualTo(OK);
        // Under a small multiple of G, the sum meets the point that it adds, and its negative.
        BigInteger top = ONE.shiftLeft(200);
        for (int secret : new int[] {1, -1, 3}) {
          for (BigInteger a : List.of(BigInteger.ZERO, top.add(TEN), curve.n.subtract(TWO))) {
            Point key = curve.times(BigInteger.valueOf(secret));
            BigInteger r = curve.combine(a, top, key).x();
            assertThat(inFull(driver, summing(curve, a, top, key, r))).isEqualTo(OK);
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void onlyAFiniteSumWhoseOwnXIsRHolds(PlainCurve curve) throws IOException {
    try (Driver driver = Build.HOST.start()) {
      // The formulas leave 0 for the x and z of G − G, once more doublings have followed.
      Point negated = curve.times(ONE.negate());
      for (BigInteger b : List.of(ONE, ONE.shiftLeft(100))) {
        assertThat(inFull(driver, summing(curve, b, b, negated, TEN))).isEqualTo(MISMATCH);
      }
      // Adding the order to each of these gives x, but only modulo p or a power of two.
      Point point = curve.firstFrom(ONE);
      for (BigInteger wrap : List.of(curve.p, ONE.shiftLeft(2 * curve.half))) {
        BigInteger r = point.x().add(wrap).subtract(curve.n);
        Point key = curve.combine(ONE.negate(), ONE, point);
        assertThat(inFull(driver, summing(curve, ONE, ONE, key, r))).isEqualTo(MISMATCH);
      }
    }
  }

  @Test
  void derIsReadStrictly() throws Exception {
    PlainCurve curve = PlainCurve.P256;
    Signed signed = Signed.withPoint(curve, DIGEST, curve.firstFrom(ONE.shiftLeft(255)), TEN);
    String r = HexFormat.of().formatHex(curve.bytes(signed.r()));
    try (Driver driver = Build.HOST.start()) {
      assertThat(fromDer(driver, signed, "3026022100" + r + "02010a")).isEqualTo(OK);
      for (String loose :
          List.of(
              "",
              "30",
              "3000",
              "3126022100" + r + "02010a",
              "308126022100" + r + "02010a",
              "3027022100" + r + "02010a",
              "3026022100" + r + "02010a00",
              "3027022100" + r + "02010a00",
              "3026022100" + r + "03010a",
              "3026022100" + r + "02020a",
              "3025022100" + r + "0200",
              "3026022100" + r + "020100",
              "30250220" + r + "02010a",
              "3027022100" + r + "0202000a",
              "3026022101" + r + "02010a")) {
        assertThat(fromDer(driver, signed, loose)).as(loose).isEqualTo(MALFORMED);
      }
    }
  }

  @Test
  void aBadKeyDigestOrPairIsNamed() throws IOException {
    Signed signed = Signed.random(PlainCurve.P256, random);
    byte[] key = signed.coordinates();
    byte[] digest = signed.digest();
    List<Object> pair = List.of("pair", signed.pair(), 0);
    try (Driver driver = Build.HOST.start()) {
      assertThat(driver.status("ecdsa", "P256", Arrays.prepend(key, (byte) 4), digest, pair))
          .isEqualTo(OK);
      for (byte[] bad :
          List.of(
              new byte[0], new byte[64], Arrays.prepend(key, (byte) 2), Arrays.copyOf(key, 63))) {
        assertThat(driver.status("ecdsa", "P256", bad, digest, pair)).isEqualTo(BAD_KEY);
      }
      assertThat(driver.status("ecdsa", "P384", key, digest, pair)).isEqualTo(BAD_KEY);
      for (int size : new int[] {0, 31, 33, 65}) {
        assertThat(driver.status("ecdsa", "P256", key, Arrays.copyOf(digest, size), pair))
            .contains("digest has the wrong length");
      }
      for (byte[] bad : List.of(new byte[64], Arrays.copyOf(signed.pair(), 65))) {
        assertThat(driver.status("ecdsa", "P256", key, digest, "pair", bad, 0))
            .isEqualTo(MALFORMED);
      }
    }
  }

  @Test
  void aDigestAboveTheOrderIsReduced() throws Exception {
    try (Driver driver = Build.HOST.start()) {
      for (PlainCurve curve : PlainCurve.values()) {
        byte[] ones = new byte[64];
        Arrays.fill(ones, (byte) -1);
        Signed signed = Signed.withPoint(curve, ones, curve.times(TEN), curve.n.subtract(TEN));
        assertThat(List.of(inFull(driver, signed), byProof(driver, signed, signed.prove())))
            .containsOnly(OK);
      }
    }
  }

  @Test
  void theProofReaderSurvivesAShortFuzz(@TempDir Path corpus) throws Exception {
    for (PlainCurve curve : PlainCurve.values()) {
      Signed signed = Signed.random(curve, random);
      byte[] der = StandardDSAEncoding.INSTANCE.encode(curve.n, signed.r(), signed.s());
      byte[] fields = Driver.encode(60, signed.coordinates(), signed.digest(), der);
      Files.write(corpus.resolve(curve.name()), Arrays.concatenate(fields, signed.prove()));
    }
    Native.fuzz("fuzz_ecdsa", corpus, 2_000);
  }

  /** Returns a claim whose verification adds up a·G + b·Q. */
  private static Signed summing(
      PlainCurve curve, BigInteger a, BigInteger b, Point key, BigInteger r) {
    BigInteger s = curve.ratio(r, b);
    return new Signed(curve, key, curve.bytes(a.multiply(s).mod(curve.n)), r, s);
  }

  private static String fromDer(Driver driver, Signed signed, String hex) {
    byte[] der = HexFormat.of().parseHex(hex);
    return driver.status("ecdsa", "P256", signed.coordinates(), signed.digest(), "der", der, 0);
  }

  private static String inFull(Driver driver, Signed signed) {
    return driver.status("ecdsa", claim(signed), 0);
  }

  private static String byProof(Driver driver, Signed signed, byte[] proof) {
    return driver.status("ecdsa", claim(signed), WHOLE, proof);
  }

  private static List<Object> claim(Signed signed) {
    return List.of(signed.curve(), signed.coordinates(), signed.digest(), "pair", signed.pair());
  }
}
