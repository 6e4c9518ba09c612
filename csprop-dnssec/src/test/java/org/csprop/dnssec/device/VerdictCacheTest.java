package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.Devices.lookUp;
import static org.csprop.dnssec.fixture.Devices.verdict;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.csprop.dnssec.fixture.Cases;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.MovingClock;
import org.csprop.dnssec.transport.GatewayRotation;
import org.csprop.dnssec.wire.Transport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** The library's cache of results. */
class VerdictCacheTest {
  private static final String WWW = "www.evil.com A";

  private final Hierarchy zones = Hierarchy.get();
  private final MovingClock clock = new MovingClock();
  private final List<Record> address =
      zones.zoneSigner("evil.com.").signed("www.evil.com. 100 A 192.0.2.1");
  private final Transport gateway = zones.lying(Lies.reply(WWW, Rcode.NOERROR, address, List.of()));

  @Test
  void everyVerdictIsGivenAgainAndNoFailure() {
    Validator device = device(zones.gateway()).build();
    for (Cases.Case c : Cases.all()) {
      LookupResult first = lookUp(device, c.question());
      LookupResult again = lookUp(device, c.question());
      assertThat(verdict(again)).isEqualTo(verdict(first));
      assertThat(again.reason()).isEqualTo(first.reason());
      assertThat(again.roundTrips() == 0).as(c.question()).isEqualTo(c.truth().contains("secure"));
    }
  }

  @Test
  void aResultCountsItsTtlDownAndEndsWithIt() {
    Validator device = device(gateway).build();
    lookUp(device, WWW);
    clock.pass(Duration.ofSeconds(99));
    LookupResult cached = lookUp(device, "WWW.evil.com A");
    assertThat(cached.answers()).extracting(Record::getTTL).containsExactly(1L);
    assertThat(cached.links()).isEmpty();
    clock.pass(Duration.ofSeconds(1));
    assertThat(lookUp(device, WWW).roundTrips()).isOne();
  }

  @ParameterizedTest
  @CsvSource({"0, 100", "0, -1", "100, -100"})
  void itEndsByTheClockOrByTheTimer(int passed, int set) {
    Validator device = device(gateway).build();
    lookUp(device, WWW);
    clock.pass(Duration.ofSeconds(passed));
    clock.set(Duration.ofSeconds(set));
    assertThat(lookUp(device, WWW).roundTrips()).isOne();
  }

  @Test
  void aDenialLastsAsItsSoaSaysAndNotAtAllWithoutOne() {
    String gone = "gone.unsigned.org A";
    List<Record> soa = Dns.records("unsigned.org. 900 SOA a. b. 1 1 1 1 50");
    Validator device =
        device(zones.lying(Lies.reply(gone, Rcode.NXDOMAIN, List.of(), soa))).build();
    lookUp(device, gone);
    clock.pass(Duration.ofSeconds(49));
    assertThat(lookUp(device, gone).roundTrips()).isZero();
    clock.pass(Duration.ofSeconds(1));
    assertThat(lookUp(device, gone).roundTrips()).isOne();

    Validator without =
        device(zones.tampering(r -> Dns.drop(r, x -> x.getType() == Type.SOA))).build();
    lookUp(without, gone);
    assertThat(lookUp(without, gone).roundTrips()).isOne();
  }

  @Test
  void switchingOffEitherCacheSwitchesItOff() {
    for (Validator.Builder builder :
        List.of(device(gateway).cachedAnswers(0), device(gateway).cachedZones(0))) {
      Validator device = builder.build();
      lookUp(device, WWW);
      assertThat(lookUp(device, WWW).roundTrips()).isOne();
    }
  }

  private Validator.Builder device(Transport transport) {
    return Validator.through(new Gateways(GatewayRotation.of(List.of(transport), clock::nanoTime)))
        .anchors(zones.anchors())
        .clock(clock, Instant.EPOCH);
  }
}
