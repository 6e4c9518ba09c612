package org.csprop.arduino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.arduino.AqNodes.ALICE;
import static org.csprop.arduino.AqNodes.BOB;
import static org.csprop.arduino.AqNodes.CAROL;
import static org.csprop.arduino.AqNodes.CONTEXT;
import static org.csprop.arduino.AqNodes.RANDOM;
import static org.csprop.arduino.AqNodes.pair;

import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.csprop.aq.AqException;
import org.csprop.aq.Ecies;
import org.csprop.aq.KeyExchange;
import org.csprop.aq.NodeKey;
import org.csprop.aq.Signcryption;
import org.csprop.testkit.Driver;
import org.csprop.testkit.Native;
import org.csprop.testkit.Needs;
import org.csprop.testkit.ecdsa.PlainCurve;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Nothing branches on a secret, or leaves one behind. Emulated cycles are exact, and not timed. */
class AqSecrecyTest {
  private static final int CYCLES_IN_50_MS = 48_000 * 50;

  /** Makes a call that must succeed. */
  private interface Caller {
    AqBoard.Answer call(Object... fields);
  }

  /** Valgrind follows every secret bit through the machine code, so this holds for all secrets. */
  @Test
  void onTheHostNoBranchOrAddressDependsOnASecret(@TempDir Path dir) throws Exception {
    AqNodes.writeDriversHeaders();
    Path log = dir.resolve("log");
    Path program = Native.build("secrecy/aq_driver");
    Driver driver = new Driver(Needs.program("valgrind"), "-q", "--log-file=" + log, program);
    try (AqBoard board = new AqBoard(driver)) {
      everyCall(board, board::call, ALICE, 1);
      assertThat(Files.readString(log)).isEmpty();

      board.call("leak", new byte[1]);
      assertThat(Files.readString(log)).contains("depends on uninitialised value");
    }
  }

  /** On the AVR the counts include a hash of every address that was run, or read in a table. */
  @ParameterizedTest
  @EnumSource(names = {"THUMB", "AVR"})
  void otherSecretsTakeTheSameCyclesAndLeaveTheSameStack(AqBuild build) throws Exception {
    List<List<Object>> records = new ArrayList<>();
    try (AqBoard board = build.start("--cycles")) {
      for (NodeKey own : List.of(ALICE, CAROL)) {
        List<Object> record = new ArrayList<>();
        Caller counted =
            fields -> {
              AqBoard.Answer answer = board.call("inspect", Arrays.asList(fields));
              // The last field but the counts is a hash of the stack that the call has left.
              byte[] left = answer.fields().get(answer.fields().size() - 4);
              // Random::seed is the one call here that does not promise to wipe it.
              Object stack = fields[0].equals("seed") ? "" : new BigInteger(left);
              record.add(List.of(fields[0], answer.counts(), stack));
              if (build == AqBuild.THUMB) {
                assertThat(answer.counts().get(2).intValue()).isLessThan(CYCLES_IN_50_MS);
              }
              return answer;
            };
        everyCall(board, counted, own, records.size());
        records.add(record);
      }
    }
    assertThat(records.get(0)).hasSizeGreaterThan(10).containsExactlyElementsOf(records.get(1));
  }

  @ParameterizedTest
  @EnumSource(names = {"THUMB", "AVR"})
  void soDoesTheArithmeticOnItsRarestValues(AqBuild build) throws Exception {
    Numbers numbers = new Numbers(new Random(1));
    PlainCurve curve = PlainCurve.P256;
    Set<List<BigInteger>> counts = new HashSet<>();
    try (AqBoard board = build.start("--cycles")) {
      for (int i = 0; i < 300; i++) {
        byte[] a = curve.bytes(i < 2 ? BigInteger.valueOf(i) : numbers.below(curve.n));
        counts.add(board.call("field", a, curve.bytes(numbers.below(curve.p))).counts());
        if (i < 8) {
          counts.add(board.call("modular", a, a, curve.bytes(numbers.below(curve.n))).counts());
        }
      }
    }
    assertThat(counts).hasSize(2);
  }

  /** Makes each call that has a secret, with a key, fresh bytes and a message of its own. */
  private static void everyCall(AqBoard board, Caller caller, NodeKey own, int seed)
      throws AqException {
    byte[] message = Arrays.copyOf(Build.entropy(seed), 20);
    byte[] authority = AqNodes.AUTHORITY.publicKey().toBytes();
    caller.call("receive", own.toBytes(), authority, AqBoard.text(own.identity().name())).ok();
    board.with(BOB);
    caller.call("seed", Build.entropy(seed)).ok();
    caller.call("fixed", 32).ok();
    caller.call("seal", "signcryption", "random", CONTEXT, 88, "apart", message).ok();
    byte[] signed = Signcryption.seal(pair(BOB, own), message, RANDOM);
    caller.call("open", "signcryption", CONTEXT, 20, "apart", signed).ok();
    byte[] anonymous = Ecies.seal(own.identity(), CONTEXT, message, RANDOM);
    caller.call("open", "ecies", CONTEXT, 20, "apart", anonymous).ok();

    KeyExchange scheme = KeyExchange.EPHEMERAL_AQ;
    byte[] hello = caller.call("initiate", scheme, 37).ok();
    caller.call("confirm", 32, 20, scheme.respond(pair(BOB, own), hello, RANDOM).reply()).ok();

    caller.call("table", "designated", AqNodes.digestOf(own)).ok();
    caller.call("seal", "signcryption", "random", CONTEXT, 88, "apart", message).ok();
    caller.call("seal", "ecies", "random", CONTEXT, 73, "apart", message).ok();
    KeyExchange.Initiator bob = KeyExchange.ECHMQV.initiate(pair(BOB, own), RANDOM);
    byte[] reply = caller.call("respond", KeyExchange.ECHMQV, 53, bob.hello()).ok();
    caller.call("accept", 32, bob.finish(reply).confirmation()).ok();
  }
}
