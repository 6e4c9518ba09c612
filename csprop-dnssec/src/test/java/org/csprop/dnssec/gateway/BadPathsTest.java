package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.gateway.FakeInternet.BANK;
import static org.csprop.dnssec.gateway.FakeInternet.EXAMPLE;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.wire.Transport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Type;

/** Servers that are slow or silent, and paths that lose large replies or block TCP. */
@Timeout(60)
class BadPathsTest {
  private static final String WWW = "www.bank.example A";
  private static final String ANSWER = "www.bank.example. A 198.51.100.1";
  private static final String SECOND = "192.0.2.70";

  private final FakeInternet net = new FakeInternet();
  private final Gateway gateway = net.gateway();

  @ParameterizedTest
  @ValueSource(ints = {2, 5})
  void aSlowAuthorityAnswersAndIsThenAskedOnlyOnce(int seconds) {
    net.path(BANK).delay = Duration.ofSeconds(seconds);
    assertThat(records(WWW)).containsExactly(ANSWER);
    net.path(BANK).sent.clear();
    assertThat(records("gone.bank.example A")).hasSize(1);
    assertThat(net.path(BANK).sent).hasSize(1);
  }

  @Test
  void twoSlowAuthoritiesAreBackedOffUntilOneAnswers() {
    net.delegate(EXAMPLE, "bank.example.", SECOND);
    Stream.of(BANK, SECOND).forEach(server -> net.path(server).delay = Duration.ofSeconds(2));
    assertThat(records(WWW)).containsExactly(ANSWER);
  }

  @Test
  void theFasterAuthorityIsFoundAndKept() {
    net.delegate(EXAMPLE, "bank.example.", SECOND);
    net.path(BANK).delay = Duration.ofSeconds(1);
    records(WWW);
    long before = net.time.get();
    IntStream.range(0, 20).forEach(i -> assertThat(records(i + ".bank.example A")).hasSize(1));
    assertThat(net.time.get()).isEqualTo(before);
  }

  @Test
  void aSilentAuthorityGetsThreeCopiesThenARestAndIsFoundAgain() {
    net.path(BANK).drops = query -> true;
    Mocks.failure(Mocks.ask(gateway, WWW));
    long before = net.time.get();
    IntStream.range(0, 20).forEach(i -> Mocks.failure(Mocks.ask(gateway, i + ".bank.example A")));
    assertThat(net.path(BANK).sent).containsExactly("1232", "1232", "512");
    assertThat(net.time.get()).as("the others fail at once").isEqualTo(before);

    net.path(BANK).drops = query -> false;
    net.pass(1);
    assertThat(records(WWW)).containsExactly(ANSWER);
  }

  @Test
  void anAuthorityThatDropsAaaaStillGetsAskedForA() {
    net.path(BANK).drops = query -> query.getQuestion().getType() == Type.AAAA;
    Mocks.failure(Mocks.ask(gateway, "www.bank.example AAAA"));
    assertThat(records(WWW)).containsExactly(ANSWER);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void largeRepliesThatAreLostComeOverTcpAndThatIsRemembered(boolean forwards) {
    Gateway either = forwards ? forwarder(BANK) : gateway;
    FakePath path = largeRecordsAt(BANK);
    path.mtu = 576;
    assertThat(Mocks.records(Mocks.ask(either, "a.bank.example TXT"))).hasSize(1);
    assertThat(Mocks.records(Mocks.ask(either, "b.bank.example TXT"))).hasSize(1);
    assertThat(path.sent).containsExactly("1232", "1232", "512", "tcp", "1232", "512", "tcp");

    path.mtu = 1500;
    path.blocksTcp = true;
    assertThat(Mocks.records(Mocks.ask(either, "c.bank.example TXT"))).hasSize(1);
    assertThat(path.sent).endsWith("512", "tcp", "1232");
  }

  @Test
  void manyServersBehindSuchAPathAreReachedInTheEnd() {
    largeRecordsAt(BANK).mtu = 576;
    for (int i = 0; i < 7; i++) {
      net.delegate(EXAMPLE, "bank.example.", "192.0.2.8" + i);
      largeRecordsAt("192.0.2.8" + i).mtu = 576;
    }
    records("a.bank.example TXT");
    assertThat(records("b.bank.example TXT")).hasSize(1);
  }

  @Test
  void aServerWhoseTcpIsBlockedGivesWayToAnother() {
    net.delegate(EXAMPLE, "bank.example.", SECOND);
    String text = ("x".repeat(250) + " ").repeat(6);
    Stream.of(BANK, SECOND).forEach(server -> net.add(server, "big.bank.example. TXT " + text));
    net.path(BANK).blocksTcp = true;
    assertThat(Mocks.records(Mocks.ask(forwarder(BANK, SECOND), "big.bank.example TXT")))
        .hasSize(1);
    for (int i = 0; i < 10; i++) {
      assertThat(Mocks.records(Mocks.ask(net.gateway(), "big.bank.example TXT"))).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void slowUpstreamsAnswerAndAreThenAskedOnlyOnce(int count) {
    net.delegate(EXAMPLE, "bank.example.", SECOND);
    Stream.of(BANK, SECOND).forEach(server -> net.path(server).delay = Duration.ofMillis(1900));
    Gateway slow = count == 1 ? forwarder(BANK) : forwarder(BANK, SECOND);
    assertThat(Mocks.records(Mocks.ask(slow, WWW))).containsExactly(ANSWER);
    net.asked.clear();
    Mocks.ask(slow, "gone.bank.example A");
    assertThat(net.asked).hasSize(1);
  }

  @Test
  void aSoleUpstreamMayTakeEightSeconds() {
    net.path(BANK).delay = Duration.ofSeconds(8);
    assertThat(Mocks.records(Mocks.ask(forwarder(BANK), WWW))).containsExactly(ANSWER);
    assertThat(net.path(BANK).sent).hasSize(3);
  }

  @Test
  void aDeadZoneDoesNotDriveTheForwarderToADeadUpstream() {
    net.path(SECOND).drops = query -> true;
    net.path(BANK).drops = query -> query.getQuestion().getName().subdomain(Dns.name("dead"));
    Gateway two = forwarder(BANK, SECOND);
    for (int i = 0; i < 5; i++) {
      Mocks.failure(Mocks.ask(two, i + ".dead A"));
      long before = net.time.get();
      assertThat(Mocks.ask(two, i + ".bank.example A").getRcode()).isEqualTo(Rcode.NXDOMAIN);
      assertThat(net.time.get()).isEqualTo(before);
    }
  }

  private Gateway forwarder(String... servers) {
    List<Transport> upstreams = Stream.of(servers).<Transport>map(net::path).toList();
    return Gateway.forwardingTo(upstreams).nanoTime(net.time::get).build();
  }

  private FakePath largeRecordsAt(String server) {
    String text = ("x".repeat(250) + " ").repeat(4);
    Stream.of("a", "b", "c").forEach(name -> net.add(server, name + ".bank.example. TXT " + text));
    return net.path(server);
  }

  private List<String> records(String question) {
    return Mocks.records(Mocks.ask(gateway, question));
  }
}
