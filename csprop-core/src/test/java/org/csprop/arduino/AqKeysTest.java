package org.csprop.arduino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.arduino.AqBoard.Status.BAD_KEY;
import static org.csprop.arduino.AqBoard.Status.BAD_POINT;
import static org.csprop.arduino.AqBoard.Status.BAD_TABLE;
import static org.csprop.arduino.AqBoard.Status.MALFORMED;
import static org.csprop.arduino.AqBoard.Status.NO_KEY;
import static org.csprop.arduino.AqBoard.Status.NO_ROOM;
import static org.csprop.arduino.AqBoard.Status.OTHER_AUTHORITY;
import static org.csprop.arduino.AqBoard.Status.OTHER_NAME;
import static org.csprop.arduino.AqNodes.ALICE;
import static org.csprop.arduino.AqNodes.AUTHORITY;
import static org.csprop.arduino.AqNodes.BOB;
import static org.csprop.arduino.AqNodes.CAROL;
import static org.csprop.arduino.AqNodes.FALSE_BOB;
import static org.csprop.arduino.AqNodes.OTHER;
import static org.csprop.arduino.AqNodes.RANDOM;
import static org.csprop.arduino.AqNodes.flipped;
import static org.csprop.arduino.AqNodes.join;
import static org.csprop.arduino.AqNodes.with;

import java.io.IOException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.csprop.aq.NodeKey;
import org.csprop.aq.Signcryption;
import org.csprop.arduino.AqBoard.Damage;
import org.csprop.rsa.Hash;
import org.csprop.testkit.ecdsa.PlainCurve;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The board's check of its key, its peer and its table. */
class AqKeysTest {
  @ParameterizedTest
  @EnumSource
  void aHeadersNodeHasJavasFixedKey(AqBuild build) throws Exception {
    try (AqBoard board = build.start()) {
      board.call("fixed", 32).isRefused(NO_KEY);
      board.call("begin").ok();
      board.call("fixed", 31).isRefused(NO_ROOM);
      assertThat(board.call("fixed", 32).ok()).isEqualTo(AqNodes.pair(BOB, ALICE).fixedKey());
    }
  }

  @ParameterizedTest
  @EnumSource
  void anotherAuthoritysKeysAreRefused(AqBuild build) throws IOException {
    try (AqBoard board = build.start()) {
      board.receive(FALSE_BOB.toBytes(), "bob").isRefused(OTHER_AUTHORITY);
      byte[] trusted = Arrays.copyOfRange(AUTHORITY.publicKey().toBytes(), 4, 37);
      board.receive(with(FALSE_BOB.toBytes(), 36, trusted), "bob").isRefused(BAD_KEY);
      byte[] identity = FALSE_BOB.identity().toBytes();
      board.derive(identity, "bob").isRefused(OTHER_AUTHORITY);
      board.call("derive", identity, OTHER.publicKey().toBytes(), AqBoard.text("bob")).ok();
      board.call("pair").isRefused(NO_KEY);
      board.as(ALICE).call("pair").isRefused(OTHER_AUTHORITY);
      board.call("fixed", 32).isRefused(NO_KEY);
    }
  }

  @ParameterizedTest
  @EnumSource
  void pointsOffTheCurveAreRefused(AqBuild build) throws IOException {
    byte[] authority = AUTHORITY.publicKey().toBytes();
    try (AqBoard board = build.start()) {
      for (byte[] point : AqNodes.badPoints()) {
        board.receive(with(BOB.toBytes(), 73, point), "bob").isRefused(BAD_POINT);
        board
            .derive(checked(with(BOB.identity().toBytes(), 8, point), authority), "bob")
            .isRefused(BAD_POINT);
      }
      byte[] bad = with(authority, 4, AqNodes.badPoints().get(2));
      board
          .call("derive", checked(BOB.identity().toBytes(), bad), bad, AqBoard.text("bob"))
          .isRefused(BAD_POINT);
    }
  }

  @Test
  void everyChangeToAKeyOrAnIdentityIsRefusedAndLeavesNone() throws IOException {
    byte[] key = ALICE.toBytes();
    byte[] identity = BOB.identity().toBytes();
    byte[] authority = AUTHORITY.publicKey().toBytes();
    try (AqBoard board = AqBuild.HOST.start()) {
      board.as(ALICE).with(BOB);
      for (byte[] changed : changes(key)) {
        board.receive(changed, "alice").isRefused();
      }
      for (byte[] changed : changes(authority)) {
        board.call("receive", key, changed, AqBoard.text("alice")).isRefused();
      }
      for (byte[] secret : List.of(new byte[32], PlainCurve.P256.bytes(AqNodes.ORDER))) {
        board.receive(with(key, 4, secret), "alice").isRefused(MALFORMED);
      }
      board.call("pair").isRefused(NO_KEY);
      board.as(ALICE);
      for (byte[] changed : changes(identity)) {
        board.derive(changed, "bob").isRefused();
      }
      board.call("pair").isRefused(NO_KEY);
    }
  }

  @Test
  void aNameMustBeTheOneAskedFor() throws Exception {
    NodeKey longest = AUTHORITY.issue("\u00e9".repeat(127) + "x", RANDOM);
    try (AqBoard board = AqBuild.HOST.start()) {
      for (String name : List.of("", "bo", "bobb", "Bob")) {
        board.receive(BOB.toBytes(), name).isRefused(OTHER_NAME);
        board.derive(BOB.identity().toBytes(), name).isRefused(OTHER_NAME);
      }
      assertThat(board.as(longest).with(BOB).call("fixed", 32).ok())
          .isEqualTo(AqNodes.pair(BOB, longest).fixedKey());
      assertThat(board.as(BOB).with(longest).call("fixed", 32).ok())
          .isEqualTo(AqNodes.pair(BOB, longest).fixedKey());
      assertThat(board.with(CAROL).call("fixed", 32).ok())
          .isEqualTo(AqNodes.pair(BOB, CAROL).fixedKey());
    }
  }

  @Test
  void aTableServesOnlyTheKeyThatBuiltIt() throws IOException {
    try (AqBoard board = AqBuild.HOST.start()) {
      board.call("table", "general").isRefused(NO_KEY);
      board.as(CAROL).with(BOB).call("table", "designated").isRefused(BAD_TABLE);
      board.call("table", "general").isRefused(BAD_TABLE);
    }
  }

  /** With a counter that was lost, one wrong bit of p would give away the key. */
  @ParameterizedTest
  @CsvSource({"general, 3", "designated, 5"})
  void aTableThatIsDamagedAnywhereIsRefused(String table, int numbers) throws IOException {
    int words = 1024 * 8 * numbers;
    try (AqBoard board = AqBuild.HOST.start().as(ALICE).with(BOB)) {
      for (int word = 0; word < words; word += 127) {
        board.damage(Damage.FLIPPED, word).call("table", table).isRefused(BAD_TABLE);
      }
      board.damage(Damage.FLIPPED, words - 1).call("table", table).isRefused(BAD_TABLE);
      for (int number = 0; number < numbers; number++) {
        board.damage(Damage.ERASED, number).call("table", table).isRefused(BAD_TABLE);
        board.damage(Damage.ZEROED, number).call("table", table).isRefused(BAD_TABLE);
      }
      for (int point = 1; point < numbers; point += 2) {
        board.damage(Damage.SWAPPED, point).call("table", table).isRefused(BAD_TABLE);
      }
      board.damage(Damage.NONE, 0).call("table", table).ok();
    }
  }

  @Test
  void aTableOutOfOrderIsRefusedAndNotUsed() throws Exception {
    try (AqBoard board = AqBuild.HOST.start().as(ALICE).with(BOB)) {
      board.call("table", "designated").ok();
      board.damage(Damage.REORDERED, 0).call("table", "designated").isRefused(BAD_TABLE);
      SecureRandom same = board.seed(1);
      assertThat(board.seal("signcryption", "random", AqNodes.MESSAGE).ok())
          .isEqualTo(Signcryption.seal(AqNodes.pair(ALICE, BOB), AqNodes.MESSAGE, same));
    }
  }

  @Test
  void everyStatusHasItsOwnMessage() throws IOException {
    try (AqBoard board = AqBuild.HOST.start()) {
      assertThat(Stream.of(AqBoard.Status.values()))
          .map(status -> board.driver().status("message", status.ordinal()))
          .doesNotHaveDuplicates()
          .doesNotContain("unknown status");
    }
  }

  /** Each byte flipped, each shorter length, and one byte more. */
  static List<byte[]> changes(byte[] good) {
    return Stream.concat(
            Stream.iterate(0, i -> i < good.length, i -> i + 1)
                .flatMap(i -> Stream.of(flipped(good, i), Arrays.copyOf(good, i))),
            Stream.of(join(good, new byte[1])))
        .toList();
  }

  /** Gives an identity the check bytes that anyone can work out. */
  private static byte[] checked(byte[] identity, byte[] authority) {
    int end = identity.length - 4;
    byte[] digest =
        Hash.SHA256.digest(
            join(
                AqNodes.label("identity"),
                Arrays.copyOfRange(authority, 4, 37),
                Arrays.copyOfRange(identity, 4, end)));
    return with(identity, end, Arrays.copyOf(digest, 4));
  }
}
