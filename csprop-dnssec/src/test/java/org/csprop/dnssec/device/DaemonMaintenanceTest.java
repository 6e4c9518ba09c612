package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.device.RollingZone.A;
import static org.csprop.dnssec.device.RollingZone.B;
import static org.csprop.dnssec.device.RollingZone.anchors;
import static org.csprop.dnssec.device.RollingZone.day;
import static org.csprop.dnssec.device.RollingZone.revoked;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.csprop.dnssec.device.daemon.DaemonMaintenance;
import org.csprop.dnssec.device.daemon.Leeway;
import org.csprop.dnssec.device.daemon.LocalResolver;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.InMemoryLoop;
import org.csprop.dnssec.fixture.ZoneSigner;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.BuildDate;
import org.csprop.ops.Meters;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Type;

/** A daemon's watch over its clock, anchors and gateways, run by hand. */
class DaemonMaintenanceTest {
  private final RollingZone zone = new RollingZone();
  private final AtomicLong nanos = new AtomicLong();
  private final AtomicInteger forgotten = new AtomicInteger();
  private final AtomicInteger queries = new AtomicInteger();
  private boolean gatewayIsUp = true;
  private final InMemoryLoop loop = new InMemoryLoop();
  private LocalResolver resolver;
  private DaemonMaintenance upkeep;
  @AutoClose private ManagedAnchors managed;
  @TempDir private Path dir;

  private final Transport gateway =
      query -> {
        queries.incrementAndGet();
        if (!gatewayIsUp) {
          throw new IOException("no answer");
        }
        return zone.inMemory().exchange(query);
      };

  private final Clock clock =
      new Clock() {
        @Override
        public Instant instant() {
          return zone.now;
        }

        @Override
        public ZoneId getZone() {
          return ZoneOffset.UTC;
        }

        @Override
        public Clock withZone(ZoneId other) {
          return this;
        }
      };

  @BeforeEach
  void start() throws IOException {
    start(gateway);
  }

  @Test
  void theDaemonFollowsARolloverAndNeverTrustsTheOldKeyAgain() throws IOException {
    live(0, List.of(A), B);
    live(15, List.of(A), B);
    assertThat(forgotten).hasValue(0);
    live(31, List.of(A), B);
    live(40, List.of(B, revoked(A)));
    assertThat(forgotten).hasValue(2);
    assertThat(isSecure()).isTrue();

    managed.close();
    start();
    zone.publish(41, List.of(A));
    assertThat(isSecure()).isFalse();
  }

  @Test
  void aClockSetBackBeforeTheStoredFloorIsWrong() throws IOException {
    live(50, List.of(A));
    zone.publish(1, List.of(A));
    assertThat(isSecure()).isFalse();
    assertThat(upkeep.trouble().orElseThrow()).contains("clock looks wrong", day(50).toString());
  }

  @Test
  void aGatewayThatHidesTheKeysGivesWayToAnother() throws IOException {
    managed.close();
    start(new RollingZone().inMemory(), gateway);
    live(0, List.of(A), B);
    assertThat(managed.trouble()).isPresent();
    live(1, List.of(A), B);
    assertThat(managed.trouble()).isEmpty();
  }

  @Test
  void settingTheClockEmptiesTheCacheAndRefreshesTheAnchorsAtOnce() {
    live(0, List.of(A));
    zone.now = zone.now.plusSeconds(5);
    upkeep.watchClock();
    upkeep.followAnchors();
    assertThat(List.of(forgotten.get(), queries.get())).containsExactly(0, 1);

    zone.now = zone.now.plusSeconds(60);
    upkeep.watchClock();
    upkeep.followAnchors();
    assertThat(List.of(forgotten.get(), queries.get())).containsExactly(1, 2);
  }

  @Test
  void healthFollowsTheGatewaysAtOneProbeASecond() {
    zone.publish(0, List.of(A));
    gatewayIsUp = false;
    assertThat(upkeep.trouble()).contains("cannot validate the keys of .: no answer");
    gatewayIsUp = true;
    assertThat(upkeep.trouble()).isPresent();
    assertThat(queries).hasValue(1);

    nanos.addAndGet(Duration.ofSeconds(1).toNanos());
    assertThat(upkeep.trouble()).isEmpty();
  }

  @Test
  void healthFailsWhileTheKeysDoNotValidateAndSaysWhy() {
    live(0, List.of(A));
    assertThat(health()).isEmpty();
    zone.served.removeIf(record -> record.getType() == Type.RRSIG);
    assertThat(health().orElseThrow()).contains("keys of .", "strips DNSSEC");
    zone.served.clear();
    assertThat(health().orElseThrow()).contains("strip DNSSEC");
    zone.publish(0, List.of(B));
    assertThat(health().orElseThrow()).contains("matches its trust anchor");
    zone.publish(0, List.of(A));
    assertThat(health()).isEmpty();
    zone.now = day(400);
    assertThat(health().orElseThrow()).contains("has expired", "the clock");
  }

  @Test
  void healthCoversEveryAnchoredZone() throws IOException {
    ZoneSigner lan = ZoneSigner.generate(Dns.name("lan"), 257, 8, 1024);
    live(0, List.of(A));
    Validator both =
        Validator.through(gateway).anchors(anchors(A, lan)).clock(clock, BuildDate.read()).build();
    upkeep.reconfigure(both.settings(), new Leeway(Duration.ZERO, Duration.ZERO));
    assertThat(health().orElseThrow()).contains("keys of lan.");
  }

  @Test
  void runningOutOfMemoryInTheBackgroundIsNotHidden() throws Exception {
    CompletableFuture<Throwable> heard = new CompletableFuture<>();
    OutOfMemoryError error = new OutOfMemoryError("made up");
    managed.close();
    start(
        query -> {
          Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> heard.complete(e));
          throw error;
        });
    try (DaemonMaintenance running = upkeep) {
      running.start(() -> 0, () -> {});
      assertThat(heard.get(2, TimeUnit.MINUTES)).isSameAs(error);
    }
  }

  private void start(Transport... gateways) throws IOException {
    managed = ManagedAnchors.open(dir.resolve("state"), anchors(A));
    Validator validator =
        Validator.through(Gateways.of(List.of(gateways)))
            .anchors(anchors(A))
            .clock(clock, BuildDate.read())
            .build();
    resolver =
        new LocalResolver(
            validator.settings(),
            loop.lookups,
            new Leeway(Duration.ZERO, Duration.ZERO),
            Meters.NONE);
    upkeep =
        new DaemonMaintenance(resolver, managed.tracker, forgotten::incrementAndGet, nanos::get);
    forgotten.set(0);
  }

  /** Lets time pass until a day, on both clocks. */
  private void live(int day, List<ZoneSigner> signers, ZoneSigner... others) {
    nanos.addAndGet(Duration.between(zone.now, day(day)).toNanos());
    zone.publish(day, signers, others);
    upkeep.watchClock();
    upkeep.followAnchors();
  }

  private Optional<String> health() {
    nanos.addAndGet(Duration.ofSeconds(1).toNanos());
    return upkeep.trouble();
  }

  private boolean isSecure() throws IOException {
    byte[] reply = loop.waitingFor(resolver).inMemory().exchange(Dns.query(". DNSKEY").toWire());
    return new Message(reply).getHeader().getFlag(Flags.AD);
  }
}
