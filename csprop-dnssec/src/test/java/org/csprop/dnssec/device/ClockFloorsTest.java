package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.Devices.lookUp;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.csprop.dnssec.device.validate.Attempts;
import org.csprop.dnssec.device.validate.Settings;
import org.csprop.dnssec.fixture.Devices;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.ZoneSigner;
import org.csprop.dnssec.wire.Transport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** One anchored zone was signed under a date far ahead, while the device's clock agreed. */
class ClockFloorsTest {
  private final Hierarchy zones = Hierarchy.get();
  private final Instant ahead = Instant.now().plus(Duration.ofDays(400));
  private final TrustAnchors configured =
      TrustAnchors.parse(zones.ds(".") + "\n" + zones.ds("example.org."));
  @TempDir Path dir;

  @Test
  void itsDateLocksOutOnlyItsOwnNamesAndTheMessageNamesTheFile() throws IOException {
    Validator device = afterSeeing("example.org.");
    assertThat(lookUp(device, "www.example.com A").status()).isEqualTo(Status.SECURE);
    for (String question : List.of("www.example.org A", "across.example.com A")) {
      assertThat(lookUp(device, question).reason().orElseThrow())
          .contains(
              "clock looks wrong",
              "the date of example.org. in " + dir.toRealPath().resolve("state"));
    }
    try (ManagedAnchors managed = ManagedAnchors.open(dir.resolve("state"), configured)) {
      assertThat(managed.floor()).isBefore(Instant.now());
      managed.refresh(Devices.through(zones.gateway()).build());
      assertThat(managed.trouble().orElseThrow())
          .contains("anchors of example.org.")
          .doesNotContain("anchors of .");
    }
  }

  @Test
  void aValidatorOnManagedAnchorsFollowsEachZonesFloorWhateverItsOwn() throws IOException {
    try (ManagedAnchors managed = ManagedAnchors.open(dir.resolve("state"), configured)) {
      Validator device =
          Devices.through(zones.gateway())
              .anchors(managed.current())
              .clock(Clock.systemUTC(), managed.floor())
              .build();
      assertThat(lookUp(device, "www.example.org A").status()).isEqualTo(Status.SECURE);
      see("example.org.", managed);
      assertThat(lookUp(device, "www.example.org A").status()).isEqualTo(Status.ERROR);
    }
  }

  @Test
  void theClockGraceJudgesANameAtItsOwnFloor() throws IOException {
    Settings settings = afterSeeing("example.org.").settings();
    Record inside = Dns.question("www.example.org A");
    assertThat(Attempts.run(settings.ignoringStartTimes(inside.getName()), inside).reason())
        .contains("has expired");
    Record outside = Dns.question("www.example.com A");
    assertThat(Attempts.run(settings.ignoringStartTimes(outside.getName()), outside).failure)
        .isNull();
  }

  @Test
  void theRootsDateCountsForEveryName() throws IOException {
    Validator device = afterSeeing(".");
    for (String question : List.of("www.example.org A", "www.example.com A")) {
      assertThat(lookUp(device, question).reason().orElseThrow()).contains("the date of . in");
    }
  }

  private Validator afterSeeing(String zone) throws IOException {
    try (ManagedAnchors managed = ManagedAnchors.open(dir.resolve("state"), configured)) {
      see(zone, managed);
    }
    return Devices.through(zones.gateway())
        .anchors(TrustAnchors.read(dir.toRealPath().resolve("state")))
        .build();
  }

  private void see(String zone, ManagedAnchors managed) {
    ZoneSigner key = zones.keySigner(zone);
    List<Record> keys =
        zones.records(zone, r -> r.getType() == Type.DNSKEY && r.getName().equals(Dns.name(zone)));
    List<Record> signed = key.signed(keys, ahead, ahead.plus(Duration.ofDays(9)));
    Transport early = zones.lying(Lies.reply(zone + " DNSKEY", Rcode.NOERROR, signed, List.of()));
    managed.refresh(Devices.through(early).at(ahead.plusSeconds(1)).build());
  }
}
