package org.csprop.arduino;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.csprop.rsa.Hash;
import org.csprop.testkit.Driver;
import org.csprop.testkit.ecdsa.PlainCurve;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The arithmetic against BigInteger's, on numbers made of the pieces that provoke carries. */
class KernelsTest {
  private final Random random = new Random(1);
  private final Numbers numbers = new Numbers(random);

  @ParameterizedTest
  @EnumSource
  void wholeNumbers(Build build) throws IOException {
    try (Driver driver = build.start()) {
      for (int bits : new int[] {128, 512, 513, 1024, 1025, 1279, 1536, 2047, 2048, 3072, 4096}) {
        int words = (bits + 127) / 128 * 4;
        for (int i = 0; i < 60; i++) {
          BigInteger n = numbers.awkward(bits).setBit(bits - 1).setBit(0);
          BigInteger a = numbers.below(n);
          BigInteger b = numbers.below(n);
          BigInteger difference = a.subtract(b).mod(ONE.shiftLeft(32 * words));
          assertThat(driver.numbers("words", words, a, b, n, bits))
              .containsExactly(
                  a.add(b),
                  a.compareTo(b) < 0 ? difference.setBit(32 * words) : difference,
                  a.multiply(b),
                  a.multiply(b).mod(n));
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void residues(Build build) throws IOException {
    try (Driver driver = build.start()) {
      for (int i = 0; i < 2000; i++) {
        BigInteger p = numbers.awkward(128).setBit(127).setBit(0);
        BigInteger a = numbers.below(p);
        BigInteger b = i % 4 == 0 ? a.clearBit(i / 4 % 128) : numbers.below(p);
        BigInteger c = numbers.below(p);
        BigInteger d = i % 10 == 0 ? p : numbers.below(p);
        BigInteger even = numbers.awkward(158);
        BigInteger odd = numbers.awkward(142);
        BigInteger sum = even.add(odd.shiftLeft(16));
        BigInteger inverse = ONE.shiftLeft(128).modInverse(p);
        assertThat(driver.numbers("field", p, a, b, c, d, even, odd))
            .containsExactly(
                a.add(b).mod(p),
                a.multiply(b).multiply(inverse).mod(p),
                a.multiply(b).add(c.multiply(d)).multiply(inverse).mod(p),
                sum.multiply(ONE.shiftLeft(32).modInverse(p)).mod(p),
                a.equals(b) ? ONE : ZERO);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void dotProductsOfEveryLengthAndAlignment(Build build) throws IOException {
    try (Driver driver = build.start()) {
      for (int i = 0; i < 4 * 129; i++) {
        int count = i / 4;
        int shift = i % 2;
        boolean allOnes = i % 4 < 2;
        BigInteger start = numbers.awkward(140);
        BigInteger sum = start;
        ByteBuffer rows = ByteBuffer.allocate(8 * count);
        ByteBuffer limbs = ByteBuffer.allocate(shift + 2 * count).position(shift);
        while (limbs.hasRemaining()) {
          long limb = allOnes ? 0xffff : numbers.piece();
          limbs.putChar((char) limb);
          for (int column = 0; column < 4; column++) {
            long entry = allOnes ? 0xffff : numbers.piece();
            rows.putChar((char) entry);
            sum = sum.add(BigInteger.valueOf(limb * entry).shiftLeft(32 * column));
          }
        }
        assertThat(driver.numbers("dot", start, rows.array(), limbs.array(), shift))
            .containsExactly(sum);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void hashesOfEveryLengthAroundABlock(Build build) throws IOException {
    try (Driver driver = build.start()) {
      for (Hash hash : Build.HASHES) {
        for (int length = 0; length < 270; length++) {
          byte[] message = new byte[length];
          random.nextBytes(message);
          int piece = length % 3 == 0 ? 999 : 1 + random.nextInt(150);
          assertThat(driver.call("hash", Build.HASHES.indexOf(hash), piece, message))
              .containsExactly(hash.digest(message));
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void theFieldsOfNistsCurves(Build build) throws IOException {
    try (Driver driver = build.start()) {
      for (PlainCurve curve : PlainCurve.values()) {
        for (int i = 0; i < 3000; i++) {
          BigInteger a = numbers.below(curve.p);
          // A result near 0 or p is the rare kind that needs a last correction.
          boolean aimsAtEdge = i % 2 == 0 && a.signum() > 0;
          BigInteger edge =
              numbers.awkward(random.nextInt(230)).multiply(BigInteger.valueOf(i % 4 - 1));
          BigInteger b =
              aimsAtEdge
                  ? edge.multiply(a.modInverse(curve.p)).mod(curve.p)
                  : numbers.below(curve.p);
          assertThat(driver.numbers("curve-field", curve, a, b))
              .isEqualTo(fourResults(a, b, curve.p));
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void theFieldOf25519(Build build) throws IOException {
    BigInteger p = ONE.shiftLeft(255).subtract(BigInteger.valueOf(19));
    try (Driver driver = build.start()) {
      for (int i = 0; i < 3000; i++) {
        BigInteger nearP = p.shiftLeft(i % 2).add(BigInteger.valueOf(random.nextInt(58) - 20));
        BigInteger a = i % 5 == 0 ? nearP : numbers.awkward(256);
        BigInteger b = i % 7 == 0 ? nearP : numbers.awkward(256);
        List<BigInteger> results = driver.numbers("curve-field", "25519", a, b);
        assertThat(results.subList(0, 4)).map(r -> r.mod(p)).isEqualTo(fourResults(a, b, p));
        assertThat(results.get(4)).isEqualTo(a.mod(p));
      }
    }
  }

  private static List<BigInteger> fourResults(BigInteger a, BigInteger b, BigInteger p) {
    return Stream.of(a.multiply(b), a.pow(2), a.add(b), a.subtract(b)).map(r -> r.mod(p)).toList();
  }
}
