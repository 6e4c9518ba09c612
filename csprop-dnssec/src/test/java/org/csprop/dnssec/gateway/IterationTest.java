package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.gateway.FakeInternet.BANK;
import static org.csprop.dnssec.gateway.FakeInternet.EVIL;
import static org.csprop.dnssec.gateway.FakeInternet.EXAMPLE;
import static org.csprop.dnssec.gateway.FakeInternet.ROOT;
import static org.csprop.dnssec.gateway.FakeInternet.TEST;

import java.util.List;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.csprop.dnssec.fixture.Dns;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** The iterating gateway among honest servers, some of them broken. */
@Timeout(60)
class IterationTest {
  private static final String WWW = "www.bank.example A";
  private static final String ANSWER = "www.bank.example. A 198.51.100.1";

  private final FakeInternet net = new FakeInternet();
  private final Gateway gateway = net.gateway();

  @Test
  void itPrimesFollowsReferralsAndThenStartsFromTheClosestZone() {
    assertThat(records(WWW)).containsExactly(ANSWER);
    assertThat(Mocks.ask(gateway, "gone.bank.example A").getRcode()).isEqualTo(Rcode.NXDOMAIN);
    records("bank.example DS");
    assertThat(net.asked)
        .containsExactly(
            ROOT + " . NS",
            ROOT + " example. A",
            EXAMPLE + " bank.example. A",
            BANK + " www.bank.example. A",
            BANK + " gone.bank.example. A",
            EXAMPLE + " bank.example. DS");
  }

  @Test
  void clientsShareAnAnswerWhateverTheirCdBit() {
    records(WWW);
    Message unchecked = Dns.query(WWW);
    unchecked.getHeader().setFlag(Flags.CD);
    assertThat(Mocks.ask(gateway, unchecked).getHeader().printFlags()).isEqualTo("qr rd ra cd ");
    assertThat(net.askedOf(BANK)).hasSize(1);
  }

  @Test
  void primingReplacesTheHintsWhichStayAsALastResort() {
    net.serve(ROOT, ".", ". NS new.\nnew. A 192.0.2.50\nold. A 198.51.100.1");
    net.serve("192.0.2.50", ".", "fresh. A 198.51.100.2");
    assertThat(records("fresh A")).containsExactly("fresh. A 198.51.100.2");
    net.kill("192.0.2.50");
    assertThat(records("old A")).containsExactly("old. A 198.51.100.1");
  }

  @Test
  void serversAreFoundByIpv6GlueAndWithoutGlue() {
    net.delegate(TEST, "six.test.", "2001:db8::53");
    assertThat(records("www.six.test A")).hasSize(1);

    net.add(TEST, "bare.test. NS host.bank.example.");
    net.add(BANK, "host.bank.example. AAAA 2001:db8::54");
    net.serve("2001:db8:0:0:0:0:0:54", "bare.test.", "www.bare.test. A 198.51.100.3");
    assertThat(records("www.bare.test A")).containsExactly("www.bare.test. A 198.51.100.3");
    records("gone.bare.test A");
    assertThat(net.askedOf(BANK)).as("the address is cached").hasSize(2);
  }

  @Test
  void deadAndLameServersAreSkippedAndTheOneThatWorksIsKept() {
    for (String other : List.of("192.0.2.60", "192.0.2.61", EVIL)) {
      net.add(EXAMPLE, "ns.bank.example. A " + other);
    }
    assertThat(records(WWW)).containsExactly(ANSWER);
    net.asked.clear();
    IntStream.range(0, 10).forEach(i -> records(i + ".bank.example A"));
    assertThat(net.asked).hasSize(10).isEqualTo(net.askedOf(BANK));
  }

  @Test
  void aFailureIsRememberedForASecond() {
    net.edit(BANK, reply -> reply.getHeader().setRcode(Rcode.REFUSED));
    assertThat(Mocks.failure(Mocks.ask(gateway, WWW))).isEqualTo("no name server answered");
    net.edit(BANK, reply -> {});
    assertThat(Mocks.failure(Mocks.ask(gateway, WWW))).isEqualTo("no name server answered");
    assertThat(net.askedOf(BANK)).hasSize(1);
    net.pass(1);
    assertThat(records(WWW)).containsExactly(ANSWER);
  }

  @Test
  void aZoneWhoseServersAllFailIsSoughtAtItsParentAgain() {
    records("gone.bank.example A");
    net.kill(BANK);
    net.delegate(EXAMPLE, "bank.example.", "192.0.2.70");
    net.pass(2);
    Mocks.failure(Mocks.ask(gateway, WWW));
    net.pass(1);
    assertThat(records(WWW)).containsExactly(ANSWER);
  }

  @ParameterizedTest
  @ValueSource(ints = {Rcode.FORMERR, Rcode.NOTIMP, Rcode.NOERROR})
  void aSpellWithoutEdnsGivesAnswersAndIsForgottenInThreeSeconds(int rcode) {
    net.edit(EXAMPLE, reply -> Mocks.withoutEdns(reply, rcode));
    net.edit(BANK, reply -> Mocks.withoutEdns(reply, rcode));
    assertThat(records(WWW)).containsExactly(ANSWER);

    net.edit(EXAMPLE, reply -> {});
    net.edit(BANK, reply -> assertThat(reply.getOPT()).isNotNull());
    net.asked.clear();
    net.pass(3);
    assertThat(Mocks.ask(gateway, WWW).getSection(Section.ANSWER).get(0).getTTL()).isEqualTo(300);
    assertThat(net.asked)
        .containsExactly(EXAMPLE + " bank.example. A", BANK + " www.bank.example. A");
  }

  @Test
  void aServerWithEdnsIsPreferredToOneWithout() {
    net.delegate(EXAMPLE, "bank.example.", "192.0.2.70");
    records("gone.bank.example A");
    String kept = net.askedOf(BANK).isEmpty() ? "192.0.2.70" : BANK;
    net.edit(kept, reply -> Mocks.withoutEdns(reply, Rcode.NOERROR));
    assertThat(Mocks.ask(gateway, WWW).getSection(Section.ANSWER).get(0).getTTL()).isEqualTo(300);
  }

  @Test
  void aDnameThatMakesTheNameTooLongIsYxdomain() {
    String label = "x".repeat(60) + ".";
    net.add(BANK, "d.bank.example. DNAME " + label.repeat(4));
    assertThat(Mocks.ask(gateway, label + "d.bank.example A").getRcode()).isEqualTo(Rcode.YXDOMAIN);
  }

  @Test
  void aDsSetIsFoundPastAServerThatAnswersAsTheChild() {
    net.add(EVIL, "kid.evil.test. DS 1 8 2 " + "ab".repeat(32));
    net.edit(
        TEST,
        reply -> {
          if (reply.getQuestion().getType() == Type.DS) {
            reply.getHeader().setFlag(Flags.AA);
            Dns.set(reply, Section.AUTHORITY, Dns.records("kid.evil.test. SOA ns. a. 1 9 9 9 9"));
          }
        });
    assertThat(records("kid.evil.test DS")).singleElement().asString().contains(" DS 1 8 2 ");
  }

  @Test
  void lookupsThatMeetAtOneAliasTargetShareItsQuery() throws Exception {
    Mocks.Counters counters = new Mocks.Counters();
    Gateway counted = net.builder().meters(counters).build();
    net.add(EVIL, "a.evil.test. CNAME www.bank.example.\nb.evil.test. CNAME www.bank.example.");
    Mocks.ask(counted, "gone.evil.test A");
    Mocks.ask(counted, "gone.bank.example A");
    net.asked.clear();
    net.edit(
        BANK,
        reply ->
            Mocks.await(() -> counters.get("dns_upstream_merged") + net.askedOf(BANK).size() == 2));
    Future<Message> other = Mocks.inBackground(() -> Mocks.ask(counted, "a.evil.test A"));
    assertThat(Mocks.records(Mocks.ask(counted, "b.evil.test A"))).endsWith(ANSWER);
    assertThat(Mocks.records(other.get())).endsWith(ANSWER);
    assertThat(net.askedOf(BANK)).hasSize(1);
  }

  @Test
  void otherClassesAreRefused() {
    Record chaos = Record.newRecord(Dns.name("version.bind"), Type.TXT, DClass.CH);
    assertThat(Mocks.ask(gateway, Message.newQuery(chaos)).getRcode()).isEqualTo(Rcode.REFUSED);
    assertThat(net.asked).isEmpty();
  }

  @Test
  void twoLookupsThatEachNeedTheOthersAnswerBothEnd() throws Exception {
    net.add(TEST, "one.test. NS ns.two.example.");
    net.add(EXAMPLE, "two.example. NS ns.one.test.");
    BooleanSupplier bothStarted =
        () -> !net.askedOf(TEST).isEmpty() && !net.askedOf(EXAMPLE).isEmpty();
    net.edit(TEST, reply -> Mocks.await(bothStarted));
    net.edit(EXAMPLE, reply -> Mocks.await(bothStarted));
    Future<Message> one = Mocks.inBackground(() -> Mocks.ask(gateway, "ns.one.test A"));
    Future<Message> two = Mocks.inBackground(() -> Mocks.ask(gateway, "ns.two.example A"));
    assertThat(List.of(one.get(), two.get()))
        .map(Mocks::failure)
        .containsOnly("no name server answered");
  }

  @Test
  void onlyTheRootsSilenceIsTroubleAndItEndsWithoutClients() {
    net.kill(BANK);
    Mocks.failure(Mocks.ask(gateway, WWW));
    net.pass(3);
    assertThat(gateway.trouble()).isEmpty();

    net.edit(ROOT, reply -> reply.getHeader().setRcode(Rcode.REFUSED));
    net.pass(3);
    assertThat(records("www.test A")).isEmpty();
    assertThat(gateway.trouble().orElseThrow()).contains(ROOT, "REFUSED");

    net.edit(ROOT, reply -> {});
    net.pass(1);
    assertThat(gateway.trouble()).isEmpty();
  }

  private List<String> records(String question) {
    return Mocks.records(Mocks.ask(gateway, question));
  }
}
