package org.csprop.arduino;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.arduino.Attempt.WITNESS;
import static org.csprop.arduino.Build.OK;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.bouncycastle.util.BigIntegers;
import org.csprop.rsa.Hash;
import org.csprop.rsa.NistCase;
import org.csprop.rsa.Origin;
import org.csprop.rsa.ProofRequest;
import org.csprop.rsa.Prover;
import org.csprop.rsa.SignatureScheme;
import org.csprop.testkit.Driver;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Java's proofs, and what a lying gateway makes of them, in the C++ checks. */
class VerifyTest {
  private static final byte[] MESSAGE = "firmware 7".getBytes(US_ASCII);
  private static final SignatureScheme PKCS1 = SignatureScheme.pkcs1(Hash.SHA256);
  private static final Origin ORIGIN = Origin.of(1024, 65541);
  private static final String MISMATCH = "not shown to be signed by this key";
  private static final String BAD_EXPONENT = "unusable e_low";
  private static final String BAD_LENGTH = "wrong length for this key";
  private static final String TOO_BIG = "number not below the modulus";
  private static final Map<Build, Driver> DRIVERS = new EnumMap<>(Build.class);

  private final Attempt attempt = new Attempt(ORIGIN.key(), Hash.SHA256, MESSAGE);

  @AfterAll
  static void stop() {
    DRIVERS.values().forEach(Driver::close);
  }

  static Stream<Arguments> keys() {
    long[][] keys = {
      {512, 3},
      {1024, 65541},
      {1025, 65537},
      {1032, 65463},
      {1536, 4294967297L},
      {2048, 65537},
      {2056, 65541},
      {4096, 65541}
    };
    return Stream.of(Build.values())
        .flatMap(build -> Stream.of(keys).map(key -> Arguments.of(build, (int) key[0], key[1])));
  }

  @ParameterizedTest
  @MethodSource("keys")
  void everyKindOfProofVerifies(Build build, int bits, long exponent) throws Exception {
    Driver driver = driver(build);
    Origin origin = Origin.of(bits, exponent);
    Attempt any = new Attempt(origin.key(), Hash.SHA256, MESSAGE);
    any.allowWeak = bits < 1024;
    byte[] signature = origin.sign(PKCS1, MESSAGE);
    assertThat(any.run(driver, "standard", signature)).isEqualTo(OK);
    for (ProofRequest request :
        List.of(ProofRequest.witness(), ProofRequest.witness().withResult())) {
      assertThat(any.runAll(driver, Prover.prove(origin.key(), signature, request).toBytes()))
          .containsOnly(OK);
    }
    assertThat(
            any.runAll(
                driver, Prover.prove(origin.key(), signature, ProofRequest.paper()).toBytes()))
        .containsExactly("proof has no quotients", OK, OK);

    any.padding = "pss";
    signature = origin.sign(SignatureScheme.pss(Hash.SHA256, 20), MESSAGE);
    byte[] proof =
        Prover.prove(origin.key(), signature, ProofRequest.witness().withResult()).toBytes();
    assertThat(any.runAll(driver, proof)).containsOnly(OK);
    any.salt = 20;
    assertThat(any.run(driver, "standard", signature)).isEqualTo(OK);
    any.salt = 21;
    assertThat(any.run(driver, WITNESS, proof)).isEqualTo(MISMATCH);
    assertThat(
            any.runAll(
                driver, Prover.prove(origin.key(), signature, ProofRequest.witness()).toBytes()))
        .allMatch(status -> status.contains("no result"));
  }

  @ParameterizedTest
  @EnumSource
  void aProofMayComeInPiecesOfAnySize(Build build) throws Exception {
    for (int bits : new int[] {1025, 2056}) {
      Origin origin = Origin.of(bits, bits == 1025 ? 65537 : 65541);
      Attempt any = new Attempt(origin.key(), Hash.SHA256, MESSAGE);
      byte[] plain = prove(origin, ProofRequest.witness());
      byte[] withResult = prove(origin, ProofRequest.witness().withResult());
      for (any.piece = 1; any.piece < 300; any.piece++) {
        any.shift = any.piece / 2 % 2;
        assertThat(any.run(driver(build), WITNESS, any.piece % 3 == 0 ? withResult : plain))
            .isEqualTo(OK);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void anyChangedByteFails(Build build) throws Exception {
    byte[] proof = prove(ORIGIN, ProofRequest.witness().withResult());
    for (int i = 0; i < proof.length; i++) {
      byte[] changed = proof.clone();
      changed[i] ^= (byte) (1 << i % 8);
      List<String> statuses = attempt.runAll(driver(build), changed);
      boolean isQuotient = i >= 8 + 2 * 128;
      assertThat(isQuotient ? statuses.subList(0, 2) : statuses).as("byte " + i).doesNotContain(OK);
    }
    attempt.digest[31] ^= 1;
    assertThat(attempt.runAll(driver(build), proof)).containsOnly(MISMATCH);
    assertThat(attempt.runAll(driver(build), prove(ORIGIN, ProofRequest.witness())))
        .containsOnly(MISMATCH);
  }

  @ParameterizedTest
  @EnumSource
  void everyByteOfThePaddingCounts(Build build) throws Exception {
    for (String padding : List.of("pkcs1", "pss")) {
      attempt.padding = padding;
      SignatureScheme scheme = padding.equals("pss") ? SignatureScheme.pss(Hash.SHA256) : PKCS1;
      BigInteger good =
          new BigInteger(1, ORIGIN.sign(scheme, MESSAGE)).modPow(attempt.exponent, attempt.modulus);
      for (int bit = 7; bit < 1024; bit += 8) {
        BigInteger sloppy = good.flipBit(bit);
        if (sloppy.compareTo(attempt.modulus) < 0) {
          byte[] signature = ORIGIN.signRaw(sloppy.toByteArray());
          for (ProofRequest request :
              List.of(ProofRequest.witness(), ProofRequest.witness().withResult())) {
            assertThat(
                    attempt.runAll(
                        driver(build), Prover.prove(ORIGIN.key(), signature, request).toBytes()))
                .as(padding + " bit " + bit)
                .doesNotContain(OK);
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWrongShapeNamesItsCause(Build build) throws Exception {
    Driver driver = driver(build);
    byte[] proof = prove(ORIGIN, ProofRequest.witness());
    for (int length : new int[] {0, 7, 8, 136, proof.length - 1, proof.length + 1}) {
      assertThat(attempt.runAll(driver, Arrays.copyOf(proof, length))).containsOnly(BAD_LENGTH);
    }
    for (long lowExponent : new long[] {0, 1, 2, 5, 6, 65537, (1L << 56) - 1}) {
      byte[] changed = ByteBuffer.wrap(proof.clone()).putLong(0, 2L << 56 | lowExponent).array();
      assertThat(attempt.runAll(driver, changed)).containsOnly(BAD_EXPONENT);
    }
    assertThat(attempt.runAll(driver, ByteBuffer.wrap(proof.clone()).put((byte) 6).array()))
        .containsOnly("unknown proof flags");
    assertThat(attempt.run(driver, "standard", new byte[127])).isEqualTo(BAD_LENGTH);
    assertThat(Driver.text(attempt.call(driver, WITNESS, proof).get(1)))
        .as("spent")
        .isEqualTo(MISMATCH);

    attempt.minExponent = 5;
    assertThat(attempt.runAll(driver, proof)).containsOnly(BAD_EXPONENT);
    assertThat(attempt.runAll(driver, prove(ORIGIN, ProofRequest.witness().withMinExponent(5))))
        .containsOnly(OK);
  }

  /** A modulus of 1025 bits leaves room in L bytes for N more. */
  @ParameterizedTest
  @EnumSource
  void trueArithmeticOnANumberPlusNIsRefused(Build build) throws Exception {
    Origin origin = Origin.of(1025, 3);
    Attempt any = new Attempt(origin.key(), Hash.SHA256, MESSAGE);
    BigInteger n = any.modulus;
    BigInteger signature = new BigInteger(1, origin.sign(PKCS1, MESSAGE));
    assertThat(any.runAll(driver(build), cubeProof(signature, BigInteger.ZERO, n)))
        .containsOnly(OK);
    assertThat(any.runAll(driver(build), cubeProof(signature.add(n), BigInteger.ZERO, n)))
        .containsOnly(TOO_BIG);
    assertThat(
            any.run(
                driver(build), "standard", BigIntegers.asUnsignedByteArray(129, signature.add(n))))
        .isEqualTo(TOO_BIG);
    assertThat(any.runAll(driver(build), cubeProof(signature, BigInteger.ONE, n)))
        .doesNotContain(OK);
  }

  /** Quotients can be chosen to give any low half, so the high half must be checked too. */
  @ParameterizedTest
  @EnumSource
  void aChainThatHoldsOnlyInItsLowHalfIsRefused(Build build) throws Exception {
    BigInteger radix = BigInteger.ONE.shiftLeft(1024);
    BigInteger encoded =
        new BigInteger(1, ORIGIN.sign(PKCS1, MESSAGE)).modPow(attempt.exponent, attempt.modulus);
    BigInteger quotient =
        BigInteger.valueOf(8)
            .subtract(encoded)
            .multiply(attempt.modulus.modInverse(radix))
            .mod(radix);
    ByteBuffer proof =
        ByteBuffer.allocate(8 + 3 * 128).putLong(2L << 56 | 3).put(8 + 127, (byte) 2);
    proof.put(8 + 256, BigIntegers.asUnsignedByteArray(128, quotient));
    assertThat(attempt.runAll(driver(build), proof.array())).containsOnly(MISMATCH);
  }

  @ParameterizedTest
  @EnumSource
  void anEncodingPutInThePssBufferAfterwardsIsRefused(Build build) throws Exception {
    BigInteger signature =
        new BigInteger(1, ORIGIN.sign(SignatureScheme.pss(Hash.SHA256), MESSAGE));
    attempt.padding = "pss";
    attempt.overwrite =
        BigIntegers.asUnsignedByteArray(128, signature.modPow(attempt.exponent, attempt.modulus));
    ByteBuffer twoCubed =
        ByteBuffer.allocate(8 + 4 * 128)
            .putLong(3L << 56 | 3)
            .put(8 + 127, (byte) 2)
            .put(8 + 255, (byte) 8);
    assertThat(attempt.run(driver(build), WITNESS, twoCubed.array())).isEqualTo(MISMATCH);
  }

  @ParameterizedTest
  @EnumSource
  void theSpareByteBeforeAShortPssEncodingMustBeZero(Build build) throws Exception {
    Origin origin = Origin.of(1025, 3);
    Attempt any = new Attempt(origin.key(), Hash.SHA256, MESSAGE);
    any.padding = "pss";
    BigInteger sloppy = any.modulus;
    for (int salt = 0; sloppy.compareTo(any.modulus) >= 0; salt++) {
      byte[] signature = origin.sign(SignatureScheme.pss(Hash.SHA256, salt), MESSAGE);
      sloppy = new BigInteger(1, signature).modPow(any.exponent, any.modulus).setBit(1024);
    }
    assertThat(any.run(driver(build), "standard", origin.signRaw(sloppy.toByteArray())))
        .isEqualTo(MISMATCH);
  }

  @ParameterizedTest
  @EnumSource
  void theWitnessStopsAtItsSoundnessBound(Build build) throws Exception {
    // 1024·e_low is 2^47 for e_low = 2^37.
    for (long exponent : new long[] {(1L << 37) - 1, (1L << 37) + 1, (1L << 54) + 1}) {
      attempt.exponent = BigInteger.valueOf(exponent);
      byte[] header = ByteBuffer.allocate(8).putLong(2L << 56 | exponent).array();
      assertThat(attempt.run(driver(build), WITNESS, header))
          .isEqualTo(exponent < 1L << 37 ? BAD_LENGTH : BAD_EXPONENT);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theCallersMistakesAreNamed(Build build) throws Exception {
    byte[] proof = prove(ORIGIN, ProofRequest.witness().withResult());
    String badKey = "key is invalid or outside the limits";
    Map<Consumer<Attempt>, String> mistakes =
        Map.of(
            a -> a.modulus = a.modulus.clearBit(0), badKey,
            a -> a.modulus = a.modulus.shiftRight(1).setBit(0), badKey,
            a -> a.modulus = a.modulus.setBit(4096), badKey,
            a -> a.modulus = BigInteger.ZERO, badKey,
            a -> a.exponent = BigInteger.ONE, badKey,
            a -> a.exponent = BigInteger.valueOf(6), badKey,
            a -> a.exponent = a.exponent.setBit(256), badKey,
            a -> a.digest = new byte[31], "digest has the wrong length",
            a -> {
                  a.modulus = Origin.of(512, 3).key().modulus();
                  a.allowWeak = true;
                  a.hash = Hash.SHA512;
                },
                "key too short for the hash or message",
            a -> {
                  a.modulus = a.modulus.setBit(1024);
                  a.padding = "pss";
                },
                "buffer or workspace too small");
    for (var mistake : mistakes.entrySet()) {
      Attempt wrong = new Attempt(ORIGIN.key(), Hash.SHA256, MESSAGE);
      mistake.getKey().accept(wrong);
      assertThat(wrong.runAll(driver(build), proof)).containsOnly(mistake.getValue());
    }
  }

  /** The emulator is slow, so there the checks on whole numbers take every tenth case. */
  @ParameterizedTest
  @EnumSource
  void everyNistCaseGetsItsListedVerdict(Build build) throws Exception {
    int count = 0;
    for (String file :
        List.of(
            "SigVer15_186-3.rsp",
            "SigVerPSS_186-3.rsp",
            "SigGen15_186-2.txt",
            "SigGen15_186-3.txt")) {
      for (NistCase c : NistCase.read(file)) {
        Attempt any = new Attempt(c.key(), c.hash(), c.message());
        any.padding = file.contains("PSS") ? "pss" : "pkcs1";
        ProofRequest request =
            file.contains("PSS") ? ProofRequest.witness().withResult() : ProofRequest.witness();
        List<String> statuses = new ArrayList<>();
        boolean runsAll = count++ % 10 == 0 || build == Build.HOST;
        boolean hasProof =
            c.signature().length == c.key().length()
                && new BigInteger(1, c.signature()).compareTo(any.modulus) < 0;
        if (runsAll || !hasProof) {
          statuses.add(any.run(driver(build), "standard", c.signature()));
        }
        if (hasProof) {
          byte[] proof = Prover.prove(c.key(), c.signature(), request).toBytes();
          statuses.addAll(
              runsAll
                  ? any.runAll(driver(build), proof)
                  : List.of(any.run(driver(build), WITNESS, proof)));
        }
        assertThat(statuses).as(file + " case " + count).map(OK::equals).containsOnly(c.valid());
      }
    }
    assertThat(count).isEqualTo(870);
  }

  private static Driver driver(Build build) throws IOException {
    if (!DRIVERS.containsKey(build)) {
      DRIVERS.put(build, build.startWithPrime());
    }
    return DRIVERS.get(build);
  }

  private static byte[] prove(Origin origin, ProofRequest request) throws GeneralSecurityException {
    return Prover.prove(origin.key(), origin.sign(PKCS1, MESSAGE), request).toBytes();
  }

  /** Returns a proof with flags 3, whose result is left {@code extra} times N too large. */
  private static byte[] cubeProof(BigInteger base, BigInteger extra, BigInteger n) {
    BigInteger[] square = base.multiply(base).divideAndRemainder(n);
    BigInteger[] cube = square[1].multiply(base).divideAndRemainder(n);
    ByteBuffer out = ByteBuffer.allocate(8 + 4 * 129).putLong(3L << 56 | 3);
    for (BigInteger number :
        List.of(base, cube[1].add(extra.multiply(n)), square[0], cube[0].subtract(extra))) {
      out.put(BigIntegers.asUnsignedByteArray(129, number));
    }
    return out.array();
  }
}
