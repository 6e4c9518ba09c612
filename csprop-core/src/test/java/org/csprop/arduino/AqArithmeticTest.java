package org.csprop.arduino;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.arduino.AqNodes.G;
import static org.csprop.arduino.AqNodes.ORDER;

import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.bouncycastle.crypto.macs.Poly1305;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.util.Pack;
import org.csprop.rsa.Hash;
import org.csprop.testkit.ecdsa.PlainCurve;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The arithmetic on secrets, and the AVR's kernels, against BigInteger and Bouncy Castle. */
class AqArithmeticTest {
  private static final BigInteger P = PlainCurve.P256.p;

  private final Random random = new Random(1);
  private final Numbers numbers = new Numbers(random);

  @ParameterizedTest
  @EnumSource
  void theField(AqBuild build) throws IOException {
    try (AqBoard board = build.start()) {
      for (int i = 0; i < 2000; i++) {
        BigInteger a = numbers.below(P);
        // Results near 0, p and half of p are where the last correction changes.
        BigInteger edge =
            numbers
                .awkward(random.nextInt(230))
                .multiply(BigInteger.valueOf(i % 4 - 1))
                .add(i % 8 < 4 ? ZERO : ONE.shiftLeft(255));
        BigInteger b =
            i % 2 == 0 && a.signum() > 0 ? edge.multiply(a.modInverse(P)).mod(P) : numbers.below(P);
        b = i % 50 == 1 ? a.negate().mod(P) : b;
        assertThat(board.driver().numbers("field", bytes(a), bytes(b)))
            .containsExactly(
                a.multiply(b).mod(P), a.pow(2).mod(P), a.add(b).mod(P), a.subtract(b).mod(P));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void inversesAndScalars(AqBuild build) throws IOException {
    try (AqBoard board = build.start()) {
      for (int i = 0; i < (build == AqBuild.HOST ? 600 : 30); i++) {
        BigInteger small = i < 3 ? BigInteger.valueOf(i) : ONE.shiftLeft(random.nextInt(256));
        BigInteger a = i < 3 || i % 5 == 0 ? small : numbers.below(P);
        BigInteger b = i < 3 || i % 5 == 0 ? small : numbers.below(ORDER);
        BigInteger c = numbers.below(ORDER);
        assertThat(board.driver().numbers("modular", bytes(a), bytes(b), bytes(c)))
            .containsExactly(
                a.modPow(P.subtract(TWO), P),
                b.modPow(ORDER.subtract(TWO), ORDER),
                b.multiply(c).mod(ORDER),
                b.add(c).mod(ORDER));
      }
    }
  }

  /** The last addition for 2 and for q − 2 is of a point to itself. */
  @ParameterizedTest
  @EnumSource
  void points(AqBuild build) throws IOException {
    ECPoint point = G.multiply(numbers.below(ORDER));
    byte[] encoded = point.getEncoded(true);
    List<BigInteger> scalars = new ArrayList<>(List.of(TWO));
    for (int i = 1; build == AqBuild.HOST && i < 40; i++) {
      BigInteger small = BigInteger.valueOf(i);
      scalars.addAll(List.of(small, ORDER.subtract(small), numbers.below(ORDER).max(ONE)));
    }
    try (AqBoard board = build.start()) {
      for (BigInteger k : scalars) {
        assertThat(board.call("point", encoded, "times", bytes(k)).fields())
            .containsExactly(point.multiply(k).getEncoded(true));
        BigInteger half = k.mod(ONE.shiftLeft(128)).max(ONE);
        assertThat(board.call("point", encoded, "short", bytes(half)).fields())
            .containsExactly(point.multiply(half).getEncoded(true));
      }
      for (ECPoint other : List.of(point, G)) {
        assertThat(board.call("point", encoded, "plus", other.getEncoded(true)).fields())
            .containsExactly(point.add(other).getEncoded(true));
      }
      assertThat(board.call("point", encoded, "plus", point.negate().getEncoded(true)).fields())
          .isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = "AVR")
  void chainsOfCarriesAndSha256(AqBuild build) throws IOException {
    try (AqBoard board = build.start()) {
      for (int i = 0; i < 400; i++) {
        int words = 4 + 4 * (i % 8);
        BigInteger a = numbers.awkward(32 * words);
        BigInteger b = numbers.awkward(32 * words);
        BigInteger word = numbers.awkward(32);
        assertThat(board.driver().numbers("chains", words, a, b, word.intValue()))
            .containsExactly(
                a.add(b), a.subtract(b).mod(TWO.shiftLeft(32 * words)), a.add(b.multiply(word)));
        byte[] message = new byte[i / 2];
        random.nextBytes(message);
        assertThat(board.call("sha256", message).fields())
            .containsExactly(Hash.SHA256.digest(message));
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void poly1305(AqBuild build) throws IOException {
    try (AqBoard board = build.start()) {
      for (int length = 0; length < 300; length++) {
        byte[] text = new byte[length];
        Arrays.fill(text, (byte) (length % 3 == 0 ? -1 : numbers.piece()));
        assertTag(board, bytes(numbers.awkward(256)), text);
      }
      // With r = 1 the sum is that of the chunks. These take it past 2^130 − 5, one at a time.
      byte[] one = AqNodes.with(new byte[32], 0, new byte[] {1});
      for (int low = 0xf0; low <= 0xff; low++) {
        byte[] text = new byte[32];
        Arrays.fill(text, 0, 16, (byte) -1);
        text[0] = (byte) low;
        text[8] -= (byte) text.length;
        assertTag(board, one, text);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void theChecksumOfABucketCoversEachWordAndItsPlaceButNotTheChoice(AqBuild build)
      throws IOException {
    try (AqBoard board = build.start()) {
      List<BigInteger> sumsOfSums = new ArrayList<>();
      for (int place = 0; place < 128; place++) {
        List<BigInteger> hit = board.driver().numbers("choose", place, place % 16);
        BigInteger word = BigInteger.valueOf(0x80000001L);
        assertThat(hit.get(0))
            .as("the sum, with its carries")
            .isBetween(word, word.add(BigInteger.valueOf(128)));
        assertThat(hit.get(2)).isEqualTo(word.shiftLeft(32 * (place / 16)));
        assertThat(board.driver().numbers("choose", place, 15 - place % 16))
            .containsExactly(hit.get(0), hit.get(1), ZERO);
        sumsOfSums.add(hit.get(1));
      }
      assertThat(sumsOfSums).doesNotContain(ZERO).doesNotHaveDuplicates();
    }
  }

  private static void assertTag(AqBoard board, byte[] key, byte[] text) {
    byte[] padded = Arrays.copyOf(text, (text.length + 15) / 16 * 16 + 16);
    Pack.longToLittleEndian(text.length, padded, padded.length - 8);
    Poly1305 mac = new Poly1305();
    mac.init(new KeyParameter(key));
    mac.update(padded, 0, padded.length);
    byte[] tag = new byte[16];
    mac.doFinal(tag, 0);
    assertThat(board.call("poly1305", key, text).fields()).containsExactly(tag);
  }

  private static byte[] bytes(BigInteger number) {
    return PlainCurve.P256.bytes(number);
  }
}
