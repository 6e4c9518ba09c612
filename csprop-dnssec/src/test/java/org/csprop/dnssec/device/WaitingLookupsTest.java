package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.csprop.dnssec.device.daemon.Leeway;
import org.csprop.dnssec.device.daemon.LocalResolver;
import org.csprop.dnssec.device.daemon.WaitingLookups;
import org.csprop.dnssec.device.validate.Attempts;
import org.csprop.dnssec.device.validate.LookupOutcome;
import org.csprop.dnssec.fixture.Cases;
import org.csprop.dnssec.fixture.Devices;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.transport.ReplyListener;
import org.csprop.dnssec.wire.Query;
import org.csprop.dnssec.wire.Records;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.Meters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** Lookups that stop and go on, while the test decides when each reply comes. */
class WaitingLookupsTest {
  private final Hierarchy zones = Hierarchy.get();
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private final Queue<Sent> sent = new ArrayDeque<>();
  private final Transport plain = zones.unbound.transport();
  private final LocalResolver daemon = resolver(Devices.through(plain).cachedZones(0).build());

  private record Sent(byte[] query, ReplyListener listener) {
    void answer(Transport gateway) throws IOException {
      listener.replied(gateway.exchange(query));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void stoppingAfterEveryCheckChangesNoVerdictAndRepeatsNoWork(boolean withChains) {
    Validator device = Devices.through(withChains ? zones.gateway() : plain).cachedZones(0).build();
    int interruptions = 0;
    for (Cases.Case c : Cases.all()) {
      LookupResult straight = Devices.lookUp(device, c.question());
      Attempts attempts = new Attempts(device.settings(), Dns.question(c.question()), 1);
      LookupOutcome outcome;
      while ((outcome = attempts.advance()) == null) {
        if (attempts.awaited() == null) {
          interruptions++;
        } else {
          attempts.awaited().await();
        }
      }
      LookupResult stopped = new LookupResult(outcome);
      assertThat(Devices.verdict(stopped))
          .isEqualTo(Devices.verdict(straight))
          .startsWith(c.truth());
      assertThat(stopped.links()).as(c.question()).hasSameSizeAs(straight.links());
      assertThat(stopped.roundTrips()).as(c.question()).isEqualTo(straight.roundTrips());
    }
    assertThat(interruptions).isGreaterThan(Cases.all().size());
  }

  @Test
  void lookupsThatTakeTurnsEachGetTheirOwnVerdict() throws Exception {
    List<CompletableFuture<byte[]>> replies = new ArrayList<>();
    for (Cases.Case c : Cases.all()) {
      replies.add(ask(c.question()));
    }
    finish();
    for (int i = 0; i < replies.size(); i++) {
      Message reply = new Message(replies.get(i).getNow(null));
      String truth = Cases.all().get(i).truth();
      assertThat(truth).endsWith(Rcode.string(reply.getRcode()));
      assertThat(reply.getHeader().getFlag(Flags.AD)).isEqualTo(truth.startsWith("secure"));
    }
  }

  @Test
  void onlyOneLookupThatHasHadItsChecksGoesOnInEachTurn() throws Exception {
    for (int i = 0; i < 3; i++) {
      ask("n" + i + ".wild.example.com A");
      sent.remove().answer(zones.gateway());
    }
    assertThat(tasks).hasSize(1);
  }

  @Test
  void pastTheirShareOfTheHeapTheHeaviestLookupsAreGivenUp() throws Exception {
    CompletableFuture<byte[]> light = ask("www.example.org A");
    sent.remove().answer(plain);
    Sent lightsNext = sent.remove();
    List<CompletableFuture<byte[]>> heavy = new ArrayList<>();
    List<Sent> later = new ArrayList<>(List.of(lightsNext));
    for (int round = 0; round < 2; round++) {
      for (int i = 0; i < 5; i++) {
        heavy.add(ask("h" + i + ".unsigned.com A"));
        sent.remove().answer(zones.tampering(reply -> stuff(reply, 3000)));
        later.addAll(sent);
        sent.clear();
      }
      assertThat(heavy.stream().filter(reply -> !reply.isDone())).hasSize(2);
      sent.addAll(later);
      later.clear();
      finish();
      assertThat(heavy.stream().map(reply -> Dns.parse(reply.join()).toString()))
          .filteredOn(text -> text.contains("SERVFAIL") && text.contains("held the most memory"))
          .hasSize(3);
      heavy.clear();
    }
    assertThat(new Message(light.getNow(null)).getHeader().getFlag(Flags.AD)).isTrue();
  }

  @Test
  void hashingEndsATurnAndWhatItKeepsIsCounted() throws IOException {
    String question = "a.".repeat(100) + "evil.com A";
    String hash = "0".repeat(32);
    List<Record> nsec3 =
        zones.zoneSigner("evil.com.").signed(hash + ".evil.com. NSEC3 1 0 150 - " + hash);
    List<Record> unsigned = Dns.records(question.replace(" ", ". ") + " 192.0.2.1");
    Validator device =
        Devices.through(zones.tampering(Lies.reply(question, 0, unsigned, nsec3))).build();
    Devices.lookUp(device, "www.evil.com A");
    Attempts attempts = new Attempts(device.settings(), Dns.question(question), 8);
    assertThat(attempts.advance()).isNull();
    assertThat(attempts.heldBytes()).as("the zone's keys").isGreaterThan(2000);
    attempts.awaited().await();
    assertThat(attempts.advance()).isNull();
    long before = attempts.heldBytes();
    int turns = 0;
    for (; attempts.awaited() == null; turns++) {
      assertThat(attempts.advance()).isNull();
    }
    assertThat(turns).isGreaterThan(40);
    assertThat(attempts.heldBytes() - before).isGreaterThan(90 * 500);
  }

  @Test
  void aLookupThatWasGivenUpAsksNoOtherGateway() throws Exception {
    Validator two =
        Validator.through(Gateways.of(List.of(plain, plain))).anchors(zones.anchors()).build();
    LocalResolver resolver = resolver(two);
    List<CompletableFuture<byte[]>> replies = new ArrayList<>();
    List<Sent> waiting = new ArrayList<>();
    for (int addresses : new int[] {4000, 3000, 3000}) {
      replies.add(resolver.respond(Query.read(Dns.query("h.unsigned.com A").toWire(), true)));
      sent.remove().answer(zones.tampering(reply -> stuff(reply, addresses)));
      waiting.add(sent.remove());
    }
    assertThat(replies.get(0)).isDone();
    waiting.get(0).listener.failed(new IOException("timed out"));
    assertThat(sent).isEmpty();
  }

  @Test
  void aQueryThatWaitsKeepsOnlyItsQuestionAndEdns() throws Exception {
    Message padded = Dns.query("www.example.org A");
    for (int section = Section.ANSWER; section <= Section.ADDITIONAL; section++) {
      padded.addRecord(Dns.record("example.org. NS ns.example.org."), section);
    }
    Query query = Query.read(padded.toWire(), false);
    assertThat(daemon.respond(query)).isNotDone();
    assertThat(Dns.all(query.message())).containsExactly(query.message().getOPT());
  }

  /** Leaves many addresses, and no chain. */
  private static void stuff(Message reply, int count) {
    Name name = reply.getQuestion().getName();
    reply.getHeader().setRcode(Rcode.NOERROR);
    reply.removeAllRecords(Section.AUTHORITY);
    reply.removeAllRecords(Section.ADDITIONAL);
    for (int i = 0; i < count; i++) {
      reply.addRecord(Records.of(name, Type.A, 300, new byte[4]), Section.ANSWER);
    }
  }

  private LocalResolver resolver(Validator device) {
    return new LocalResolver(
        device.settings(),
        new WaitingLookups(tasks::add, (gateway, query, to) -> sent.add(new Sent(query, to)), 2),
        new Leeway(Duration.ZERO, Duration.ZERO),
        Meters.NONE);
  }

  private CompletableFuture<byte[]> ask(String question) throws Query.Refused {
    return daemon.respond(Query.read(Dns.query(question).toWire(), true));
  }

  private void finish() throws IOException {
    while (!sent.isEmpty() || !tasks.isEmpty()) {
      if (!sent.isEmpty()) {
        sent.remove().answer(plain);
      }
      if (!tasks.isEmpty()) {
        tasks.remove().run();
      }
    }
  }
}
