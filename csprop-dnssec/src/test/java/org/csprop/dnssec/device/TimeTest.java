package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.device.Lies.reply;
import static org.csprop.dnssec.fixture.Devices.allChecks;
import static org.csprop.dnssec.fixture.Devices.lookUp;
import static org.csprop.dnssec.fixture.Devices.through;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.wire.Records;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.BuildDate;
import org.junit.jupiter.api.Test;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** The clock, TTLs and the cache of validated keys. */
class TimeTest {
  private static final String WWW = "www.example.com A";

  private final Hierarchy zones = Hierarchy.get();
  private final Transport raisedTtls =
      zones.tampering(
          reply ->
              Dns.edit(
                  reply, r -> r.getType() == Type.OPT ? r : Records.withTtl(r, 1_000_000_000)));
  private Instant now = Instant.now();
  private final Clock clock =
      new Clock() {
        @Override
        public Instant instant() {
          return now;
        }

        @Override
        public ZoneId getZone() {
          return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId zone) {
          return this;
        }
      };

  @Test
  void aRaisedTtlIsClampedToTheSignedOne() {
    assertThat(allChecks(raisedTtls, WWW).answers()).map(Record::getTTL).containsOnly(3600L);
    assertThat(allChecks(raisedTtls, "www.unsigned.org A").answers())
        .map(Record::getTTL)
        .containsOnly(604_800L);
  }

  @Test
  void aTtlEndsWithTheSignature() {
    List<Record> answer =
        zones
            .zoneSigner("example.com.")
            .signed(Dns.records("www.example.com. A 192.0.2.1"), now, now.plusSeconds(40));
    Validator device = through(zones.lying(reply(WWW, 0, answer, List.of()))).at(now).build();
    assertThat(lookUp(device, WWW).answers()).map(Record::getTTL).containsExactly(40L);
  }

  @Test
  void aNewChildZoneStartsFromItsCachedParent() {
    Validator device = through(zones.unbound.transport()).build();
    assertThat(lookUp(device, "www.example.org A").links()).hasSize(6);
    assertThat(lookUp(device, "mail.example.org A").links()).hasSize(1);
    LookupResult sibling = lookUp(device, "www.sha1.org A");
    assertThat(sibling.links()).hasSize(3);
    assertThat(sibling.roundTrips()).isEqualTo(3);
  }

  @Test
  void cachedKeysFollowTheInjectedClockBothWays() {
    Validator device = through(raisedTtls).clock(clock, Instant.EPOCH).build();
    assertThat(lookUp(device, WWW).links()).hasSize(6);
    now = now.plusSeconds(3599);
    assertThat(lookUp(device, WWW).links()).hasSize(1);
    now = now.plusSeconds(1);
    assertThat(lookUp(device, WWW).links()).hasSize(6);
    now = now.minusSeconds(1);
    assertThat(lookUp(device, WWW).links()).hasSize(6);
    now = now.plus(Duration.ofDays(400));
    assertThat(lookUp(device, WWW).status()).isEqualTo(Status.BOGUS);
  }

  @Test
  void aZoneIsNotCachedLongerThanItsParent() {
    Validator device = through(raisedTtls).clock(clock, Instant.EPOCH).build();
    lookUp(device, "org SOA");
    now = now.plusSeconds(3000);
    assertThat(lookUp(device, "www.unsigned.org A").links()).hasSize(1);
    assertThat(lookUp(device, "www.unsigned.org A").links()).isEmpty();
    now = now.plusSeconds(600);
    assertThat(lookUp(device, "www.unsigned.org A").links()).hasSize(4);
  }

  @Test
  void theCacheIsBounded() {
    Validator device = through(zones.gateway()).cachedZones(3).build();
    lookUp(device, "www.example.org A");
    lookUp(device, "www.sha1.org A");
    lookUp(device, "www.p384.org A");
    assertThat(lookUp(device, "www.example.org A").links()).hasSize(3);
  }

  @Test
  void aClockBelowTheFloorIsWrongEvenWhereSignaturesWouldPass() {
    Validator device = through(zones.gateway()).clock(clock, now.plusSeconds(1)).build();
    LookupResult result = lookUp(device, WWW);
    assertThat(result.status()).isEqualTo(Status.ERROR);
    assertThat(result.reason().orElseThrow())
        .contains("clock looks wrong", now.truncatedTo(ChronoUnit.SECONDS).toString());
    assertThat(BuildDate.read()).isBetween(Instant.parse("2026-01-01T00:00:00Z"), now);
  }

  @Test
  void a1970ClockIsNamedAndShown() {
    now = Instant.EPOCH;
    for (Validator.Builder device :
        List.of(
            through(zones.gateway()).at(Instant.EPOCH),
            through(zones.gateway()).clock(clock, BuildDate.read()))) {
      assertThat(lookUp(device.build(), WWW).reason().orElseThrow())
          .contains("the clock looks wrong", "1970-01-01T00:00:00Z");
    }
  }
}
