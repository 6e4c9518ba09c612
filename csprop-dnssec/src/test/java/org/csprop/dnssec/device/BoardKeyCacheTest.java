package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.Dns.inSet;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.csprop.dnssec.fixture.Board;
import org.csprop.dnssec.fixture.Cases;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.ZoneSigner;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Transport;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.Message;
import org.xbill.DNS.Record;

/** What the Arduino library's validator gains by the keys that it remembers, and never loses. */
class BoardKeyCacheTest {
  private static final String WWW = "www.example.org A";

  private final Hierarchy zones = Hierarchy.get();
  private final List<byte[]> replies = new ArrayList<>();
  private volatile Transport gateway = zones.gateway();
  @AutoClose private Board board;

  @BeforeEach
  void start() throws IOException {
    board =
        new Board(
                query -> {
                  byte[] reply = gateway.exchange(query);
                  replies.add(reply);
                  return reply;
                })
            .start();
  }

  @Test
  void validatedKeysAreRememberedForTheirTtl() {
    assertThat(board.lookUp(WWW).byProof()).isEqualTo(6);
    assertThat(board.lookUp("MAIL.example.ORG. A").byProof()).isEqualTo(1);
    assertThat(board.lookUp("www.sha1.org A").byProof()).isEqualTo(3);
    board.now = Instant.now().plusSeconds(3700);
    assertThat(board.lookUp(WWW).byProof()).isEqualTo(6);
    board.now = board.now.minusSeconds(60);
    assertThat(board.lookUp(WWW).byProof()).as("after the clock went back").isEqualTo(6);
  }

  @Test
  void knownKeysComeWithNoProof() throws IOException {
    board.lookUp("www.p256.com A");
    assertThat(board.lookUp("www.p256.com A").byProof()).isOne();
    Message warm = new Message(replies.get(1));
    assertThat(Dns.all(warm)).anyMatch(inSet("p256.com DNSKEY"));
    assertThat(ProofOption.entries(warm)).hasSize(1);
    assertThat(board.lookUp("p256.com DNSKEY").byProof()).as("unless they are asked for").isOne();
  }

  /** The second board keeps all that it has learnt, so its cache overflows many times. */
  @Test
  void noLookupTakesMoreQueriesOrChecksThanACold() throws IOException {
    try (Board cold = new Board(zones.gateway()).start()) {
      for (Cases.Case each : Cases.all()) {
        Board.Result first = cold.forget().lookUp(each.question());
        for (Board.Result warm :
            List.of(board.lookUp(each.question()), cold.lookUp(each.question()))) {
          assertThat(warm.verdict()).as(each.question()).isEqualTo(first.verdict());
          assertThat(warm.roundTrips()).as(each.question()).isEqualTo(first.roundTrips());
          assertThat(checks(warm)).as(each.question()).isLessThanOrEqualTo(checks(first));
          assertThat(warm.inFull()).as(each.question()).isLessThanOrEqualTo(first.inFull());
        }
      }
    }
  }

  @Test
  void aRepeatedAliasIntoAnotherTopLevelDomainChecksOnlyItsAnswers() {
    assertThat(checks(board.lookUp("across.p384.com A"))).isGreaterThan(9);
    Board.Result warm = board.lookUp("across.p384.com A");
    assertThat(warm.message()).isEqualTo("secure");
    assertThat(List.of(checks(warm), warm.roundTrips())).containsExactly(2, 1);
  }

  @Test
  void aKeySlippedIntoARememberedZoneIsNotTrusted() {
    ZoneSigner thief = ZoneSigner.generate(Dns.name("example.org"), 256, 8, 1024);
    List<Record> keys =
        Lies.join(zones.records("example.org.", inSet("example.org DNSKEY")), List.of(thief.key()));
    List<Record> forged = thief.signed(Dns.records("www.example.org. 60 A 203.0.113.1"));
    assertThat(board.lookUp(WWW).message()).isEqualTo("secure");
    gateway = zones.lying(answer(WWW, forged).andThen(answer("example.org DNSKEY", keys)));
    assertThat(board.lookUp(WWW).message()).startsWith("bogus");
    gateway = zones.gateway();
    assertThat(board.lookUp(WWW).byProof()).as("the true keys are still known").isEqualTo(1);
  }

  /** The two names have one FNV-1a hash, by which the cache finds a zone. */
  @Test
  void oneZonesKeysAreNeverTakenForAnothers() {
    ZoneSigner owner = ZoneSigner.generate(Dns.name("lliikst.evil.com"), 257, 13, 256);
    gateway = zones.lying(delegated(owner));
    assertThat(board.lookUp("lliikst.evil.com A").message()).isEqualTo("secure");

    Record key = owner.key().withName(Dns.name("npyikex.evil.com"));
    ZoneSigner thief = new ZoneSigner((DNSKEYRecord) key, owner.secret());
    gateway =
        zones.lying(
            answer("npyikex.evil.com DNSKEY", thief.signed(List.of(key)))
                .andThen(
                    answer(
                        "npyikex.evil.com A",
                        thief.signed(Dns.records("npyikex.evil.com. A 203.0.113.1")))));
    Board.Result result = board.lookUp("npyikex.evil.com A");
    assertThat(result.message()).startsWith("bogus");
    assertThat(result.roundTrips()).as("the cache did offer the wrong zone").isEqualTo(2);
  }

  @Test
  void keysThatHaveChangedCostOneMoreQueryOnce() {
    for (int roundTrips : new int[] {1, 2}) {
      gateway = zones.lying(delegated(ZoneSigner.generate(Dns.name("a.evil.com"), 257, 13, 256)));
      Board.Result result = board.lookUp("a.evil.com A");
      assertThat(result.message()).isEqualTo("secure");
      assertThat(result.roundTrips()).isEqualTo(roundTrips);
      assertThat(checks(result)).isEqualTo(roundTrips == 1 ? 8 : 3);
      assertThat(checks(board.lookUp("a.evil.com A"))).isOne();
    }
    gateway = zones.gateway();
    assertThat(board.lookUp("a.evil.com A").roundTrips()).as("the zone is gone").isEqualTo(2);
    assertThat(board.lookUp("a.evil.com A").roundTrips()).isOne();
  }

  @Test
  void aZoneIsKnownNoLongerThanTheOneAboveIt() {
    Instant start = Instant.now();
    board.lookUp(WWW);
    board.now = start.plusSeconds(3000);
    assertThat(checks(board.lookUp("www.sha1.org A"))).isEqualTo(3);
    board.now = start.plusSeconds(3700);
    assertThat(checks(board.lookUp("www.sha1.org A"))).isEqualTo(6);
  }

  @Test
  void anAliasBackIntoAParentWhoseKeysHaveChangedHolds() {
    List<Record> aliases =
        Lies.join(
            zones.zoneSigner("example.org.").signed("hop.example.org. 60 CNAME hop.evil.com."),
            zones.zoneSigner("evil.com.").signed("hop.evil.com. 60 CNAME www.p384.org."));
    List<Record> answer = Lies.join(aliases, zones.records("p384.org.", inSet("www.p384.org A")));
    board.lookUp(WWW);
    gateway = zones.lying(answer("hop.example.org A", answer).andThen(withNewKey("org.")));
    for (int roundTrips : new int[] {2, 1}) {
      Board.Result result = board.lookUp("hop.example.org A");
      assertThat(result.message()).isEqualTo("secure");
      assertThat(result.roundTrips()).isEqualTo(roundTrips);
    }
  }

  @Test
  void newKeysOfTheRootCostNoMoreThanAColdLookup() {
    board.lookUp("www.unsigned.com A");
    gateway = zones.lying(withNewKey("."));
    Board.Result result = board.lookUp(WWW);
    assertThat(List.of(result.byProof(), result.inFull(), result.roundTrips()))
        .containsExactly(6, 0, 1);
  }

  private Consumer<Message> withNewKey(String zone) {
    List<Record> keys =
        Lies.join(
            zones.records(zone, inSet(zone + " DNSKEY")),
            List.of(ZoneSigner.generate(Dns.name(zone), 256, 8, 1024).key()));
    return answer(zone + " DNSKEY", zones.keySigner(zone).signed(keys));
  }

  /** Makes a zone under evil.com that has one key, and an address at its apex. */
  private Consumer<Message> delegated(ZoneSigner zone) {
    String name = zone.key().getName().toString(true);
    return answer(name + " DS", zones.zoneSigner("evil.com.").signed(List.of(zone.ds(2))))
        .andThen(answer(name + " DNSKEY", zone.signed(List.of(zone.key()))))
        .andThen(answer(name + " A", zone.signed(Dns.records(name + ". A 192.0.2.1"))));
  }

  private static Consumer<Message> answer(String question, List<Record> records) {
    return Lies.reply(question, 0, records, List.of());
  }

  private static int checks(Board.Result result) {
    return result.byProof() + result.inFull();
  }
}
