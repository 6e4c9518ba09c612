package org.csprop.arduino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.arduino.AqBoard.Status.BAD_POINT;
import static org.csprop.arduino.AqBoard.Status.BAD_TABLE;
import static org.csprop.arduino.AqBoard.Status.MALFORMED;
import static org.csprop.arduino.AqBoard.Status.NOT_AUTHENTIC;
import static org.csprop.arduino.AqBoard.Status.NOT_STARTED;
import static org.csprop.arduino.AqBoard.Status.NO_ENTROPY;
import static org.csprop.arduino.AqBoard.Status.NO_KEY;
import static org.csprop.arduino.AqBoard.Status.NO_ROOM;
import static org.csprop.arduino.AqBoard.Status.OWN_PEER;
import static org.csprop.arduino.AqNodes.ALICE;
import static org.csprop.arduino.AqNodes.BOB;
import static org.csprop.arduino.AqNodes.CAROL;
import static org.csprop.arduino.AqNodes.GENERAL;
import static org.csprop.arduino.AqNodes.ORDER;
import static org.csprop.arduino.AqNodes.RANDOM;
import static org.csprop.arduino.AqNodes.join;
import static org.csprop.arduino.AqNodes.pair;
import static org.csprop.arduino.AqNodes.secretOf;
import static org.csprop.arduino.AqNodes.with;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.generators.HKDFBytesGenerator;
import org.bouncycastle.crypto.params.HKDFParameters;
import org.bouncycastle.math.ec.ECPoint;
import org.csprop.aq.AqException;
import org.csprop.aq.KeyExchange;
import org.csprop.aq.NodeKey;
import org.csprop.rsa.Hash;
import org.csprop.testkit.ecdsa.PlainCurve;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Both exchanges between the board and Java. */
class AqExchangeTest {
  /** Each scheme has each role, and runs with a table and without. */
  @ParameterizedTest
  @EnumSource
  void bothLanguagesAgree(AqBuild build) throws Exception {
    try (AqBoard board = build.start().as(ALICE).with(BOB)) {
      initiates(board, KeyExchange.EPHEMERAL_AQ);
      responds(board, KeyExchange.ECHMQV);
      board.call("table", "designated").ok();
      initiates(board, KeyExchange.ECHMQV);
      responds(board, KeyExchange.EPHEMERAL_AQ);

      byte[] hello = board.call("initiate", KeyExchange.EPHEMERAL_AQ, 37).ok();
      byte[] reply = KeyExchange.EPHEMERAL_AQ.respond(pair(BOB, ALICE), hello, RANDOM).reply();
      board.call("confirm", 32, 20, AqNodes.flipped(reply, 52)).isRefused(NOT_AUTHENTIC);
      byte[] offCurve = with(hello, 4, AqNodes.badPoints().get(2));
      board.call("respond", KeyExchange.EPHEMERAL_AQ, 53, offCurve).isRefused(BAD_POINT);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theNoncesAreJavas(KeyExchange scheme) throws Exception {
    byte[] hello = scheme.initiate(pair(BOB, ALICE), RANDOM).hello();
    try (AqBoard board = AqBuild.HOST.start().as(ALICE).with(BOB)) {
      SecureRandom same = board.seed(1);
      assertThat(board.call("initiate", scheme, 37).ok())
          .isEqualTo(scheme.initiate(pair(ALICE, BOB), same).hello());
      board.seed(1);
      assertThat(board.call("respond", scheme, 53, hello).ok())
          .isEqualTo(scheme.respond(pair(ALICE, BOB), hello, same).reply());
      board.call("table", "general").ok();
      board.seed(1);
      assertThat(board.call("initiate", scheme, 37).ok())
          .isEqualTo(scheme.initiate(pair(ALICE, BOB), GENERAL, same).hello());
      board.seed(1);
      assertThat(board.call("respond", scheme, 53, hello).ok())
          .isEqualTo(scheme.respond(pair(ALICE, BOB), GENERAL, hello, same).reply());
    }
  }

  @ParameterizedTest
  @EnumSource
  void everyChangeIsRefusedAndEndsTheExchange(KeyExchange scheme) throws Exception {
    try (AqBoard board = AqBuild.HOST.start().as(ALICE).with(BOB)) {
      board.call("table", "general").ok();
      byte[] hello = start(board, scheme);
      byte[] reply = scheme.respond(pair(BOB, ALICE), hello, RANDOM).reply();
      for (byte[] changed : AqKeysTest.changes(reply)) {
        start(board, scheme);
        board.call("confirm", 32, 20, changed).isRefused(MALFORMED, BAD_POINT, NOT_AUTHENTIC);
        board.call("confirm", 32, 20, reply).isRefused(NOT_STARTED);
      }
      for (byte[] point : AqNodes.badPoints()) {
        start(board, scheme);
        board.call("confirm", 32, 20, with(reply, 4, point)).isRefused(BAD_POINT);
        board.call("respond", scheme, 53, with(hello, 4, point)).isRefused(BAD_POINT);
      }
      start(board, scheme);
      byte[] carols = scheme.respond(pair(CAROL, ALICE), hello, RANDOM).reply();
      board.call("confirm", 32, 20, carols).isRefused(NOT_AUTHENTIC);

      KeyExchange.Initiator bob = scheme.initiate(pair(BOB, ALICE), RANDOM);
      byte[] confirmation = bob.finish(answer(board, scheme, bob.hello())).confirmation();
      for (byte[] changed : AqKeysTest.changes(confirmation)) {
        answer(board, scheme, bob.hello());
        board.call("accept", 32, changed).isRefused(MALFORMED, NOT_AUTHENTIC);
        board.call("accept", 32, confirmation).isRefused(NOT_STARTED);
      }
      KeyExchange other = KeyExchange.values()[1 - scheme.ordinal()];
      board.call("respond", other, 53, hello).isRefused(MALFORMED);
      board.call("respond", scheme, 53, join(hello, new byte[1])).isRefused(MALFORMED);
      board
          .call("accept", 32, with(new byte[20], 0, new byte[] {-87, 1, 12, 1}))
          .isRefused(NOT_STARTED);
    }
  }

  /** The reply is the point that makes x·Y + p·P infinity. */
  @Test
  void aSharedPointAtInfinityIsRefused() throws Exception {
    try (AqBoard board = AqBuild.HOST.start().as(ALICE).with(BOB)) {
      SecureRandom same = board.seed(1);
      byte[] hello = board.call("initiate", KeyExchange.EPHEMERAL_AQ, 37).ok();
      BigInteger factor =
          secretOf(ALICE).multiply(secretOf(BOB)).multiply(nonceOf(hello, same).modInverse(ORDER));
      byte[] point = AqNodes.G.multiply(factor.negate().mod(ORDER)).getEncoded(true);
      byte[] reply = KeyExchange.EPHEMERAL_AQ.respond(pair(BOB, ALICE), hello, RANDOM).reply();
      board.call("confirm", 32, 20, with(reply, 4, point)).isRefused(BAD_POINT);
    }
  }

  /** The hash in e keeps a peer from making P + e·Y infinity, so the test plants such a Y. */
  @Test
  void echmqvRefusesAPeersSumAtInfinity() throws Exception {
    byte[] hello = KeyExchange.ECHMQV.initiate(pair(BOB, ALICE), RANDOM).hello();
    ECPoint theirs = AqNodes.G.getCurve().decodePoint(Arrays.copyOfRange(hello, 4, 37));
    ECPoint key = theirs.multiply(coefficient(hello, ALICE).modInverse(ORDER)).negate().normalize();
    try (AqBoard board = AqBuild.HOST.start().as(ALICE).with(BOB)) {
      board.call("plant", "point", key.getXCoord().getEncoded(), key.getYCoord().getEncoded()).ok();
      board.seed(1);
      board.call("respond", KeyExchange.ECHMQV, 53, hello).isRefused(BAD_POINT);
    }
  }

  /** Likewise, it plants the x that makes p + e·x zero. */
  @Test
  void echmqvRefusesItsOwnFactorOfZero() throws Exception {
    try (AqBoard board = AqBuild.HOST.start().as(ALICE).with(BOB)) {
      SecureRandom same = board.seed(1);
      byte[] hello = board.call("initiate", KeyExchange.ECHMQV, 37).ok();
      BigInteger secret = nonceOf(hello, same).multiply(coefficient(hello, BOB).modInverse(ORDER));
      board.call("plant", "secret", PlainCurve.P256.bytes(secret.negate().mod(ORDER))).ok();
      byte[] reply = KeyExchange.ECHMQV.respond(pair(BOB, ALICE), hello, RANDOM).reply();
      board.call("confirm", 32, 20, reply).isRefused(BAD_POINT);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anExchangeRefusesToRunUnsafely(KeyExchange scheme) throws Exception {
    byte[] hello = scheme.initiate(pair(BOB, ALICE), RANDOM).hello();
    try (AqBoard board = AqBuild.HOST.start()) {
      assertBothRefuse(board, scheme, hello, NO_KEY);
      assertBothRefuse(board.as(ALICE).with(BOB), scheme, hello, NO_ENTROPY);
      board.call("seed", new byte[64]).isRefused(NO_ENTROPY);
      assertBothRefuse(board, scheme, hello, NO_ENTROPY);
      board.seed(1);
      board.call("initiate", scheme, 36).isRefused(NO_ROOM);
      board.call("respond", scheme, 52, hello).isRefused(NO_ROOM);
      for (List<Integer> rooms : List.of(List.of(31, 20), List.of(32, 19))) {
        byte[] reply = scheme.respond(pair(BOB, ALICE), start(board, scheme), RANDOM).reply();
        board.call("confirm", rooms, reply).isRefused(NO_ROOM);
      }
      answer(board, scheme, hello);
      board.call("accept", 31, new byte[20]).isRefused(NO_ROOM);
      board.call("table", "designated").ok();
      board.damage(AqBoard.Damage.ERASED, 1);
      assertBothRefuse(board, scheme, hello, BAD_TABLE);
      assertBothRefuse(board.with(ALICE), scheme, hello, OWN_PEER);
    }
  }

  /** Returns the p of Alice's hello to Bob, from her fresh bytes. */
  private static BigInteger nonceOf(byte[] hello, SecureRandom fresh) {
    byte[] block = new byte[32];
    fresh.nextBytes(block);
    byte[] info =
        join(AqNodes.label("nonce hello"), AqNodes.digestOf(BOB), new byte[] {hello[2], 0, 0});
    HKDFBytesGenerator hkdf = new HKDFBytesGenerator(new SHA256Digest());
    hkdf.init(new HKDFParameters(join(block, PlainCurve.P256.bytes(secretOf(ALICE))), null, info));
    hkdf.generateBytes(block, 0, 32);
    return new BigInteger(1, block);
  }

  /** Returns ECHMQV's e for a hello's point. */
  private static BigInteger coefficient(byte[] hello, NodeKey to) {
    byte[] input =
        join(AqNodes.label("mqv"), Arrays.copyOfRange(hello, 4, 37), AqNodes.digestOf(to));
    return new BigInteger(1, Hash.SHA256.digest(input), 0, 16);
  }

  private static void assertBothRefuse(
      AqBoard board, KeyExchange scheme, byte[] hello, AqBoard.Status cause) {
    board.call("initiate", scheme, 37).isRefused(cause);
    board.call("confirm", 32, 20, new byte[53]).isRefused(NOT_STARTED);
    board.call("respond", scheme, 53, hello).isRefused(cause);
    board.call("accept", 32, new byte[20]).isRefused(NOT_STARTED);
  }

  private static void initiates(AqBoard board, KeyExchange scheme) throws AqException {
    KeyExchange.Responder bob = scheme.respond(pair(BOB, ALICE), start(board, scheme), RANDOM);
    AqBoard.Answer done = board.call("confirm", 32, 20, bob.reply());
    assertThat(done.ok()).isEqualTo(bob.finish(done.fields().get(2)));
    board.call("confirm", 32, 20, bob.reply()).isRefused(NOT_STARTED);
  }

  private static void responds(AqBoard board, KeyExchange scheme) throws AqException {
    KeyExchange.Initiator bob = scheme.initiate(pair(BOB, ALICE), RANDOM);
    KeyExchange.Confirmed done = bob.finish(answer(board, scheme, bob.hello()));
    assertThat(board.call("accept", 32, done.confirmation()).ok()).isEqualTo(done.key());
    board.call("accept", 32, done.confirmation()).isRefused(NOT_STARTED);
  }

  /** These two give the same message each time. */
  private static byte[] start(AqBoard board, KeyExchange scheme) {
    board.seed(1);
    return board.call("initiate", scheme, 37).ok();
  }

  private static byte[] answer(AqBoard board, KeyExchange scheme, byte[] hello) {
    board.seed(2);
    return board.call("respond", scheme, 53, hello).ok();
  }
}
