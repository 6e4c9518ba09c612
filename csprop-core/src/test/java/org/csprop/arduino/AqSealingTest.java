package org.csprop.arduino;

import static java.math.BigInteger.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.arduino.AqBoard.Status.BAD_COUNTER;
import static org.csprop.arduino.AqBoard.Status.BAD_POINT;
import static org.csprop.arduino.AqBoard.Status.BAD_TABLE;
import static org.csprop.arduino.AqBoard.Status.MALFORMED;
import static org.csprop.arduino.AqBoard.Status.NOT_AUTHENTIC;
import static org.csprop.arduino.AqBoard.Status.NO_ENTROPY;
import static org.csprop.arduino.AqBoard.Status.NO_KEY;
import static org.csprop.arduino.AqBoard.Status.NO_ROOM;
import static org.csprop.arduino.AqNodes.ALICE;
import static org.csprop.arduino.AqNodes.BOB;
import static org.csprop.arduino.AqNodes.CAROL;
import static org.csprop.arduino.AqNodes.CONTEXT;
import static org.csprop.arduino.AqNodes.DESIGNATED;
import static org.csprop.arduino.AqNodes.GENERAL;
import static org.csprop.arduino.AqNodes.MESSAGE;
import static org.csprop.arduino.AqNodes.ORDER;
import static org.csprop.arduino.AqNodes.RANDOM;
import static org.csprop.arduino.AqNodes.flipped;
import static org.csprop.arduino.AqNodes.pair;
import static org.csprop.arduino.AqNodes.with;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import org.csprop.aq.AqException;
import org.csprop.aq.Ecies;
import org.csprop.aq.Signcryption;
import org.csprop.testkit.ecdsa.PlainCurve;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Signcryption and ECIES between the board and Java. */
class AqSealingTest {
  private static final String SIGNED = "signcryption";
  private static final String ECIES = "ecies";

  /** Given the same fresh bytes, the board seals the very bytes that Java does. */
  @ParameterizedTest
  @EnumSource
  void eachOpensWhatTheOtherSeals(AqBuild build) throws Exception {
    try (AqBoard board = build.start().as(ALICE).with(BOB)) {
      SecureRandom same = board.seed(1);
      byte[] sealed = board.seal(SIGNED, "random", MESSAGE).ok();
      assertThat(sealed).isEqualTo(Signcryption.seal(pair(ALICE, BOB), MESSAGE, same));
      assertThat(openedByJava(SIGNED, sealed)).isEqualTo(MESSAGE);
      same = board.seed(2);
      sealed = board.seal(ECIES, "random", MESSAGE).ok();
      assertThat(sealed).isEqualTo(Ecies.seal(pair(ALICE, BOB), CONTEXT, MESSAGE, same));
      assertThat(openedByJava(ECIES, sealed)).isEqualTo(MESSAGE);

      board.call("table", "designated").ok();
      board.restart(new byte[16]);
      sealed = board.seal(SIGNED, "counter", MESSAGE).ok();
      assertThat(sealed).isEqualTo(Signcryption.seal(DESIGNATED, MESSAGE, firstStart(0)));
      assertThat(openedByJava(SIGNED, sealed)).isEqualTo(MESSAGE);
      sealed = board.seal(ECIES, "counter", MESSAGE).ok();
      assertThat(sealed).isEqualTo(Ecies.seal(DESIGNATED, CONTEXT, MESSAGE, firstStart(1)));
      assertThat(openedByJava(ECIES, sealed)).isEqualTo(MESSAGE);

      for (String scheme : List.of(SIGNED, ECIES)) {
        sealed = sealedByJava(scheme, MESSAGE);
        assertThat(board.open(scheme, sealed).ok()).isEqualTo(MESSAGE);
        board.open(scheme, flipped(sealed, sealed.length - 1)).isRefused(NOT_AUTHENTIC);
      }
      for (byte[] point : AqNodes.badPoints()) {
        board.open(ECIES, with(sealed, 4, point)).isRefused(BAD_POINT);
      }

      // The table's pY is Bob's, so for Carol it is scheme III.
      board.with(CAROL).call("table", "designated").ok();
      assertThat(Ecies.open(CAROL, CONTEXT, board.seal(ECIES, "counter", MESSAGE).ok()))
          .isEqualTo(MESSAGE);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aGeneralTableOrNoKeySealsAsJavaDoes(AqBuild build) throws Exception {
    try (AqBoard board = build.startWithGeneralTable().as(ALICE).with(BOB)) {
      board.damage(AqBoard.Damage.REORDERED, 0).call("table", "general").isRefused(BAD_TABLE);
      board.damage(AqBoard.Damage.NONE, 0).call("table", "general").ok();
      SecureRandom same = board.seed(1);
      assertThat(board.seal(ECIES, "random", MESSAGE).ok())
          .isEqualTo(Ecies.seal(GENERAL, BOB.identity(), CONTEXT, MESSAGE, same));
      same = board.seed(3);
      assertThat(board.seal(SIGNED, "random", MESSAGE).ok())
          .isEqualTo(Signcryption.seal(pair(ALICE, BOB), MESSAGE, same));
      same = board.seed(2);
      assertThat(board.seal("keyless", "random", MESSAGE).ok())
          .isEqualTo(Ecies.seal(BOB.identity(), CONTEXT, MESSAGE, same));
    }
  }

  @Test
  void signcryptionLeavesAnotherReceiversTableAlone() throws Exception {
    try (AqBoard board = AqBuild.HOST.start().as(ALICE).with(CAROL)) {
      board.call("table", "designated").ok();
      SecureRandom same = board.seed(1);
      assertThat(board.seal(SIGNED, "random", MESSAGE).ok())
          .isEqualTo(Signcryption.seal(pair(ALICE, CAROL), MESSAGE, same));
    }
  }

  /**
   * The numbers of a bucket are p, the x and y of pG, and those of pY. Word 40447 ends the last p.
   */
  @ParameterizedTest
  @CsvSource({
    "ecies, general, ZEROED, 0",
    "ecies, general, FLIPPED, 0",
    "ecies, general, ERASED, 1",
    "ecies, designated, ERASED, 2",
    "ecies, designated, ERASED, 3",
    "signcryption, designated, ERASED, 0",
    "signcryption, designated, FLIPPED, 0",
    "signcryption, designated, FLIPPED, 40447",
    "signcryption, designated, SWAPPED, 0",
    "signcryption, designated, SWAPPED, 3",
    "ecies, designated, SWAPPED, 1",
    "signcryption, designated, ERASED, 4"
  })
  void aDrawThatLaterDamageSpoilsIsRefused(
      String scheme, String table, AqBoard.Damage damage, int number) throws Exception {
    try (AqBoard board = AqBuild.HOST.start().as(ALICE).with(BOB)) {
      board.call("table", table).ok();
      board.seed(1);
      board.damage(damage, number).seal(scheme, "random", MESSAGE).isRefused(BAD_TABLE);
    }
  }

  /** With the count lost, a second signcryption from other scalars could give away the key. */
  @ParameterizedTest
  @EnumSource
  void everyKernelNoticesAChangeAfterTheTablesCheck(AqBuild build) throws Exception {
    try (AqBoard board = build.start().as(ALICE).with(BOB)) {
      board.call("table", "designated").ok();
      board.restart(new byte[16]);
      board.damage(AqBoard.Damage.REORDERED, 0);
      board.seal(SIGNED, "counter", MESSAGE).isRefused(BAD_TABLE);
      board.damage(AqBoard.Damage.NONE, 0).seal(SIGNED, "counter", MESSAGE).ok();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {SIGNED, ECIES})
  void messagesOfManyLengthsWorkApartAndInPlace(String scheme) throws Exception {
    try (AqBoard board = AqBuild.HOST.start().as(ALICE).with(BOB)) {
      board.call("table", "designated").ok();
      board.seed(1);
      for (int length : new int[] {0, 1, 15, 16, 17, 63, 64, 65, 128, 255, 256, 3000}) {
        byte[] message = new byte[length];
        RANDOM.nextBytes(message);
        int room = length + AqBoard.overhead(scheme);
        for (String place : List.of("apart", "in-place")) {
          byte[] sealed = board.call("seal", scheme, "random", CONTEXT, room, place, message).ok();
          assertThat(openedByJava(scheme, sealed)).isEqualTo(message);
          byte[] opened =
              board.call("open", scheme, CONTEXT, room, place, sealedByJava(scheme, message)).ok();
          assertThat(Arrays.copyOf(opened, length)).isEqualTo(message);
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {SIGNED, ECIES})
  void everyChangeIsRefused(String scheme) throws Exception {
    byte[] sealed = sealedByJava(scheme, MESSAGE);
    try (AqBoard board = AqBuild.HOST.start().as(ALICE).with(BOB)) {
      for (byte[] changed : AqKeysTest.changes(sealed)) {
        board.open(scheme, changed).isRefused(MALFORMED, BAD_POINT, NOT_AUTHENTIC);
      }
      board.call("open", scheme, CONTEXT, MESSAGE.length - 1, "apart", sealed).isRefused(NO_ROOM);
      board.as(CAROL).with(BOB).open(scheme, sealed).isRefused(NOT_AUTHENTIC);
    }
  }

  @Test
  void aMessageIsTiedToItsSenderAndItsContext() throws Exception {
    byte[] sealed = sealedByJava(SIGNED, MESSAGE);
    try (AqBoard board = AqBuild.HOST.start().as(ALICE).with(BOB)) {
      for (BigInteger number : List.of(ZERO, ORDER)) {
        board.open(SIGNED, with(sealed, 4, PlainCurve.P256.bytes(number))).isRefused(MALFORMED);
        board.open(SIGNED, with(sealed, 36, PlainCurve.P256.bytes(number))).isRefused(MALFORMED);
      }
      BigInteger minusS = ORDER.subtract(new BigInteger(1, sealed, 36, 32));
      board.open(SIGNED, with(sealed, 36, PlainCurve.P256.bytes(minusS))).isRefused(NOT_AUTHENTIC);
      BigInteger toInfinity = ORDER.subtract(AqNodes.secretOf(BOB));
      board
          .open(SIGNED, with(sealed, 4, PlainCurve.P256.bytes(toInfinity)))
          .isRefused(NOT_AUTHENTIC);
      board
          .open(SIGNED, Signcryption.seal(pair(ALICE, BOB), MESSAGE, RANDOM))
          .isRefused(NOT_AUTHENTIC);
      board
          .open(SIGNED, Signcryption.seal(pair(CAROL, ALICE), MESSAGE, RANDOM))
          .isRefused(NOT_AUTHENTIC);
      board
          .open(ECIES, Ecies.seal(ALICE.identity(), new byte[0], MESSAGE, RANDOM))
          .isRefused(NOT_AUTHENTIC);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {SIGNED, ECIES})
  void sealingRefusesWhatWouldBeUnsafe(String scheme) throws Exception {
    try (AqBoard board = AqBuild.HOST.start()) {
      board.restart(new byte[16]);
      board.seal(scheme, "counter", MESSAGE).isRefused(NO_KEY);
      board.seal("keyless", "random", MESSAGE).isRefused(NO_KEY);
      board.open(scheme, sealedByJava(scheme, MESSAGE)).isRefused(NO_KEY);
      board.as(ALICE).with(BOB);
      board.seal("keyless", "counter", MESSAGE).isRefused(NO_KEY);
      board.seal("keyless", "random", MESSAGE).isRefused(NO_ENTROPY);
      board.seal(scheme, "random", MESSAGE).isRefused(NO_ENTROPY);
      for (int room : new int[] {0, MESSAGE.length + AqBoard.overhead(scheme) - 1}) {
        board.call("seal", scheme, "counter", CONTEXT, room, "apart", MESSAGE).isRefused(NO_ROOM);
      }
      board.restart(Arrays.copyOf(MESSAGE, 16));
      board.seal(scheme, "counter", MESSAGE).isRefused(BAD_COUNTER);
    }
  }

  /** Returns the fresh bytes of a new counter, after it has been used so often. */
  private static SecureRandom firstStart(int uses) {
    return AqNodes.giving(Arrays.copyOf(new byte[] {0, 0, 0, 1, 0, 0, 0, (byte) uses}, 32));
  }

  private static byte[] sealedByJava(String scheme, byte[] message) throws AqException {
    return scheme.equals(SIGNED)
        ? Signcryption.seal(pair(BOB, ALICE), message, RANDOM)
        : Ecies.seal(ALICE.identity(), CONTEXT, message, RANDOM);
  }

  private static byte[] openedByJava(String scheme, byte[] sealed) throws AqException {
    return scheme.equals(SIGNED)
        ? Signcryption.open(pair(BOB, ALICE), sealed)
        : Ecies.open(BOB, CONTEXT, sealed);
  }
}
