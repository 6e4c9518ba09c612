package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.gateway.FakeInternet.BANK;
import static org.csprop.dnssec.gateway.FakeInternet.EVIL;
import static org.csprop.dnssec.gateway.FakeInternet.EXAMPLE;
import static org.csprop.dnssec.gateway.FakeInternet.OWN;
import static org.csprop.dnssec.gateway.FakeInternet.ROOT;
import static org.csprop.dnssec.gateway.FakeInternet.TEST;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.wire.ChainOption;
import org.csprop.dnssec.wire.Records;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** What the owner of one zone can make the iterating gateway believe or do. */
@Timeout(60)
class HostileAuthoritiesTest {
  private static final String WWW = "www.evil.test A";
  private static final String TRAP = "192.0.2.66";
  private static final String HONEST = "www.bank.example. A 198.51.100.1";

  private final FakeInternet net = new FakeInternet();
  private final Gateway gateway = net.gateway();

  @ParameterizedTest
  @ValueSource(ints = {Section.ANSWER, Section.AUTHORITY, Section.ADDITIONAL})
  void recordsThatAreForeignOrUnaskedAreDropped(int section) {
    List<Record> planted =
        Dns.records(
            """
            www.bank.example. A 192.0.2.66
            bank.example. NS ns.evil.test.
            bank.example. NSEC z.bank.example. A
            test. DNAME bank.example.
            other.evil.test. A 192.0.2.66
            www.evil.test. TXT unasked
            """);
    planted.add(Record.newRecord(Dns.name("www.evil.test"), Type.A, 99, 300, new byte[4]));
    net.edit(EVIL, reply -> planted.forEach(record -> reply.addRecord(record, section)));
    assertThat(records(WWW)).containsExactly("www.evil.test. A 198.51.100.1");
    assertThat(records("www.bank.example A")).containsExactly(HONEST);
  }

  @ParameterizedTest
  @ValueSource(strings = {"test.", "aside.evil.test."})
  void aDenialKeepsOnlyAnSoaBetweenTheZoneAndTheName(String owner) {
    List<Record> soa = Dns.records(owner + " SOA ns. a. 1 9 9 9 300");
    net.edit(EVIL, reply -> Dns.set(reply, Section.AUTHORITY, soa));
    Message reply = Mocks.ask(gateway, "gone.evil.test A");
    assertThat(reply.getRcode()).isEqualTo(Rcode.NXDOMAIN);
    assertThat(Mocks.records(reply)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"other.evil.test. CNAME", "other.evil.test. DNAME", "x.evil.test. DNAME"})
  void anAliasThatDoesNotCoverTheNameIsIgnored(String alias) {
    net.edit(EVIL, r -> r.addRecord(Dns.record(alias + " www.bank.example."), Section.ANSWER));
    assertThat(records("x.evil.test A")).singleElement().asString().startsWith("evil.test. SOA");
  }

  @Test
  void aServerIsNotSoughtForTheSakeOfItsOwnAddress() {
    net.add(EVIL, "a.evil.test. NS ns.b.evil.test.\nb.evil.test. NS ns.b2.evil.test.");
    net.add(EVIL, "ns.b2.evil.test. CNAME ns.b.evil.test.");
    failure("www.a.evil.test A");
    assertThat(net.askedOf(EVIL)).doesNotHaveDuplicates();
  }

  @Test
  void anAliasTargetIsAskedOfItsOwnZone() {
    net.add(EVIL, "to.evil.test. CNAME www.bank.example.\nd.evil.test. DNAME bank.example.");
    net.edit(
        EVIL,
        reply -> {
          reply.getHeader().setRcode(Rcode.NXDOMAIN);
          reply.addRecord(Dns.record("www.bank.example. A " + TRAP), Section.ANSWER);
          reply.addRecord(Dns.record("www.d.evil.test. CNAME elsewhere.test."), Section.ANSWER);
        });
    assertThat(records("to.evil.test A"))
        .containsExactly("to.evil.test. CNAME www.bank.example.", HONEST);
    assertThat(records("www.d.evil.test A"))
        .containsExactly(
            "d.evil.test. DNAME bank.example.", "www.d.evil.test. CNAME www.bank.example.", HONEST);
    assertThat(Mocks.ask(gateway, "to.evil.test A").getRcode()).isEqualTo(Rcode.NOERROR);
  }

  @ParameterizedTest
  @ValueSource(strings = {".", "test.", "evil.test.", "bank.example.", "aside.evil.test."})
  void aReferralThatDoesNotLeadDownToTheNameIsLame(String cut) {
    net.edit(EVIL, reply -> refer(reply, cut));
    assertThat(failure(WWW)).isEqualTo("no name server answered");
    assertThat(net.askedOf(TRAP)).isEmpty();
    assertThat(records("www.bank.example A")).containsExactly(HONEST);
  }

  @Test
  void anUpwardReferralIsNoDenialEvenWithTheAaBit() {
    net.edit(
        EVIL,
        reply -> {
          refer(reply, ".");
          reply.getHeader().setFlag(Flags.AA);
        });
    assertThat(failure(WWW)).isEqualTo("no name server answered");
  }

  @Test
  void aDsQuestionIsNeverReferredToTheChild() {
    net.edit(EVIL, reply -> refer(reply, "www.evil.test."));
    assertThat(records("www.evil.test DS")).isEmpty();
    assertThat(net.askedOf(TRAP)).isEmpty();
  }

  @Test
  void aReplyWithoutAaIsHeldToTheBailiwickToo() {
    net.add(EVIL, "to.evil.test. CNAME www.bank.example.");
    net.edit(
        EVIL,
        reply -> {
          reply.getHeader().unsetFlag(Flags.AA);
          reply.addRecord(Dns.record("www.bank.example. A " + TRAP), Section.ANSWER);
        });
    assertThat(records("to.evil.test A"))
        .containsExactly("to.evil.test. CNAME www.bank.example.", HONEST);
  }

  @Test
  void aZoneCannotGiveAnotherZonesServerABadName() {
    net.add(EVIL, "kid.evil.test. NS ns.kid.evil.test.\nns.kid.evil.test. A " + BANK);
    net.path(BANK).drops = query -> query.getQuestion().getName().subdomain(Dns.name("test"));
    failure("www.kid.evil.test A");
    assertThat(records("www.bank.example A")).containsExactly(HONEST);
  }

  @Test
  void aReplyToAnotherQuestionIsNoAnswer() {
    net.edit(EVIL, r -> Dns.set(r, Section.QUESTION, List.of(Dns.question("x.evil.test A"))));
    assertThat(failure(WWW)).isEqualTo("no name server answered");
  }

  @Test
  void glueForAnotherZoneOrAnotherNameIsIgnored() {
    net.add(EVIL, "kid.evil.test. NS ns.bank.example.\nns.bank.example. A " + TRAP);
    net.edit(EVIL, r -> r.addRecord(Dns.record("x.evil.test. A " + TRAP), Section.ADDITIONAL));
    failure("www.kid.evil.test A");
    assertThat(net.askedOf(TRAP)).isEmpty();
    assertThat(net.askedOf(BANK)).contains(BANK + " www.kid.evil.test. A");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"A 127.0.0.1", "A 10.0.0.1", "A " + OWN, "AAAA ::1", "AAAA ::ffff:127.0.0.1"})
  void noReferralLeadsIntoTheGatewaysOwnNetwork(String address) {
    net.add(EVIL, "glued.evil.test. NS ns.glued.evil.test.\nns.glued.evil.test. " + address);
    net.add(TEST, "bare.test. NS host.bank.example.");
    net.add(BANK, "host.bank.example. " + address);
    failure("www.glued.evil.test A");
    failure("www.bare.test A");
    assertThat(net.asked)
        .map(line -> line.split(" ")[0])
        .containsOnly(ROOT, TEST, EXAMPLE, EVIL, BANK);
  }

  @Test
  void anOperatorCanAllowAPrivateNetwork() {
    net.delegate(TEST, "lan.test.", "10.0.0.1");
    assertThat(Mocks.records(Mocks.ask(net.gateway("10.0.0.0/24"), "www.lan.test A"))).hasSize(1);
  }

  @Test
  void aZoneCannotOutliveItsDelegationThroughAChild() {
    net.add(EVIL, "kid.evil.test. 86400 NS ns.kid.evil.test.\nns.kid.evil.test. 86400 A " + TRAP);
    net.serve(TRAP, "kid.evil.test.", "");
    records("a.kid.evil.test A");
    net.serve(TEST, "test.", "");
    net.pass(300);
    assertThat(records("b.kid.evil.test A")).singleElement().asString().startsWith("test. SOA");
  }

  @Test
  void aliasLoopsAndEndlessChainsEnd() {
    net.add(EVIL, "a.evil.test. CNAME b.bank.example.\nd.evil.test. DNAME x.d.evil.test.");
    net.add(BANK, "b.bank.example. CNAME a.evil.test.");
    assertThat(failure("a.evil.test A")).isEqualTo("the aliases form a loop");
    assertThat(failure("x.d.evil.test A")).isEqualTo("more than 16 aliases");
  }

  @Test
  void aReferralToManyMissingNamesSendsFewQueriesToTheirZone() {
    for (int i = 0; i < 200; i++) {
      net.add(EVIL, "kid.evil.test. NS n" + i + ".bank.example.");
    }
    failure("www.kid.evil.test A");
    assertThat(net.askedOf(BANK)).hasSize(4);
  }

  @Test
  void nestingSuchReferralsSendsNoMore() {
    for (int i = 0; i < 4; i++) {
      net.add(EVIL, "kid.evil.test. NS ns.k" + i + ".evil.test.");
      for (int j = 0; j < 4; j++) {
        net.add(EVIL, "k" + i + ".evil.test. NS n" + i + j + ".bank.example.");
      }
    }
    assertThat(failure("www.kid.evil.test A")).isEqualTo("5 name servers have no address");
    assertThat(net.askedOf(BANK)).hasSize(4);
  }

  @Test
  void searchesForServersNestOnlyFourDeep() {
    for (int i = 0; i < 20; i++) {
      net.add(EVIL, "k" + i + ".evil.test. NS ns.k" + (i + 1) + ".evil.test.");
    }
    failure("www.k0.evil.test A");
    assertThat(net.askedOf(EVIL)).hasSize(5);
  }

  @Test
  void onlyEightOfAZonesAddressesAreTried() {
    for (int i = 0; i < 30; i++) {
      net.add(
          EVIL,
          "kid.evil.test. NS n%d.evil.test.\nn%d.evil.test. A 203.0.113.%d".formatted(i, i, i));
    }
    failure("www.kid.evil.test A");
    assertThat(net.asked).filteredOn(line -> line.startsWith("203.")).hasSize(8);
  }

  @Test
  void aHundredQueriesIsAllThatOneClientQueryGets() {
    net.edit(EVIL, referringOneLabelAtATime());
    assertThat(failure("a.".repeat(110) + "evil.test A")).isEqualTo("no answer within 100 queries");
    assertThat(net.asked).hasSize(100);
  }

  @Test
  void theChainsLookupsComeOutOfTheSameHundred() {
    net.edit(EVIL, referringOneLabelAtATime());
    String question = "a.".repeat(96) + "evil.test A";
    Message reply = Mocks.ask(gateway, Dns.query(question, ChainOption.of(Name.root)));
    assertThat(reply.getRcode()).isEqualTo(Rcode.NXDOMAIN);
    assertThat(net.asked).hasSize(100);
  }

  @Test
  void slowServersGetTenSecondsInAll() {
    net.edit(EVIL, referringOneLabelAtATime().andThen(reply -> net.pass(1)));
    assertThat(failure("a.".repeat(50) + "evil.test A")).isEqualTo("no answer within 10 seconds");
    assertThat(net.askedOf(EVIL)).hasSize(10);
  }

  private static Consumer<Message> referringOneLabelAtATime() {
    AtomicInteger labels = new AtomicInteger(Dns.name("evil.test").labels());
    return reply -> {
      Name name = reply.getQuestion().getName();
      if (labels.incrementAndGet() <= name.labels()) {
        refer(reply, Records.suffix(name, labels.get()).toString(), EVIL);
      } else {
        reply.removeAllRecords(Section.AUTHORITY);
      }
    };
  }

  private static void refer(Message reply, String cut) {
    refer(reply, cut, TRAP);
  }

  private static void refer(Message reply, String cut, String address) {
    String server = "ns." + (Dns.name(cut).subdomain(Dns.name("evil.test")) ? cut : "evil.test.");
    reply.getHeader().unsetFlag(Flags.AA);
    reply.getHeader().setRcode(Rcode.NOERROR);
    reply.removeAllRecords(Section.ANSWER);
    Dns.set(reply, Section.AUTHORITY, Dns.records(cut + " NS " + server));
    reply.addRecord(Dns.record(server + " A " + address), Section.ADDITIONAL);
  }

  private List<String> records(String question) {
    return Mocks.records(Mocks.ask(gateway, question));
  }

  private String failure(String question) {
    return Mocks.failure(Mocks.ask(gateway, question));
  }
}
