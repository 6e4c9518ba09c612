package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.gateway.FakeInternet.BANK;
import static org.csprop.dnssec.gateway.FakeInternet.EXAMPLE;
import static org.csprop.dnssec.gateway.FakeInternet.ROOT;
import static org.csprop.dnssec.gateway.FakeInternet.TEST;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Section;

/** How much of a name each zone gets to see (RFC 9156). */
@Timeout(60)
class MinimisationTest {
  private static final String WWW = "a.b.c.bank.example A";
  private static final String ANSWER = "a.b.c.bank.example. A 198.51.100.1";

  private final FakeInternet net = new FakeInternet();
  private final Gateway gateway = net.gateway();

  MinimisationTest() {
    net.add(BANK, ANSWER);
  }

  @Test
  void eachServerSeesOneLabelMoreAndOnlyTheLastSeesTheType() {
    records("a.b.c.bank.example MX");
    assertThat(net.asked)
        .containsExactly(
            ROOT + " . NS",
            ROOT + " example. A",
            EXAMPLE + " bank.example. A",
            BANK + " c.bank.example. A",
            BANK + " b.c.bank.example. A",
            BANK + " a.b.c.bank.example. MX");
    net.asked.clear();
    assertThat(records(WWW)).containsExactly(ANSWER);
    assertThat(net.asked).as("what is no zone cut is remembered").hasSize(1);
  }

  @Test
  void itCanBeSwitchedOff() {
    Mocks.ask(net.builder().minimiseNames(false).build(), WWW);
    assertThat(net.askedOf(ROOT)).containsExactly(ROOT + " . NS", ROOT + " a.b.c.bank.example. A");
  }

  @ParameterizedTest
  @ValueSource(ints = {Rcode.NXDOMAIN, Rcode.REFUSED, Rcode.SERVFAIL})
  void aServerThatFailsOnAPartGetsTheWholeName(int rcode) {
    net.edit(
        BANK,
        reply -> {
          if (reply.getSection(Section.ANSWER).isEmpty()) {
            reply.getHeader().setRcode(rcode);
          }
        });
    assertThat(records(WWW)).containsExactly(ANSWER);
    assertThat(net.askedOf(BANK)).hasSize(2);
  }

  @Test
  void soDoesOneThatIgnoresAPartHoweverOften() {
    net.path(BANK).drops = query -> query.getQuestion().getName().labels() < 6;
    for (String type : List.of("MX", "TXT", "AAAA", "SRV")) {
      assertThat(records("a.b.c.bank.example " + type)).hasSize(1);
    }
    assertThat(records(WWW)).containsExactly(ANSWER);
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 8})
  void aZoneWhoseServersAllIgnorePartsStaysReachable(int servers) {
    for (int i = 0; i < servers; i++) {
      String server = i == 0 ? BANK : "192.0.2.8" + i;
      if (i > 0) {
        net.delegate(EXAMPLE, "bank.example.", server);
      }
      for (int name = 0; name < 10; name++) {
        net.add(server, "a" + name + ".b.c.bank.example. A 198.51.100.1");
      }
      net.path(server).drops = query -> query.getQuestion().getName().labels() < 6;
    }
    for (int i = 0; i < 10; i++) {
      long start = net.time.get();
      String name = "a" + i + ".b.c.bank.example";
      assertThat(records(name + " A")).containsExactly(name + ". A 198.51.100.1");
      assertThat(Duration.ofNanos(net.time.get() - start)).isLessThan(Duration.ofSeconds(5));
    }
  }

  @Test
  void aDeadServerFailsDeepNamesOfAnyTypeAtOnce() {
    net.path(BANK).drops = query -> true;
    Mocks.ask(gateway, "a.b.c.bank.example TXT");
    long start = net.time.get();
    assertThat(Mocks.ask(gateway, "d.b.c.bank.example TXT").getRcode()).isEqualTo(Rcode.SERVFAIL);
    assertThat(Duration.ofNanos(net.time.get() - start)).isLessThan(Duration.ofMillis(100));
  }

  @Test
  void anIgnoredPartShutsOutNoOtherName() {
    net.path(BANK).drops = query -> query.getQuestion().getName().toString().startsWith("c.");
    for (String type : List.of("AAAA", "MX", "TXT")) {
      assertThat(records("a.b.c.bank.example " + type)).hasSize(1);
    }
    assertThat(records("www.bank.example A")).containsExactly("www.bank.example. A 198.51.100.1");
    assertThat(records(WWW)).containsExactly(ANSWER);
  }

  @Test
  void anAliasAtAPartIsNotFollowed() {
    net.add(BANK, "c.bank.example. CNAME www.evil.test.");
    assertThat(records(WWW)).containsExactly(ANSWER);
    assertThat(net.askedOf(TEST)).isEmpty();
  }

  @Test
  void aLongNameTakesTenProbesAtMost() {
    String name = "x.".repeat(100) + "bank.example";
    net.add(BANK, name + ". A 198.51.100.1");
    assertThat(records(name + " A")).hasSize(1);
    assertThat(net.asked).hasSizeBetween(10, 12);
  }

  @Test
  void probesDoNotUseUpTheTimeOfASlowZone() {
    String name = "x.".repeat(7) + "bank.example";
    net.add(BANK, name + ". A 198.51.100.1");
    net.path(BANK).delay = Duration.ofSeconds(2);
    records("www.bank.example A");
    assertThat(records(name + " A")).hasSize(1);
  }

  @Test
  void twoSlowZonesWithManyAddressesAreResolvedInOneLookup() {
    for (int i = 0; i < 8; i++) {
      String parent = "192.0.2.10" + i;
      net.delegate(TEST, "slow.test.", parent);
      net.path(parent).delay = Duration.ofMillis(500);
      for (int k = 0; k < 8; k++) {
        net.delegate(parent, "child.slow.test.", "192.0.2.11" + k);
        net.path("192.0.2.11" + k).delay = Duration.ofMillis(500);
      }
    }
    assertThat(records("www.child.slow.test A"))
        .containsExactly("www.child.slow.test. A 198.51.100.1");
  }

  @Test
  void aSlowServerThatIgnoresAPartStillGetsTheWholeName() {
    net.path(BANK).delay = Duration.ofMillis(900);
    records("www.bank.example A");
    net.path(BANK).drops = query -> query.getQuestion().getName().labels() < 6;
    assertThat(records(WWW)).containsExactly(ANSWER);
  }

  private List<String> records(String question) {
    return Mocks.records(Mocks.ask(gateway, question));
  }
}
