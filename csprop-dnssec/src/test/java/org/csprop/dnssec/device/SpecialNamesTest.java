package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.Devices.lookUp;
import static org.csprop.dnssec.fixture.Devices.verdict;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.csprop.dnssec.device.daemon.Leeway;
import org.csprop.dnssec.device.daemon.LocalResolver;
import org.csprop.dnssec.fixture.Devices;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.InMemoryLoop;
import org.csprop.dnssec.fixture.Peer;
import org.csprop.dnssec.gateway.Gateway;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.Meters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.ReverseMap;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** The names in IANA's special-use and locally served registries. */
class SpecialNamesTest {
  private final Hierarchy zones = Hierarchy.get();
  private final List<String> asked = new ArrayList<>();

  /** Says that every name has an address, and signs nothing but its keys. */
  private final Transport forger =
      zones.tampering(
          reply -> {
            Record question = reply.getQuestion();
            asked.add(question.getName().toString());
            if (question.getType() == Type.A) {
              answer(reply, question.getName() + " A 192.0.2.66");
            }
          });

  @ParameterizedTest
  @CsvSource({
    "localhost A, NOERROR, 127.0.0.1",
    "App.LocalHost AAAA, NOERROR, 0:0:0:0:0:0:0:1",
    "localhost MX, NOERROR, ''",
    "localhost DS, NOERROR, ''",
    "1.0.0.127.in-addr.arpa PTR, NOERROR, localhost.",
    "0.127.in-addr.arpa PTR, NOERROR, ''",
    "2.0.0.127.in-addr.arpa PTR, NXDOMAIN, ''",
    "1.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.0.ip6.arpa PTR, NOERROR,"
        + " localhost.",
    "secret.onion A, NXDOMAIN, ''",
    "secret.onion RRSIG, NXDOMAIN, ''",
    "onion DS, NXDOMAIN, ''",
    "x.invalid ANY, NXDOMAIN, ''",
    "printer.local A, NXDOMAIN, ''",
    "x.alt A, NXDOMAIN, ''",
    "x.test A, NXDOMAIN, ''",
    "x.6tisch.arpa A, NXDOMAIN, ''",
    "x.eap.arpa A, NXDOMAIN, ''",
    "x.eap-noob.arpa A, NXDOMAIN, ''",
    "default.service.arpa SRV, NXDOMAIN, ''",
    "_dns.resolver.arpa SVCB, NOERROR, ''"
  })
  void theDaemonAnswersItselfWithOrWithoutCd(String question, String rcode, String data)
      throws IOException {
    Validator validator = Validator.through(forger).build();
    InMemoryLoop loop = new InMemoryLoop();
    Transport daemon =
        loop.waitingFor(
                new LocalResolver(
                    validator.settings(),
                    loop.lookups,
                    new Leeway(Duration.ZERO, Duration.ZERO),
                    Meters.NONE))
            .inMemory();
    Message query = Dns.query(question);
    for (int pass = 0; pass < 2; pass++, query.getHeader().setFlag(Flags.CD)) {
      Message reply = new Message(daemon.exchange(query.toWire()));
      assertThat(Rcode.string(reply.getRcode())).isEqualTo(rcode);
      assertThat(reply.getSection(Section.ANSWER))
          .map(Record::rdataToString)
          .isEqualTo(data.isEmpty() ? List.of() : List.of(data));
      assertThat(reply.getSection(Section.AUTHORITY)).hasSize(data.isEmpty() ? 1 : 0);
    }
    assertThat(asked).isEmpty();
  }

  @Test
  void localhostNeedsNoClockAndNoAnchorAndNoNegativeAnchorSendsItAway() {
    Validator validator =
        Validator.through(forger)
            .anchors(TrustAnchors.parse(zones.ds("org.")))
            .negativeAnchors(List.of(Dns.name("localhost")))
            .clock(Clock.systemUTC(), Instant.MAX)
            .build();
    assertThat(verdict(lookUp(validator, "localhost A")))
        .isEqualTo("secure NOERROR [localhost. A 127.0.0.1]");
  }

  @Test
  void anAliasIntoASpecialZoneEndsOnTheDevice() {
    Transport gateway =
        zones.tampering(
            reply -> {
              if (reply.getQuestion().getType() == Type.A) {
                answer(reply, "a.home.arpa. CNAME x.localhost.\nx.localhost. A 192.0.2.66");
              }
            });
    assertThat(verdict(lookUp(Devices.through(gateway).build(), "a.home.arpa A")))
        .isEqualTo("insecure NOERROR [a.home.arpa. CNAME x.localhost., x.localhost. A 127.0.0.1]");
  }

  @ParameterizedTest
  @CsvSource({
    "10.1.2.3, INSECURE", "11.1.2.3, BOGUS", "172.15.0.1, BOGUS", "172.16.0.1, INSECURE",
    "172.31.0.1, INSECURE", "172.32.0.1, BOGUS", "192.168.1.1, INSECURE", "192.169.1.1, BOGUS",
    "100.63.0.1, BOGUS", "100.64.0.1, INSECURE", "100.127.0.1, INSECURE", "100.128.0.1, BOGUS",
    "169.254.1.1, INSECURE", "0.0.0.0, INSECURE", "192.0.2.1, INSECURE", "192.0.0.170, BOGUS",
    "198.51.100.1, INSECURE", "203.0.113.1, INSECURE", "255.255.255.255, INSECURE", "::, INSECURE",
    "fd00::1, INSECURE", "fc00::1, BOGUS", "fe80::1, INSECURE", "febf::1, INSECURE",
    "fec0::1, BOGUS", "2001:db8::1, INSECURE", "2001:db9::1, BOGUS", "::2, BOGUS"
  })
  void exactlyTheLocallyServedReverseZonesAreTheRoutersToAnswer(String address, Status status)
      throws IOException {
    Validator validator = Devices.through(forger).build();
    assertThat(validator.lookup(ReverseMap.fromAddress(address), Type.A).status())
        .isEqualTo(status);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "example.com",
        "x.example",
        "ipv4only.arpa",
        "arpa",
        "myhome.arpa",
        "home.arpa.org",
        "localhost.org",
        "nas.lan",
        "x.test"
      })
  void everyOtherNameIsValidated(String name) {
    assertThat(lookUp(Devices.through(forger).build(), name + " A").status())
        .isEqualTo(Status.BOGUS);
  }

  @ParameterizedTest
  @CsvSource({
    "home.arpa, nas.home.arpa, BOGUS",
    "arpa, nas.home.arpa, BOGUS",
    "192.in-addr.arpa, 1.1.168.192.in-addr.arpa, BOGUS",
    "1.168.192.in-addr.arpa, 1.1.168.192.in-addr.arpa, BOGUS",
    "1.168.192.in-addr.arpa, 1.2.168.192.in-addr.arpa, INSECURE",
    "corp.local, www.corp.local, BOGUS",
    "corp.local, printer.local, SECURE"
  })
  void aConfiguredAnchorOverridesTheDefault(String zone, String name, Status status) {
    String anchors = zones.ds(".") + "\n" + zone + ". DS 1 8 2 " + "AB".repeat(32);
    Validator validator = Validator.through(forger).anchors(TrustAnchors.parse(anchors)).build();
    assertThat(lookUp(validator, name + " A").status()).isEqualTo(status);
  }

  @Test
  void aNegativeAnchorSendsAZoneToTheRouter() {
    Validator validator =
        Devices.through(forger).negativeAnchors(List.of(Dns.name("local"))).build();
    assertThat(verdict(lookUp(validator, "nas.local A")))
        .isEqualTo("insecure NOERROR [nas.local. A 192.0.2.66]");
  }

  @Test
  void nothingFailsBehindAStockUnboundOrDnsmasq(@TempDir Path dir) throws Exception {
    try (Peer dnsmasq = Peer.dnsmasq(dir, zones.unbound.port(), "nas.home.arpa,192.168.1.9")) {
      for (Peer router : List.of(zones.unbound, dnsmasq)) {
        Transport gateway = Gateway.forwardingTo(List.of(router.transport())).build().inMemory();
        for (Transport path : List.of(gateway, router.transport())) {
          Validator validator = Devices.through(path).build();
          assertThat(List.of("x.test A", "test A", "x.example A", "ipv4only.arpa A"))
              .map(question -> verdict(lookUp(validator, question)))
              .containsOnly("secure NXDOMAIN []");
          assertThat(List.of("gone.home.arpa A", "1.0.0.10.in-addr.arpa PTR"))
              .map(question -> verdict(lookUp(validator, question)))
              .containsOnly("insecure NXDOMAIN []");
        }
      }
      Validator validator = Devices.through(dnsmasq.transport()).build();
      assertThat(verdict(lookUp(validator, "nas.home.arpa A")))
          .isEqualTo("insecure NOERROR [nas.home.arpa. A 192.168.1.9]");
      assertThat(verdict(lookUp(validator, "9.1.168.192.in-addr.arpa PTR")))
          .isEqualTo("insecure NOERROR [9.1.168.192.in-addr.arpa. PTR nas.home.arpa.]");
    }
  }

  private static void answer(Message reply, String records) {
    reply.getHeader().setRcode(Rcode.NOERROR);
    Dns.set(reply, Section.ANSWER, Dns.records(records));
  }
}
