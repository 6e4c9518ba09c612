package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.gateway.FakeInternet.BANK;
import static org.csprop.dnssec.gateway.FakeInternet.EVIL;
import static org.csprop.dnssec.gateway.FakeInternet.EXAMPLE;
import static org.csprop.dnssec.gateway.FakeInternet.ROOT;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.csprop.dnssec.fixture.Dns;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** Replies that another of the zone's servers may better, and records that are out of place. */
@Timeout(60)
class DoubtfulRepliesTest {
  private static final String WWW = "www.bank.example A";
  private static final String ANSWER = "www.bank.example. A 198.51.100.1";
  private static final String GOOD = "192.0.2.70";
  private static final String DS = " DS 1 8 2 " + "ab".repeat(32);
  private static final String RRSIG =
      "www.bank.example. RRSIG A 8 3 300 20500101000000 20200101000000 1 bank.example. AAAA";
  private static final Consumer<Message> LAME =
      reply -> {
        reply.getHeader().unsetFlag(Flags.AA);
        reply.getHeader().setRcode(Rcode.NXDOMAIN);
        Dns.drop(reply, record -> record.getType() != Type.OPT);
      };

  private final FakeInternet net = new FakeInternet();

  @ParameterizedTest
  @CsvSource({"true, 1", "true, 2", "false, 1", "false, 2"})
  void theGoodServerMayLoseDatagrams(boolean otherIsLame, int losses) {
    signWithAGoodServer();
    if (otherIsLame) {
      net.edit(BANK, LAME);
    }
    AtomicInteger sent = new AtomicInteger();
    net.path(GOOD).drops = query -> sent.incrementAndGet() <= losses;
    assertThat(records(net.gateway(), WWW)).hasSize(2).contains(ANSWER);
  }

  @Test
  void emptyRepliesDoNotEndTheSearch() {
    for (int i = 0; i < 6; i++) {
      net.delegate(EXAMPLE, "bank.example.", "192.0.2.8" + i);
      net.edit("192.0.2.8" + i, LAME);
    }
    for (int i = 0; i < 20; i++) {
      assertThat(records(net.gateway(), WWW)).containsExactly(ANSWER);
    }
  }

  @Test
  void oneServerWithTwoAddressesDoesNotEndTheSearch() {
    signWithAGoodServer();
    net.delegate(EXAMPLE, "bank.example.", "2001:db8::5");
    for (int i = 0; i < 20; i++) {
      assertThat(records(net.gateway("2001:db8::/32"), WWW)).hasSize(2);
    }
  }

  @Test
  void aResolverIsAskedBeforeAnEmptyReplyIsBelieved() {
    net.delegate(EXAMPLE, "bank.example.", GOOD);
    net.edit(BANK, LAME);
    net.edit(
        GOOD,
        reply -> {
          reply.getHeader().unsetFlag(Flags.AA);
          reply.getHeader().setFlag(Flags.RA);
        });
    assertThat(records(net.gateway(), WWW)).containsExactly(ANSWER);
  }

  @Test
  void anUnsignedAnswerIsKeptBrieflyWhileAServerIsUnheard() {
    signWithAGoodServer();
    net.path(GOOD).drops = query -> true;
    Gateway gateway = net.gateway();
    assertThat(Mocks.ask(gateway, WWW).getSection(Section.ANSWER).get(0).getTTL()).isEqualTo(3);
    assertThat(Duration.ofNanos(net.time.get())).isLessThan(Duration.ofSeconds(3));
    net.path(GOOD).drops = query -> false;
    net.pass(3);
    assertThat(records(gateway, WWW)).hasSize(2);
  }

  @Test
  void soIsOneWhileAServerFails() {
    signWithAGoodServer();
    net.kill(GOOD);
    assertThat(Mocks.ask(net.gateway(), WWW).getSection(Section.ANSWER).get(0).getTTL())
        .isEqualTo(3);
  }

  @Test
  void soIsAnUnsignedReferral() {
    net.edit(ROOT, reply -> reply.addRecord(Dns.record("example." + DS), Section.AUTHORITY));
    net.delegate(ROOT, "example.", GOOD);
    net.path(GOOD).drops = query -> true;
    Gateway gateway = net.gateway();
    assertThat(records(gateway, WWW)).containsExactly(ANSWER);
    net.pass(3);
    records(gateway, "gone.bank.example A");
    assertThat(net.askedOf(EXAMPLE)).hasSize(2);
  }

  @Test
  void anUnsignedAnswerKeepsItsTtlIfEveryServerGaveIt() {
    signWithAGoodServer();
    net.edit(GOOD, unchanged -> {});
    assertThat(Mocks.ask(net.gateway(), WWW).getSection(Section.ANSWER).get(0).getTTL())
        .isEqualTo(300);
  }

  @ParameterizedTest
  @CsvSource({"other.example., A", "example., A", "www.bank.example., DS"})
  void aReferralInTheAnswerSectionMustLeadDownToTheName(String cut, String type) {
    net.edit(
        EXAMPLE,
        reply -> {
          Dns.drop(reply, record -> record.getType() != Type.OPT);
          reply.addRecord(Dns.record(cut + " NS ns.other.example."), Section.ANSWER);
          reply.addRecord(Dns.record("ns.other.example. A " + EVIL), Section.ADDITIONAL);
        });
    Gateway whole = net.builder().minimiseNames(false).build();
    assertThat(records(whole, "www.bank.example " + type)).isEmpty();
    assertThat(net.askedOf(EXAMPLE)).hasSize(1);
    assertThat(net.askedOf(EVIL)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void onlyTheNamesOwnDsSetIsTakenFromAReferral(boolean hasOwn) {
    String own = hasOwn ? "\nbank.example." + DS : "";
    net.edit(EXAMPLE, r -> Dns.set(r, Section.AUTHORITY, Dns.records("other.example." + DS + own)));
    assertThat(records(net.gateway(), "bank.example DS"))
        .hasSize(hasOwn ? 1 : 0)
        .noneMatch(record -> record.startsWith("other."));
  }

  private void signWithAGoodServer() {
    net.edit(EXAMPLE, r -> r.addRecord(Dns.record("bank.example." + DS), Section.AUTHORITY));
    net.delegate(EXAMPLE, "bank.example.", GOOD);
    net.edit(GOOD, reply -> reply.addRecord(Dns.record(RRSIG), Section.ANSWER));
  }

  private static List<String> records(Gateway gateway, String question) {
    return Mocks.records(Mocks.ask(gateway, question));
  }
}
