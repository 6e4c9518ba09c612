package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bouncycastle.util.Arrays;
import org.csprop.dnssec.fixture.Board;
import org.csprop.dnssec.fixture.Cases;
import org.csprop.dnssec.fixture.Devices;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.ZoneSigner;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Records;
import org.csprop.dnssec.wire.Transport;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Driver;
import org.csprop.testkit.Listener;
import org.csprop.testkit.Native;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DSRecord;
import org.xbill.DNS.Message;
import org.xbill.DNS.RRSIGRecord;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/**
 * What is particular to the Arduino library's validator. The lying gateways of the other tests meet
 * it through {@link Devices#allChecks} and {@link Devices#onBoth}.
 */
class BoardTest {
  private static final String WWW = "www.example.org A";

  private final Hierarchy zones = Hierarchy.get();

  @ParameterizedTest
  @CsvSource({
    "true, www.example.org A, 6, 0",
    "true, www.example.com A, 6, 0",
    "false, www.example.com A, 6, 0",
    "true, www.p256.com A, 6, 0",
    "true, www.p384.org A, 6, 0",
    "true, www.ed25519.org A, 4, 2",
    "false, www.example.org A, 2, 4"
  })
  void signaturesAreCountedByTheirCheck(
      boolean hasEntropy, String question, int byProof, int inFull) throws Exception {
    try (Board board = new Board(zones.gateway())) {
      board.hasEntropy = hasEntropy;
      board.memory = 8 * 1024;
      board.options = "";
      Board.Result result = board.start().lookUp(question);
      assertThat(result.answers()).containsExactly("c0000201", "c0000202");
      assertThat(List.of(result.byProof(), result.inFull())).containsExactly(byProof, inFull);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "no-proofs, www.p256.com A, secure, 6",
    "no-proofs, www.p384.org A, secure, 6",
    "no-proofs bearssl, www.p256.com A, secure, 6",
    "no-proofs bearssl, www.p384.org A, secure, 6",
    "no-proofs refusing, www.p256.com A, bogus, 0",
    "refusing, www.p256.com A, secure, 0",
    "refusing, www.ed25519.org A, bogus, 0"
  })
  void aSketchsVerifierGetsTheSignaturesWithNoProof(
      String options, String question, String verdict, int inFull) throws Exception {
    List<Message> replies = new ArrayList<>();
    try (Board board = new Board(zones.tampering(replies::add))) {
      board.options = options;
      Board.Result result = board.start().lookUp(question);
      assertThat(result.message()).startsWith(verdict);
      assertThat(result.inFull()).isEqualTo(inFull);
      assertThat(ProofOption.entries(replies.get(0)).isEmpty())
          .isEqualTo(options.contains("no-proofs"));
    }
  }

  @Test
  void aFalseEcdsaProofFallsBackEvenWhereProofsAreRequired() throws Exception {
    Transport spoiling =
        query -> {
          byte[] wire = zones.gateway().exchange(query);
          // The reply ends with the proof of the last ECDSA signature.
          wire[wire.length - 1] ^= 1;
          return wire;
        };
    try (Board board = new Board(spoiling)) {
      board.options = "require-proofs";
      Board.Result result = board.start().lookUp("www.p256.com A");
      assertThat(result.message()).isEqualTo("secure");
      assertThat(List.of(result.byProof(), result.inFull())).containsExactly(5, 1);
    }
  }

  @Test
  void anEcdsaKeyInTheFormOfX509IsNoKey() throws Exception {
    ZoneSigner proper = ZoneSigner.generate(Dns.name("a.evil.com"), 257, 13, 256);
    byte[] point = Arrays.prepend(proper.key().getKey(), (byte) 4);
    var key = new DNSKEYRecord(proper.key().getName(), 1, 300, 257, 3, 13, point);
    ZoneSigner zone = new ZoneSigner(key, proper.secret());
    List<Record> ds = zones.zoneSigner("evil.com.").signed(List.of(zone.ds(2)));
    Transport gateway =
        zones.lying(
            Lies.reply("a.evil.com DS", 0, ds, List.of())
                .andThen(Lies.reply("a.evil.com DNSKEY", 0, zone.signed(List.of(key)), List.of())));
    try (Board board = new Board(gateway).start()) {
      assertThat(board.lookUp("a.evil.com DNSKEY").message()).startsWith("bogus");
    }
  }

  @Test
  void anEd448KeyWithNoVerifierIsAnErrorAndNeverInsecure() throws Exception {
    var key = new DNSKEYRecord(Dns.name("a.evil.com"), 1, 300, 257, 3, 16, new byte[57]);
    Record ds = new DSRecord(key.getName(), 1, 300, 2, key);
    Instant now = Instant.now();
    Record rrsig =
        new RRSIGRecord(
            key.getName(),
            1,
            300,
            Type.DNSKEY,
            16,
            300,
            now.plusSeconds(999),
            now.minusSeconds(999),
            key.getFootprint(),
            key.getName(),
            new byte[114]);
    List<Record> signedDs = zones.zoneSigner("evil.com.").signed(List.of(ds));
    Transport gateway =
        zones.lying(
            Lies.reply("a.evil.com DS", 0, signedDs, List.of())
                .andThen(Lies.reply("a.evil.com DNSKEY", 0, List.of(key, rrsig), List.of())));
    try (Board board = new Board(gateway)) {
      board.options = "";
      assertThat(board.start().lookUp("a.evil.com DNSKEY").message())
          .startsWith("error: no verifier");
    }
  }

  @Test
  void aRaisedTtlIsClamped() throws Exception {
    Transport liar =
        zones.lying(
            reply ->
                Dns.edit(
                    reply, r -> r.getType() == Type.OPT ? r : Records.withTtl(r, 1_000_000_000)));
    try (Board board = new Board(liar).start()) {
      assertThat(board.lookUp(WWW).ttl()).isEqualTo(3600);
    }
  }

  @Test
  void whatItCannotJudgeIsADistinctError() throws Exception {
    try (Board board = new Board(zones.gateway())) {
      board.options = "";
      board.start();
      assertThat(board.lookUp("loop.example.org A").message()).startsWith("error");
      for (String bad :
          List.of(
              "a..b A",
              ".a A",
              "a".repeat(64) + " A",
              "a.".repeat(128) + " A",
              "a ANY",
              "a RRSIG")) {
        assertThat(board.lookUp(bad).message()).as(bad).contains("not a name and type");
      }
      assertThat(board.lookUp("a.".repeat(125) + "org A").message()).isEqualTo("secure");

      assertThat(board.floor).isBetween(Instant.parse("2026-01-01T00:00:00Z"), Instant.now());
      board.now = board.floor.minusSeconds(1);
      assertThat(board.lookUp(WWW).message()).contains("clock is below its floor");
      board.now = Instant.now().plus(Duration.ofDays(99));
      assertThat(board.lookUp(WWW).message()).startsWith("bogus: a signature is out of date");
    }
  }

  @Test
  void aWrongAnchorIsBogus() throws Exception {
    for (byte[] anchor :
        List.of(new byte[0], new byte[3], Records.rdata(Dns.record(zones.ds("org."))))) {
      try (Board board = new Board(zones.gateway())) {
        board.anchor = anchor;
        assertThat(board.start().lookUp("www.unsigned.org A").message())
            .startsWith("bogus: no chain");
      }
    }
  }

  @Test
  void anyAmountOfMemoryGivesTheTruthOrSaysThatItDoesNotFit() throws Exception {
    Set<String> seen = new TreeSet<>();
    try (Board board = new Board(zones.gateway())) {
      board.hasEntropy = false;
      for (board.memory = 1; board.memory < 10_000; board.memory += 97) {
        seen.add(board.start().lookUp("a.wild.example.org A").message());
      }
    }
    assertThat(seen).containsExactly("error: the reply does not fit in memory", "secure");
  }

  @Test
  void aGatewayThatIsDownSlowOrOrdinaryIsNamed() throws Exception {
    try (Listener silent = new Listener(socket -> socket.getInputStream().readAllBytes())) {
      Map<Integer, String> causes =
          Map.of(
              Daemon.freePort(),
              "no whole reply",
              silent.port(),
              "no whole reply",
              zones.unbound.port(),
              "no CHAIN");
      for (var cause : causes.entrySet()) {
        try (Board board = new Board(cause.getKey())) {
          board.timeoutMillis = cause.getKey() == silent.port() ? 200 : 60_000;
          assertThat(board.start().lookUp(WWW).message())
              .startsWith("error")
              .contains(cause.getValue());
        }
      }
    }
    try (Board board = new Board(zones.tampering(reply -> reply.getHeader().setRcode(5))).start()) {
      assertThat(board.lookUp(WWW).message()).contains("refused or failed");
    }
  }

  @Test
  void aLoopOfPointersOrTooManyRecordsIsRefused() throws Exception {
    Transport loop =
        query -> {
          byte[] wire = zones.gateway().exchange(query);
          int owner = 12 + Dns.name("www.example.org").length() + 4;
          return ByteBuffer.wrap(wire).putShort(owner, (short) (0xc000 | owner)).array();
        };
    Consumer<Message> flood =
        reply ->
            IntStream.range(0, 130)
                .forEach(
                    i -> reply.addRecord(Dns.record("x. 1 A 192.0.2." + i), Section.AUTHORITY));
    try (Board looped = new Board(loop).start();
        Board flooded = new Board(zones.tampering(flood)).start()) {
      assertThat(looped.lookUp(WWW).message()).contains("malformed");
      assertThat(flooded.lookUp(WWW).message()).contains("too much work");
    }
  }

  @Test
  void randomDamageGivesTheTruthOrAFailure() throws Exception {
    Random random = new Random(5);
    Transport noisy =
        query -> {
          byte[] wire = zones.gateway().exchange(query);
          wire[random.nextInt(wire.length / 5)] ^= (byte) (1 << random.nextInt(8));
          return wire;
        };
    try (Board board = new Board(noisy).start()) {
      for (String question : List.of("a.wild.example.org A", "gone.moved.sha1.org A")) {
        String truth = Board.verdict(Devices.onBoth(zones.gateway(), question));
        assertThat(
                Stream.generate(() -> board.forget().lookUp(question).verdict())
                    .limit(400)
                    .toList())
            .containsOnly(truth, "bogus SERVFAIL []", "error SERVFAIL []");
      }
    }
  }

  @Test
  void theParserSurvivesAShortFuzz(@TempDir Path corpus) throws Exception {
    AtomicReference<byte[]> last = new AtomicReference<>();
    byte[] anchor = Records.rdata(Dns.record(zones.ds(".")));
    try (Board board = new Board(query -> last.updateAndGet(old -> exchange(query)))) {
      int count = 0;
      for (Cases.Case c : Cases.all()) {
        // Most seeds have the short proofs, so that changes fall on the records.
        board.hasEntropy = count % 16 == 0;
        board.start().lookUp(c.question());
        String[] words = c.question().split(" ");
        int options = board.hasEntropy ? 3 : 1 + 4 * (count % 2);
        ByteArrayOutputStream seed = new ByteArrayOutputStream();
        seed.write(
            Driver.encode(
                options,
                12_000,
                anchor,
                words[0],
                Type.value(words[1]),
                (int) Instant.now().getEpochSecond()));
        seed.write(last.get(), 2, last.get().length - 2);
        Files.write(corpus.resolve("seed-" + count++), seed.toByteArray());
      }
    }
    Native.fuzz("fuzz_dns", corpus, 10_000);
  }

  private byte[] exchange(byte[] query) {
    try {
      return zones.gateway().exchange(query);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
