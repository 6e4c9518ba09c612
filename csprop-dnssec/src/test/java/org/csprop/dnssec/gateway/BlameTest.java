package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.csprop.dnssec.gateway.FakeInternet.BANK;
import static org.csprop.dnssec.gateway.FakeInternet.EVIL;
import static org.csprop.dnssec.gateway.FakeInternet.ROOT;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.ClosedByInterruptException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.gateway.iterate.AddressPolicy;
import org.csprop.dnssec.gateway.iterate.Authorities;
import org.csprop.dnssec.gateway.iterate.Recursor;
import org.csprop.dnssec.gateway.source.Attempt;
import org.csprop.dnssec.gateway.source.FailureCache;
import org.csprop.dnssec.gateway.source.HeldReplies;
import org.csprop.dnssec.gateway.source.QueryBudget;
import org.csprop.dnssec.gateway.source.Question;
import org.csprop.dnssec.gateway.source.ServerHistory;
import org.csprop.dnssec.gateway.source.Source;
import org.csprop.dnssec.gateway.source.UpstreamClient;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.Meters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** One question's trouble, or one lookup's end, is not held against servers or other questions. */
@Timeout(60)
class BlameTest {
  private static final Question WWW = question("www.bank.example");
  private static final Question IGNORED = question("ignored.bank.example");

  private final FakeInternet net = new FakeInternet();
  private final FakePath bank = net.path(BANK);
  private final ServerHistory history = new ServerHistory(net.time::get);
  private final UpstreamClient client =
      new UpstreamClient(Meters.NONE, net.time::get, Clock.systemUTC());

  BlameTest() {
    bank.drops = query -> query.getQuestion().equals(IGNORED.record);
  }

  @Test
  void anIgnoredTypeShutsOutNoOther() {
    bank.drops = query -> query.getQuestion().getType() == Type.HTTPS;
    Gateway gateway = net.gateway();
    Mocks.failure(Mocks.ask(gateway, "www.bank.example HTTPS"));
    for (String type : List.of("DNSKEY", "MX", "TXT")) {
      assertThat(Mocks.ask(gateway, "bank.example " + type).getRcode()).isEqualTo(Rcode.NOERROR);
    }
  }

  @Test
  void aServerIsNotDownForATypeThatItHasLatelyAnswered() throws IOException {
    send(WWW, 1, budget());
    ignore(budget());
    assertThat(history.isDown(Type.A)).isFalse();
    net.pass(60);
    assertThat(history.isDown(Type.A)).isTrue();
  }

  @Test
  void repeatingAnIgnoredQuestionTakesNoTurnFromOthers() throws IOException {
    ignore(budget());
    net.pass(1);
    assertThat(history.admits(IGNORED.record, budget())).isTrue();
    assertThat(history.admits(IGNORED.record, budget())).isFalse();
    ignore(budget());
    assertThat(history.admits(WWW.record, budget())).isTrue();
    assertThat(history.admits(WWW.record, budget())).isFalse();
  }

  @Test
  void aLookupThatCannotSendTakesNoTurn() throws IOException {
    QueryBudget spent = budget();
    ignore(spent);
    net.pass(1);
    assertThatThrownBy(() -> history.admits(WWW.record, spent))
        .isInstanceOf(QueryBudget.Spent.class);
    assertThat(history.admits(WWW.record, budget())).isTrue();
  }

  @Test
  void onlyTheLatestTypesAreTracked() throws IOException {
    ignore(budget());
    for (int type = 1000; type < 1008; type++) {
      assertThat(history.isDown(Type.A)).isTrue();
      send(Question.unchecked(WWW.record.getName(), type), 1, budget());
    }
    assertThat(history.isDown(Type.A)).isFalse();
  }

  @Test
  void theWholeNameFollowsAnIgnoredPartEvenWhileTheServerIsDownForItsType() throws IOException {
    Source recursor = recursor();
    Question apex = Question.unchecked(Dns.name("bank.example"), Type.MX);
    bank.drops = query -> true;
    assertThatThrownBy(() -> recursor.fetch(apex, budget())).isInstanceOf(IOException.class);
    // An answer shortens the waits, and the clock is held, so the probes end within the rest.
    bank.drops = query -> false;
    recursor.fetch(WWW, budget());
    long restBegan = net.time.get();
    bank.drops =
        query -> {
          net.time.set(restBegan);
          return query.getQuestion().getType() == Type.A;
        };
    Question deep = Question.unchecked(Dns.name("a.b.bank.example"), Type.MX);
    assertThat(recursor.fetch(deep, budget()).rcode).isEqualTo(Rcode.NXDOMAIN);
  }

  @Test
  void aServerThatHadOnlyTheLastOfALookupsTimeIsNotBackedOff() {
    QueryBudget late = budget();
    net.time.addAndGet(Duration.ofMillis(9900).toNanos());
    ignore(late);
    assertThat(history.isDown(Type.A)).isFalse();
    assertThat(history.waitNanos()).isEqualTo(history.usualWaitNanos());
  }

  @Test
  void norIsOneThatAnsweredAnotherQueryMeanwhile() {
    bank.drops =
        query -> {
          bank.drops = other -> other.getQuestion().equals(IGNORED.record);
          net.pass(1);
          try {
            return send(WWW, 1, budget()).getRcode() == Rcode.NOERROR;
          } catch (IOException e) {
            throw new AssertionError(e);
          }
        };
    ignore(budget());
    assertThat(history.waitNanos()).isEqualTo(history.usualWaitNanos());
  }

  @ParameterizedTest
  @ValueSource(strings = {"forwarder", "forwarder after an error", "recursor"})
  void aLookupThatEndsDuringItsLastAttemptIsNotCachedAsAFailure(String kind) throws IOException {
    Source remote =
        switch (kind) {
          case "forwarder" -> forwarder(bank);
          case "recursor" -> recursor();
          default -> forwarder(net.path(EVIL), bank);
        };
    Source cache = new FailureCache(remote, net.time::get, Meters.NONE);
    QueryBudget late = budget();
    net.pass(8);
    bank.drops = query -> true;
    assertThatThrownBy(() -> cache.fetch(WWW, late)).isInstanceOf(QueryBudget.Spent.class);
    bank.drops = query -> false;
    assertThat(cache.fetch(WWW, budget()).answer).hasSize(1);
  }

  @Test
  void aNameThatHadTheWholeTimeIs() {
    Source cache = new FailureCache(forwarder(bank), net.time::get, Meters.NONE);
    assertThatThrownBy(() -> cache.fetch(IGNORED, budget())).hasMessageContaining("10 seconds");
    assertThatThrownBy(() -> cache.fetch(IGNORED, budget())).hasMessageContaining("is cached");
  }

  @Test
  void anEvictedLookupFailsAlone() throws IOException {
    Source cache;
    try (QueryBudget work = new QueryBudget(net.time::get, new HeldReplies(10, net.time::get))) {
      Transport evicting =
          query -> {
            if (net.asked.isEmpty()) {
              net.asked.add("evicted");
              assertThatThrownBy(() -> work.hold(11)).isInstanceOf(QueryBudget.Spent.class);
              throw new ClosedByInterruptException();
            }
            return bank.overTcp(query, Duration.ZERO);
          };
      cache = new FailureCache(forwarder(evicting), net.time::get, Meters.NONE);
      assertThatThrownBy(() -> cache.fetch(WWW, work)).isInstanceOf(QueryBudget.Spent.class);
    }
    assertThat(cache.fetch(WWW, budget()).answer).hasSize(1);
  }

  @Test
  void theStepsThatALookupKeepsArePaidFor() throws IOException {
    for (int i = 0; i < 15; i++) {
      net.add(BANK, i + ".bank.example. CNAME " + (i + 1) + ".bank.example.");
    }
    HeldReplies held = new HeldReplies(8000, net.time::get);
    try (QueryBudget work = new QueryBudget(net.time::get, held)) {
      assertThat(recursor().fetch(question("14.bank.example"), work).answer).hasSize(1);
    }
    try (QueryBudget work = new QueryBudget(net.time::get, held)) {
      assertThatThrownBy(() -> recursor().fetch(question("0.bank.example"), work))
          .hasMessageContaining("short of memory");
    }
  }

  @Test
  void aQueryWithoutRdDoesNotJoinOneWithIt() throws Exception {
    Source recursor = recursor();
    CompletableFuture<Future<Integer>> second = new CompletableFuture<>();
    net.edit(
        BANK,
        reply -> {
          reply.getHeader().unsetFlag(Flags.AA);
          reply.getHeader().setFlag(Flags.RA);
          if (reply.getHeader().getFlag(Flags.RD) && !second.isDone()) {
            second.complete(Mocks.inBackground(() -> recursor.fetch(WWW, budget()).answer.size()));
            Mocks.await(() -> client.merged.sum() > 0);
          }
        });
    recursor.fetch(WWW, budget());
    assertThat(second.get().get()).isEqualTo(1);
    assertThat(net.askedOf(BANK)).filteredOn(line -> !line.endsWith(" rd")).hasSize(2);
  }

  @Test
  void aSlowNameThatFitsNoDatagramDoesNotMakeRepliesSmall() throws IOException {
    net.add(BANK, "big.bank.example. TXT " + ("x".repeat(250) + " ").repeat(6));
    Source forwarder = forwarder(bank);
    bank.delay = Duration.ofMillis(3100);
    forwarder.fetch(Question.unchecked(Dns.name("big.bank.example"), Type.TXT), budget());
    bank.delay = Duration.ZERO;
    forwarder.fetch(WWW, budget());
    assertThat(bank.sent).containsExactly("1232", "1232", "512", "tcp", "1232");
  }

  @Test
  void norDoesOneWhoseLargeReplyComesWhenAskedAgain() throws IOException {
    net.add(BANK, "big.bank.example. TXT " + ("x".repeat(250) + " ").repeat(4));
    bank.drops = query -> bank.sent.size() < 3;
    Source forwarder = forwarder(bank);
    forwarder.fetch(Question.unchecked(Dns.name("big.bank.example"), Type.TXT), budget());
    forwarder.fetch(WWW, budget());
    assertThat(bank.sent).containsExactly("1232", "1232", "512", "tcp", "1232", "1232");
  }

  @Test
  void slowNamesDoNotDelayFailover() throws IOException {
    net.serve(EVIL, "bank.example.", "www.bank.example. A 198.51.100.1");
    net.path(EVIL).drops = query -> !query.getQuestion().equals(WWW.record);
    Source forwarder = forwarder(bank, net.path(EVIL));
    forwarder.fetch(WWW, budget());
    bank.delay = Duration.ofMillis(2900);
    for (int i = 0; i < 5; i++) {
      forwarder.fetch(question(i + ".bank.example"), budget());
    }
    bank.drops = query -> true;
    QueryBudget work = budget();
    assertThat(forwarder.fetch(WWW, work).answer).hasSize(1);
    assertThat(Duration.ofNanos(work.nanosSpent())).isLessThan(Duration.ofMillis(1100));
  }

  private void ignore(QueryBudget work) {
    assertThatThrownBy(() -> send(IGNORED, 3, work)).isInstanceOf(Attempt.Silence.class);
  }

  private Message send(Question question, int copies, QueryBudget work) throws IOException {
    Record asked = question.record;
    Attempt attempt = new Attempt(bank, history, 0, copies, history.waitNanos());
    return client.ask(attempt, asked, List.of(), work, reply -> reply);
  }

  private QueryBudget budget() {
    return new QueryBudget(net.time::get);
  }

  private Source forwarder(Transport... upstreams) {
    return new Forwarder(Stream.of(upstreams).toList(), client, net.time::get);
  }

  private Source recursor() {
    List<InetAddress> hints = List.of(FakeInternet.address(ROOT));
    AddressPolicy policy = new AddressPolicy(hints, List.of(), address -> false);
    Authorities authorities = new Authorities(net, policy, client, net.time::get);
    return new Recursor(hints, authorities, true, net.time::get, Clock.systemUTC());
  }

  private static Question question(String name) {
    return Question.unchecked(Dns.name(name), Type.A);
  }
}
