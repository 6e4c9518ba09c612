package org.csprop.arduino;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.arduino.Build.OK;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.csprop.ops.Pem;
import org.csprop.rsa.Hash;
import org.csprop.rsa.Origin;
import org.csprop.rsa.PartialCiphertext;
import org.csprop.rsa.ProofRequest;
import org.csprop.rsa.Prover;
import org.csprop.rsa.SignatureScheme;
import org.csprop.testkit.Driver;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Entropy, and what is made from it: the secret prime and OAEP's padding. */
class SecretsTest {
  private static final String NO_ENTROPY = "entropy is absent, constant or repeating";
  private static final byte[] MESSAGE = "21.5 degrees".getBytes(US_ASCII);
  private static final Origin ORIGIN = Origin.of(2048, 65541);

  @TempDir Path dir;

  @ParameterizedTest
  @EnumSource
  void withoutGoodEntropyOnlyTheChecksWithNoSecretWork(Build build) throws Exception {
    byte[] good = Build.entropy(1);
    List<byte[]> sources =
        new ArrayList<>(List.of(new byte[0], Arrays.copyOf(good, 63), new byte[64]));
    sources.add(HexFormat.of().parseHex("ffff0000".repeat(16)));
    sources.add(Arrays.copyOf(Arrays.copyOf(good, 32), 64));
    byte[] counter = new byte[64];
    IntStream.range(0, 64).forEach(i -> counter[i] = (byte) (3 * i));
    sources.add(counter);
    for (int period = 1; period <= 59; period++) {
      byte[] repeating = new byte[64];
      for (int i = 0; i < repeating.length; i++) {
        repeating[i] = good[i % period];
      }
      sources.add(repeating);
    }
    try (Driver driver = build.start()) {
      assertThat(driver.status("seed", good)).isEqualTo(OK);
      assertThat(driver.status("seed", good)).as("the same again").isEqualTo(NO_ENTROPY);
      for (byte[] source : sources) {
        assertThat(driver.status("seed", Build.entropy(2))).isEqualTo(OK);
        assertThat(driver.status("seed", source)).isEqualTo(NO_ENTROPY);
        assertThat(driver.status("draw")).isEqualTo(NO_ENTROPY);
      }
      List<byte[]> refused = encrypt(driver, "partial", attempt(ORIGIN), MESSAGE, 264);
      assertThat(Driver.text(refused.get(1))).isEqualTo(NO_ENTROPY);
      assertThat(Arrays.copyOfRange(refused.get(0), 8, 264)).containsOnly(0);
      assertThat(attempt(ORIGIN).runAll(driver, proof(ORIGIN)))
          .containsExactly("no secret prime has been drawn", OK, OK);
    }
  }

  @Test
  void primesArePrimeAndTheSameInBothBuilds() throws IOException {
    try (Driver host = Build.HOST.start();
        Driver thumb = Build.THUMB.start()) {
      List<BigInteger> primes =
          IntStream.range(0, 100).mapToObj(i -> Build.drawPrime(host, i)).toList();
      assertThat(primes)
          .doesNotHaveDuplicates()
          .allMatch(p -> p.bitLength() == 128 && p.isProbablePrime(80));
      assertThat(primes).map(p -> p.intValue() & 7).contains(1, 3, 5, 7);
      assertThat(Build.drawPrime(thumb, 0)).isEqualTo(primes.get(0));
      assertThat(thumb.numbers("draw").get(1)).isNotEqualTo(primes.get(0));
    }
  }

  /** (2k+1)(4k+1) fools a quarter of all bases, and (6k+1)(12k+1)(18k+1) fools Fermat's test. */
  @Test
  void theHardestCompositesAreFound() throws IOException {
    try (Driver driver = Build.HOST.startWithPrime()) {
      for (BigInteger n :
          List.of(product((5L << 60) + 1, 2, 4), product(550_000_000_001L, 6, 12, 18))) {
        assertThat(n.bitLength()).isEqualTo(128);
        assertThat(Stream.generate(() -> driver.status("is-prime", n)).limit(300))
            .containsOnly("composite");
        assertThat(driver.status("is-prime", n.nextProbablePrime())).isEqualTo("prime");
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aDestroyedPrimeAcceptsNothing(Build build) throws Exception {
    try (Driver driver = build.startWithPrime()) {
      driver.call("destroy");
      assertThat(attempt(ORIGIN).run(driver, Attempt.WITNESS, proof(ORIGIN)))
          .contains("no secret prime");
    }
  }

  /** The emulator's count is exact, so this is no timed test. */
  @Test
  void theWitnessTakesTheSameCyclesUnderEveryPrime() throws Exception {
    Origin large = Origin.of(4096, 65541);
    byte[] forged = proof(ORIGIN);
    forged[700] ^= 1;
    List<List<BigInteger>> counts = new ArrayList<>();
    try (Driver driver = Build.THUMB.start("--cycles")) {
      for (int seed = 0; seed < 4; seed++) {
        Build.drawPrime(driver, seed);
        counts.add(
            Stream.of(
                    attempt(ORIGIN).call(driver, Attempt.WITNESS, proof(ORIGIN)),
                    attempt(ORIGIN).call(driver, Attempt.WITNESS, forged),
                    attempt(large).call(driver, Attempt.WITNESS, proof(large)),
                    attempt(Origin.of(2048, 65537))
                        .call(driver, Attempt.WITNESS, proof(Origin.of(2048, 65537))))
                .map(answer -> new BigInteger(1, answer.get(2)))
                .toList());
      }
    }
    assertThat(counts).containsOnly(counts.get(0));
    assertThat(counts.get(0)).doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({
    "HOST,2048,65541,3,3",
    "HOST,2048,65541,5,7",
    "HOST,1025,65537,3,65537",
    "HOST,4096,65541,3,3",
    "THUMB,2048,65541,3,3",
    "THUMB,1032,65463,3,3",
    "THUMB,1025,65537,3,65537"
  })
  void ciphertextsCompletedInJavaDecryptWithOpenssl(
      Build build, int bits, long exponent, int min, long lowExponent) throws Exception {
    Origin origin = Origin.of(bits, exponent);
    Attempt key = attempt(origin);
    key.minExponent = min;
    int length = origin.key().length();
    Files.write(dir.resolve("key.pem"), Pem.write("PRIVATE KEY", origin.secret().getEncoded()));
    try (Driver driver = build.start()) {
      driver.call("seed", Build.entropy(bits));
      for (byte[] message :
          List.of(MESSAGE, new byte[0], "x".repeat(length - 66).getBytes(US_ASCII))) {
        List<byte[]> answer = encrypt(driver, "partial", key, message, 8 + length);
        assertThat(Driver.text(answer.get(1))).isEqualTo(OK);
        assertThat(answer.get(2)).as("the workspace afterwards").containsOnly(0);
        assertThat(ByteBuffer.wrap(answer.get(0)).getLong()).isEqualTo(lowExponent);
        assertThat(decrypt(PartialCiphertext.complete(origin.key(), answer.get(0))))
            .isEqualTo(message);
        assertThat(encrypt(driver, "partial", key, message, 8 + length).get(0))
            .isNotEqualTo(answer.get(0));
      }
      assertThat(decrypt(encrypt(driver, "whole", key, MESSAGE, length).get(0))).isEqualTo(MESSAGE);
    }
  }

  @ParameterizedTest
  @EnumSource
  void whatCannotBeEncryptedIsRefused(Build build) throws IOException {
    try (Driver driver = build.start()) {
      driver.call("seed", Build.entropy(1));
      Attempt key = attempt(ORIGIN);
      assertThat(refusal(driver, key, new byte[191], 264)).contains("too short");
      assertThat(refusal(driver, key, MESSAGE, 263)).contains("too small");
      assertThat(refusal(driver, key, MESSAGE, 7)).contains("too small");
      key.workspaceBits = 1024;
      assertThat(refusal(driver, key, MESSAGE, 264)).contains("too small");
      key.minExponent = 70000;
      assertThat(refusal(driver, key, MESSAGE, 264)).contains("e_low");
      key.exponent = BigInteger.ONE;
      assertThat(refusal(driver, key, MESSAGE, 264)).contains("invalid");
    }
  }

  /** Returns the product of each m·k + 1, for the first odd k that makes them all prime. */
  private static BigInteger product(long firstK, int... multipliers) {
    for (long k = firstK; ; k += 2) {
      BigInteger big = BigInteger.valueOf(k);
      List<BigInteger> factors =
          IntStream.of(multipliers)
              .mapToObj(m -> big.multiply(BigInteger.valueOf(m)).add(BigInteger.ONE))
              .toList();
      if (factors.stream().allMatch(factor -> factor.isProbablePrime(40))) {
        return factors.stream().reduce(BigInteger.ONE, BigInteger::multiply);
      }
    }
  }

  private static String refusal(Driver driver, Attempt key, byte[] message, int room) {
    return Driver.text(encrypt(driver, "partial", key, message, room).get(1));
  }

  private static List<byte[]> encrypt(
      Driver driver, String kind, Attempt key, byte[] message, int room) {
    return driver.call(
        "encrypt",
        kind,
        key.key(),
        Build.HASHES.indexOf(Hash.SHA256),
        key.workspaceBits,
        message,
        room);
  }

  private byte[] decrypt(byte[] ciphertext) throws IOException {
    Files.write(dir.resolve("in"), ciphertext);
    String command =
        "pkeyutl -decrypt -inkey key.pem -in in -pkeyopt rsa_padding_mode:oaep -pkeyopt";
    return Run.program(dir, "openssl", command.split(" "), "rsa_oaep_md:sha256")
        .ok()
        .out()
        .getBytes(US_ASCII);
  }

  private static Attempt attempt(Origin origin) {
    return new Attempt(origin.key(), Hash.SHA256, MESSAGE);
  }

  private static byte[] proof(Origin origin) throws GeneralSecurityException {
    byte[] signature = origin.sign(SignatureScheme.pkcs1(Hash.SHA256), MESSAGE);
    return Prover.prove(origin.key(), signature, ProofRequest.witness()).toBytes();
  }
}
