package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.csprop.dnssec.gateway.FakeInternet.BANK;
import static org.csprop.dnssec.gateway.FakeInternet.EXAMPLE;
import static org.csprop.dnssec.gateway.FakeInternet.ROOT;

import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.gateway.source.FailureCache;
import org.csprop.dnssec.gateway.source.QueryBudget;
import org.csprop.dnssec.gateway.source.Question;
import org.csprop.dnssec.gateway.source.Source;
import org.csprop.dnssec.wire.ChainOption;
import org.csprop.dnssec.wire.Records;
import org.csprop.dnssec.wire.Reuse;
import org.csprop.ops.Meters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.RRSIGRecord;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** What ends a stay in the caches before the TTL does, and how long failures stay. */
@Timeout(60)
class CacheLifetimesTest {
  private static final String WWW = "www.bank.example A";
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  private final FakeInternet net = new FakeInternet();

  @ParameterizedTest
  @CsvSource({
    "true, www.bank.example A",
    "false, www.bank.example A",
    "true, gone.bank.example A",
    "false, gone.bank.example A"
  })
  void answersAndRepliesEndWithTheirFirstSignature(boolean forwards, String question)
      throws IOException {
    net.edit(BANK, signingUntil(-50, 21, 200));
    Gateway gateway = gateway(forwards);
    assertThat(Dns.all(Mocks.ask(gateway, question)).filter(r -> r.getType() != Type.OPT))
        .map(Record::getTTL)
        .containsOnly(20L);
    assertThat(Reuse.seconds(gateway, Dns.query(question))).isBetween(1L, 20L);
    net.pass(19);
    Mocks.ask(gateway, question);
    assertThat(net.askedOf(BANK)).hasSize(1);
    net.pass(1);
    Mocks.ask(gateway, question);
    assertThat(net.askedOf(BANK)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatHasExpiredIsPassedOnAndNotKept(boolean forwards) throws IOException {
    net.edit(BANK, signingUntil(-1));
    Gateway gateway = gateway(forwards);
    assertThat(Mocks.records(Mocks.ask(gateway, WWW))).hasSize(2);
    assertThat(Reuse.seconds(gateway, Dns.query(WWW))).isZero();
    assertThat(net.askedOf(BANK)).hasSize(2);
  }

  @Test
  void aClientThatChecksForItselfGetsTheWholeTtl() throws IOException {
    net.edit(BANK, signingUntil(21));
    Gateway gateway = gateway(false);
    Message query = Dns.query(WWW);
    query.getHeader().setFlag(Flags.CD);
    assertThat(Mocks.ask(gateway, query).getSection(Section.ANSWER))
        .map(Record::getTTL)
        .containsOnly(300L);
    assertThat(Reuse.seconds(gateway, query)).isBetween(1L, 20L);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void noTtlOutlastsTheSignaturesWhereAnotherIsLower(boolean forwards) {
    Record brief = Records.withTtl(Dns.record("www.bank.example. NSEC z.bank.example. A"), 20);
    net.edit(BANK, signingUntil(61).andThen(reply -> reply.addRecord(brief, Section.AUTHORITY)));
    Gateway gateway = gateway(forwards);
    for (long age : new long[] {0, 10}) {
      net.pass(age);
      assertThat(Dns.all(Mocks.ask(gateway, WWW)).filter(r -> r.getType() != Type.OPT))
          .map(Record::getTTL)
          .containsExactly(60 - age, 60 - age, 20 - age);
    }
  }

  @Test
  void aReplyEndsWithTheSignaturesOfItsChain() throws IOException {
    net.edit(
        ROOT,
        reply -> {
          if (reply.getQuestion().getType() == Type.DNSKEY) {
            signingUntil(21).accept(reply);
          }
        });
    assertThat(Reuse.seconds(gateway(false), Dns.query(WWW, ChainOption.of(Name.root))))
        .isBetween(1L, 20L);
  }

  @Test
  void aDelegationEndsWithTheSignaturesOfItsReferral() {
    net.edit(EXAMPLE, signingUntil(21));
    Gateway gateway = gateway(false);
    Mocks.ask(gateway, WWW);
    net.pass(19);
    Mocks.ask(gateway, "a.bank.example A");
    assertThat(net.askedOf(EXAMPLE)).hasSize(1);
    net.pass(1);
    Mocks.ask(gateway, "b.bank.example A");
    assertThat(net.askedOf(EXAMPLE)).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFailureIsKeptForLongerEachTimeUpToFiveSeconds(boolean forwards) {
    net.edit(BANK, reply -> reply.getHeader().setRcode(Rcode.SERVFAIL));
    Gateway gateway = gateway(forwards);
    List<Integer> askedAt = new ArrayList<>();
    for (int second = 0; second < 20; second++) {
      net.asked.clear();
      assertThat(Mocks.ask(gateway, WWW).getRcode()).isEqualTo(Rcode.SERVFAIL);
      if (!net.askedOf(BANK).isEmpty()) {
        askedAt.add(second);
      }
      net.pass(1);
    }
    assertThat(askedAt).containsExactly(0, 1, 3, 7, 12, 17);
  }

  @Test
  void runningOutOfWhatOtherLookupsHadUsedIsNotKeptAsAFailure() {
    List<Question> asked = new ArrayList<>();
    Source spent =
        (question, work) -> {
          asked.add(question);
          throw new QueryBudget.Spent("spent");
        };
    Source cache = new FailureCache(spent, net.time::get, Meters.NONE);
    Question question = Question.unchecked(Name.root, Type.DNSKEY);
    QueryBudget used = new QueryBudget(net.time::get);
    net.pass(9);
    for (QueryBudget work : List.of(used, new QueryBudget(net.time::get), used)) {
      assertThatThrownBy(() -> cache.fetch(question, work)).hasMessageStartingWith("spent");
    }
    assertThat(asked).hasSize(2);
  }

  private Gateway gateway(boolean forwards) {
    Gateway.Builder builder =
        forwards ? Gateway.forwardingTo(List.of(net.path(BANK))) : net.builder();
    return builder.nanoTime(net.time::get).clock(Clock.fixed(NOW, ZoneOffset.UTC)).build();
  }

  /** Gives a reply's first record signatures that end this many seconds from now. */
  private static Consumer<Message> signingUntil(int... seconds) {
    return reply -> {
      int section = reply.getSection(Section.ANSWER).isEmpty() ? Section.AUTHORITY : Section.ANSWER;
      Record first = reply.getSection(section).get(0);
      for (int left : seconds) {
        reply.addRecord(
            new RRSIGRecord(
                first.getName(),
                DClass.IN,
                300,
                first.getType(),
                8,
                300,
                NOW.plusSeconds(left),
                Instant.EPOCH,
                1,
                Name.root,
                new byte[8]),
            section);
      }
    };
  }
}
