package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.gateway.FakeInternet.BANK;
import static org.csprop.dnssec.gateway.FakeInternet.EVIL;
import static org.csprop.dnssec.gateway.FakeInternet.EXAMPLE;
import static org.csprop.dnssec.gateway.FakeInternet.ROOT;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.csprop.dnssec.fixture.Dns;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** Replies that break the rules, and that Unbound or PowerDNS accepts. */
@Timeout(60)
class BrokenAuthoritiesTest {
  private static final String WWW = "www.bank.example A";
  private static final String ANSWER = "www.bank.example. A 198.51.100.1";
  private static final String SECOND = "192.0.2.70";

  private final FakeInternet net = new FakeInternet();
  private final Gateway gateway = net.gateway();

  @ParameterizedTest
  @CsvSource({
    "www A, NOERROR, A",
    "www MX, NOERROR, SOA",
    "gone A, NXDOMAIN, SOA",
    "to A, NOERROR, CNAME"
  })
  void aaMayBeClear(String question, String rcode, String firstType) {
    net.add(BANK, "to.bank.example. CNAME www.bank.example.");
    net.edit(BANK, reply -> reply.getHeader().unsetFlag(Flags.AA));
    Message reply = Mocks.ask(gateway, question.replace(" ", ".bank.example "));
    assertThat(Rcode.string(reply.getRcode())).isEqualTo(rcode);
    assertThat(Mocks.records(reply).get(0)).contains(" " + firstType + " ");
  }

  @Test
  void anEmptyReplyWithoutAaIsADenialOnlyIfNoOtherServerKnowsBetter() {
    Consumer<Message> empty =
        reply -> {
          reply.getHeader().unsetFlag(Flags.AA);
          Dns.drop(reply, record -> record.getType() != Type.OPT);
        };
    net.edit(EVIL, empty);
    assertThat(Mocks.ask(gateway, "www.evil.test A").getRcode()).isEqualTo(Rcode.NOERROR);

    String first = preferredOfTwo();
    net.edit(first, empty);
    assertThat(records(WWW)).containsExactly(ANSWER);
    assertThat(net.askedOf(first)).hasSize(1);
  }

  @Test
  void aResolverInPlaceOfAnAuthorityIsAskedToRecurseAsALastResort() {
    Consumer<Message> resolver =
        reply -> {
          reply.getHeader().unsetFlag(Flags.AA);
          reply.getHeader().setFlag(Flags.RA);
          if (!reply.getHeader().getFlag(Flags.RD)) {
            reply.removeAllRecords(Section.ANSWER);
          }
        };
    net.edit(EVIL, resolver);
    assertThat(records("www.evil.test A")).containsExactly("www.evil.test. A 198.51.100.1");

    net.edit(preferredOfTwo(), resolver);
    assertThat(records(WWW)).containsExactly(ANSWER);
    assertThat(net.asked).hasSize(2).noneMatch(line -> line.endsWith(" rd"));
  }

  @Test
  void aServerThatLeavesASignedZoneUnsignedGivesWayToOneThatDoesNot() {
    Record ds = Dns.record("bank.example. DS 1 8 2 " + "ab".repeat(32));
    Record rrsig =
        Dns.record(
            "www.bank.example. RRSIG A 8 3 300 20500101000000 20200101000000 1 bank.example. AAAA");
    net.edit(EXAMPLE, reply -> reply.addRecord(ds, Section.AUTHORITY));
    net.delegate(EXAMPLE, "bank.example.", SECOND);
    net.edit(SECOND, reply -> reply.addRecord(rrsig, Section.ANSWER));
    for (int i = 0; i < 20; i++) {
      assertThat(Mocks.records(Mocks.ask(net.gateway(), WWW))).hasSize(2);
    }
  }

  @Test
  void aParentsGlueInTheAnswerSectionGivesWayToItsReferral() {
    net.edit(
        EXAMPLE, r -> r.addRecord(Dns.record("www.bank.example. A 192.0.2.66"), Section.ANSWER));
    Gateway whole = net.builder().minimiseNames(false).build();
    assertThat(Mocks.records(Mocks.ask(whole, WWW))).containsExactly(ANSWER);
  }

  @Test
  void aReferralMayHaveAaOrStandInTheAnswerSection() {
    net.edit(ROOT, reply -> reply.getHeader().setFlag(Flags.AA));
    net.edit(
        EXAMPLE,
        reply -> {
          Dns.set(reply, Section.ANSWER, reply.getSection(Section.AUTHORITY));
          reply.removeAllRecords(Section.AUTHORITY);
        });
    net.add(BANK, "bank.example. NS other.bank.example.");
    assertThat(records("bank.example NS")).hasSize(2);
  }

  @Test
  void aDsSetIsTakenFromAReferral() {
    String referral =
        "bank.example. NS ns.bank.example.\nbank.example. DS 1 8 2 " + "ab".repeat(32);
    net.edit(
        EXAMPLE,
        reply -> {
          reply.getHeader().unsetFlag(Flags.AA);
          Dns.set(reply, Section.AUTHORITY, Dns.records(referral));
        });
    assertThat(records("bank.example DS")).singleElement().asString().contains(" DS 1 8 2 ");
  }

  @Test
  void aCnameWinsOverDataBesideIt() {
    net.add(EVIL, "www.evil.test. CNAME www.bank.example.");
    assertThat(records("www.evil.test A"))
        .containsExactly("www.evil.test. CNAME www.bank.example.", ANSWER);
  }

  @Test
  void aServerThatGarblesEdnsOrSaysBadversIsAskedWithout() {
    net.path(EXAMPLE).garble =
        wire -> Dns.parse(wire).getOPT() == null ? wire : Arrays.copyOf(wire, wire.length - 3);
    net.edit(
        BANK,
        reply -> {
          if (reply.getOPT() != null) {
            Dns.drop(reply, record -> true);
            reply.addRecord(new OPTRecord(1232, 1, 0), Section.ADDITIONAL);
          }
        });
    assertThat(records(WWW)).containsExactly(ANSWER);
  }

  @Test
  void staleGlueGivesWayToTheAddressInTheServersOwnZone() {
    net.add(EXAMPLE, "shop.example. NS host.bank.example.\nhost.bank.example. A 192.0.2.66");
    net.add(BANK, "host.bank.example. A " + SECOND);
    net.serve(SECOND, "shop.example.", "www.shop.example. A 198.51.100.7");
    assertThat(records("www.shop.example A")).containsExactly("www.shop.example. A 198.51.100.7");
  }

  /** Gives the bank a second server, and returns the one that will be asked first. */
  private String preferredOfTwo() {
    net.delegate(EXAMPLE, "bank.example.", SECOND);
    records("gone.bank.example A");
    String first = net.askedOf(BANK).isEmpty() ? SECOND : BANK;
    net.asked.clear();
    return first;
  }

  private List<String> records(String question) {
    return Mocks.records(Mocks.ask(gateway, question));
  }
}
