package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.Devices.lookUp;
import static org.csprop.dnssec.fixture.Devices.verdict;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.csprop.dnssec.fixture.Devices;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.gateway.Gateway;
import org.csprop.dnssec.server.DnsServer;
import org.csprop.dnssec.transport.GatewayRotation;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Transport;
import org.csprop.rsa.Check;
import org.csprop.testkit.Daemon;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Type;

/** A device with several gateways. */
class FailoverTest {
  private static final String WWW = "www.example.org A";

  private final Hierarchy zones = Hierarchy.get();
  private final String truth = verdict(lookUp(Devices.through(zones.gateway()).build(), WWW));
  private final List<String> asked = new ArrayList<>();
  private final AtomicLong nanos = new AtomicLong();
  private final Transport honest = named("honest", zones.gateway());
  private final Transport dead =
      named(
          "dead",
          query -> {
            throw new IOException("connection refused");
          });
  private final Transport liar =
      named("liar", zones.lying(reply -> Dns.edit(reply, r -> Lies.flipLastBit(r, Type.A))));

  /** It spoils every proof, since the device does not use them all. */
  private final Transport badProver =
      named(
          "badProver",
          query -> {
            byte[] reply = zones.gateway().exchange(query);
            byte[] option =
                new Message(reply).getOPT().getOptions(ProofOption.CODE).get(0).toWire();
            // The option ends the reply. Its entries follow a code, a length and a version.
            ByteBuffer in = ByteBuffer.wrap(reply).position(reply.length - option.length + 5);
            while (in.hasRemaining()) {
              int length = in.getInt() & 0xffff;
              in.position(in.position() + length);
              reply[in.position() - 1] ^= 1;
            }
            return reply;
          });

  @Test
  void aGatewayThatDiesInMidLookupIsReplacedWithoutStartingAgain() {
    AtomicInteger lives = new AtomicInteger(3);
    Transport plain = zones.unbound.transport();
    Transport dying = query -> (lives.getAndDecrement() > 0 ? plain : dead).exchange(query);
    int alone = lookUp(device(plain).build(), WWW).roundTrips();

    LookupResult result = lookUp(device(dying, plain::exchange).build(), WWW);

    assertThat(verdict(result)).isEqualTo(truth).startsWith("secure");
    assertThat(asked).containsExactly("dead");
    assertThat(result.roundTrips()).isEqualTo(alone + 1);
  }

  @Test
  void theDeviceStaysWithTheGatewayThatWorked() {
    Transport failing =
        named("failing", zones.tampering(r -> r.getHeader().setRcode(Rcode.SERVFAIL)));
    lookUpTwice(device(dead, failing, honest));
    assertThat(asked).containsExactly("dead", "failing", "honest", "honest");
  }

  @Test
  void aLiarIsSetAsideAndTheLookupStillSucceeds() {
    lookUpTwice(device(liar, honest));
    assertThat(asked).containsExactly("liar", "honest", "honest");
  }

  @Test
  void aBadProofSetsItsSenderAsideThoughTheAnswerHolds() {
    lookUpTwice(device(badProver, honest));
    assertThat(asked).containsExactly("badProver", "honest");
  }

  @Test
  void withProofsRequiredABadOneSendsTheLookupToTheNextGateway() {
    Validator device = device(badProver, honest).requireProofs().build();
    LookupResult result = lookUp(device, WWW);
    assertThat(verdict(result)).isEqualTo(truth);
    assertThat(result.checks(Check.FULL)).isZero();
    assertThat(asked).containsExactly("badProver", "honest");
  }

  @Test
  void oneThatIsSetAsideComesAfterOneThatFailedButIsStillTheLastResort() {
    AtomicReference<Transport> second = new AtomicReference<>(honest);
    Validator device = device(badProver, query -> second.get().exchange(query)).build();
    lookUp(device, WWW);
    second.set(dead);

    assertThat(verdict(lookUp(device, WWW))).isEqualTo(truth);
    assertThat(verdict(lookUp(device, WWW))).isEqualTo(truth);
    assertThat(asked).containsExactly("badProver", "dead", "badProver", "dead", "badProver");
  }

  @Test
  void aZoneThatIsBogusEverywhereBlamesNoGateway() {
    Validator device = device(honest, named("other", zones.gateway()), dead).build();
    assertThat(verdict(lookUp(device, "www.altered.org A"))).isEqualTo("bogus SERVFAIL []");
    lookUp(device, WWW);
    assertThat(asked).containsExactly("honest", "other", "dead", "honest");
  }

  @Test
  void whenAllFailALieIsReportedBeforeSilence() {
    assertThat(lookUp(device(dead, liar).build(), WWW).status()).isEqualTo(Status.BOGUS);
    assertThat(lookUp(device(liar, dead).build(), WWW).status()).isEqualTo(Status.BOGUS);
  }

  @Test
  void aGatewayThatLiesAndThenFallsSilentDoesNotSpoilTheNextOnesTurn() {
    AtomicInteger lives = new AtomicInteger(1);
    Transport withoutChain =
        zones.lying(
            reply -> {
              Dns.edit(reply, r -> Lies.flipLastBit(r, Type.A));
              Dns.drop(reply, r -> r.getRRsetType() == Type.DNSKEY);
            });
    Transport vanishing =
        query -> (lives.getAndDecrement() > 0 ? withoutChain : dead).exchange(query);

    lookUpTwice(device(vanishing, honest));
    assertThat(asked).containsOnlyOnce("dead");
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 7})
  void aGatewayThatDripsRepliesJustInTimeIsLeft(int seconds) {
    Transport dripping = named("dripping", taking(seconds, zones.unbound.transport()));
    Validator device = device(dripping, honest).cachedZones(0).build();
    lookUp(device, WWW);
    asked.clear();

    assertThat(verdict(lookUp(device, WWW))).isEqualTo(truth);
    assertThat(asked).containsExactly("honest");
  }

  @Test
  void gatewaysThatTogetherUseUpALookupsTimeDoSoOnlyOnce() {
    Transport[] gateways = new Transport[9];
    Arrays.fill(gateways, taking(4, dead));
    gateways[8] = honest;
    Validator device = device(gateways).build();

    assertThat(lookUp(device, WWW).reason().orElseThrow()).contains("more than 30 seconds");
    assertThat(verdict(lookUp(device, WWW))).isEqualTo(truth);
  }

  @Test
  void gatewaysMayComeAndGo() throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    AtomicReference<List<InetSocketAddress>> known = new AtomicReference<>(List.of());
    Gateway gateway = Gateway.forwardingTo(List.of(zones.unbound.transport())).build();
    try (DnsServer server = DnsServer.builder(gateway).build();
        Validator device =
            Validator.through(Gateways.at(known::get, Duration.ofSeconds(20)))
                .anchors(zones.anchors())
                .cachedAnswers(0)
                .build()) {
      InetSocketAddress live = server.listen(new InetSocketAddress(loopback, 0));
      assertThat(lookUp(device, WWW).reason()).contains("no gateway is known");

      known.set(List.of(new InetSocketAddress(loopback, Daemon.freePort()), live));
      assertThat(verdict(lookUp(device, WWW))).isEqualTo(truth);

      known.set(known.get().subList(0, 1));
      assertThat(lookUp(device, WWW).status()).isEqualTo(Status.ERROR);
    }
  }

  @Test
  void leavingAndComingBackDoesNotEndBeingSetAside() {
    InetSocketAddress first = new InetSocketAddress("127.0.0.1", 1);
    InetSocketAddress second = new InetSocketAddress("127.0.0.1", 2);
    List<InetSocketAddress> known = new ArrayList<>(List.of(first, second));
    Gateways gateways = Gateways.at(() -> known, Duration.ofSeconds(1));
    gateways.rotation.setAside(gateways.rotation.order().get(0), "it lied");
    known.remove(first);
    assertThat(gateways.rotation.order()).hasSize(1);
    known.add(first);
    gateways.rotation.demote(gateways.rotation.order().get(0));
    assertThat(gateways.rotation.order().get(0).name).isEqualTo("127.0.0.1:2");
  }

  private void lookUpTwice(Validator.Builder builder) {
    Validator device = builder.build();
    assertThat(verdict(lookUp(device, WWW))).isEqualTo(truth);
    assertThat(verdict(lookUp(device, WWW))).isEqualTo(truth);
  }

  private Validator.Builder device(Transport... gateways) {
    return Validator.through(new Gateways(GatewayRotation.of(List.of(gateways), nanos::get)))
        .cachedAnswers(0)
        .anchors(zones.anchors());
  }

  private Transport taking(int seconds, Transport gateway) {
    return query -> {
      nanos.addAndGet(Duration.ofSeconds(seconds).toNanos());
      return gateway.exchange(query);
    };
  }

  private Transport named(String name, Transport gateway) {
    return query -> {
      asked.add(name);
      return gateway.exchange(query);
    };
  }
}
