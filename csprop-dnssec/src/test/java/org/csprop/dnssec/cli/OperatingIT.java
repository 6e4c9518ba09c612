package org.csprop.dnssec.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.Service;
import org.csprop.dnssec.gateway.Gateway;
import org.csprop.dnssec.server.DnsServer;
import org.csprop.dnssec.transport.Transports;
import org.csprop.dnssec.wire.Transport;
import org.csprop.testkit.Listener;
import org.csprop.testkit.Run;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;

/** The services as an operator meets them: reloading, the log, and a DHCP client's file. */
class OperatingIT {
  private static final String WWW = "www.example.org A";

  private final Hierarchy zones = Hierarchy.get();
  private final String anchors = "anchors = " + zones.anchorFile + "\n";
  @TempDir Path dir;
  @AutoClose private DnsServer gateway = gateway();
  private final int port = listen(gateway, 0);
  private final String named = "gateway = 127.0.0.1:" + port + "\n";
  @AutoClose private Service service;

  OperatingIT() throws IOException {}

  @Test
  void sighupReloadsAndEmptiesTheCacheWithoutDroppingAQuery() throws Exception {
    start(Service.VALIDATOR, anchors + named + "state = state");
    AtomicBoolean done = new AtomicBoolean();
    AtomicInteger asked = new AtomicInteger();
    Future<Void> load =
        Listener.background(
            () -> {
              try (Transport client =
                  Transports.tcpFirst(service.address(), Duration.ofMinutes(1))) {
                while (!done.get()) {
                  byte[] query =
                      Dns.query("n" + asked.incrementAndGet() + ".wild.example.org A").toWire();
                  assertThat(new Message(client.exchange(query)).getHeader().getFlag(Flags.AD))
                      .isTrue();
                }
              }
              return null;
            });
    assertThat(ask("www.altered.org A").getRcode()).isEqualTo(Rcode.SERVFAIL);
    reload(anchors + named + "state = state\nnegative-anchor = altered.org", "INFO reloaded");
    assertThat(ask("www.altered.org A").getRcode()).isEqualTo(Rcode.NOERROR);
    reload(anchors + named + "state = other", "a change of --state needs a restart");
    assertThat(ask("www.altered.org A").getRcode()).isEqualTo(Rcode.SERVFAIL);
    done.set(true);
    load.get();
    assertThat(service.metric("csprop_lookups_total{status=\"bogus\"}")).isEqualTo(2);
    assertThat(asked).hasPositiveValue();
  }

  @Test
  void aBadFileLeavesEveryOldSetting() throws Exception {
    start(Service.VALIDATOR, anchors + named);
    String sound = anchors + named + "negative-anchor = altered.org\n";
    reload(sound + "cache = -1", "service.conf, line 4: a cache size");
    reload(sound + "gatway = x", "line 4: unknown option 'gatway'");
    reload(sound + "allow = 300.0.0.0/8", "line 4: '300.0.0.0/8' is not a network");
    reload("anchors = missing\n" + named, "line 1: ");
    assertThat(ask("www.altered.org A").getRcode()).isEqualTo(Rcode.SERVFAIL);
    assertThat(isSecure(WWW)).isTrue();
  }

  @Test
  void aReloadTakesOtherAnchorsAndClients() throws Exception {
    Files.writeString(dir.resolve("wrong.ds"), ". DS 1 8 2 " + "ab".repeat(32));
    start(Service.VALIDATOR, anchors + named + "no-state");
    assertThat(isSecure(WWW)).isTrue();
    reload("anchors = wrong.ds\n" + named + "no-state", "INFO reloaded");
    assertThat(ask(WWW).getRcode()).isEqualTo(Rcode.SERVFAIL);
    assertThatIOException().isThrownBy(() -> service.page("/health")).withMessageContaining("503");
    reload(anchors + named + "no-state\nallow = 192.0.2.0/24", "INFO reloaded");
    assertThat(ask(WWW).getRcode()).isEqualTo(Rcode.REFUSED);
  }

  @Test
  void theGatewayReloadsToo() throws Exception {
    start(Service.RESOLVER, "upstream = 127.0.0.1:" + port);
    assertThat(ask(WWW).getRcode()).isEqualTo(Rcode.NOERROR);
    reload("upstream = 127.0.0.1:1\nreply-cache = -1", "line 2: ");
    assertThat(ask("mail.example.org A").getRcode()).isEqualTo(Rcode.NOERROR);
    reload("upstream = 127.0.0.1:1", "INFO reloaded");
    assertThat(ask(WWW).getRcode()).isEqualTo(Rcode.SERVFAIL);
    assertThat(service.metric("csprop_dns_upstream_queries_total")).isGreaterThan(2);
  }

  @Test
  void theLogTellsOfBogusNamesAtABoundedRateAndOfAnOutage() throws Exception {
    start(Service.VALIDATOR, anchors + named);
    for (int i = 0; i < 200; i++) {
      ask("n" + i + ".expired.org A");
    }
    assertThat(service.process().log().lines().filter(line -> line.contains(": bogus: ")))
        .hasSizeBetween(10, 30)
        .first()
        .asString()
        .contains("n0.expired.org. A", "has expired");
    gateway.close();
    ask(WWW);
    service.process().await(log -> log.contains("gateway 127.0.0.1:" + port + " does not answer"));
    gateway = gateway();
    listen(gateway, port);
    assertThat(isSecure(WWW)).isTrue();
    service.process().await(log -> log.contains("answers in full again"));
  }

  @Test
  void theDaemonFollowsWhatDhcpWritesAndLookupTakesItsConfigFile() throws Exception {
    start(
        Service.VALIDATOR,
        anchors + "resolv-file = resolv.conf\nstate = state\nclock-grace = 600\ncache = 1");
    assertThat(ask(WWW).getRcode()).isEqualTo(Rcode.SERVFAIL);
    List<String> lookup = List.of("lookup", "--config", "service.conf", "www.example.org");
    Run.jar(dir, "csprop-validator.jar", lookup).isMistake("line 2", "resolv.conf");
    Files.writeString(dir.resolve("resolv.conf"), "nameserver 127.0.0.1:" + port + "\n");
    service.process().await(log -> log.contains("names 127.0.0.1:" + port));
    assertThat(isSecure(WWW)).isTrue();
    assertThat(Run.jar(dir, "csprop-validator.jar", lookup).ok().out()).contains("secure");
    Files.delete(dir.resolve("resolv.conf"));
    reload(Files.readString(dir.resolve("service.conf")), "INFO reloaded");
    assertThat(isSecure(WWW)).isTrue();
  }

  private void start(List<Object> jar, String config) throws Exception {
    Files.writeString(dir.resolve("service.conf"), config);
    service = Service.start(dir, jar, "--config", "service.conf");
  }

  private void reload(String config, String expected) throws Exception {
    Files.writeString(dir.resolve("service.conf"), config);
    int before = service.process().log().length();
    service.process().signal("HUP");
    service.process().await(log -> log.substring(before).matches("(?s).*reloaded.*\n"));
    assertThat(service.process().log().substring(before)).contains(expected);
  }

  private boolean isSecure(String question) throws IOException {
    return ask(question).getHeader().getFlag(Flags.AD);
  }

  private Message ask(String question) throws IOException {
    Transport client = Transports.udpFirst(service.address(), Duration.ofMinutes(1));
    return new Message(client.exchange(Dns.query(question).toWire()));
  }

  private DnsServer gateway() {
    return DnsServer.builder(Gateway.forwardingTo(List.of(zones.unbound.transport())).build())
        .build();
  }

  private static int listen(DnsServer server, int port) throws IOException {
    return server.listen(new InetSocketAddress("127.0.0.1", port)).getPort();
  }
}
