package org.csprop.dnssec.device.daemon;

import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.csprop.dnssec.device.anchors.AnchorTracker;
import org.csprop.dnssec.device.validate.AnchorSet;
import org.csprop.dnssec.device.validate.ClockFloors;
import org.csprop.dnssec.device.validate.Failure;
import org.csprop.dnssec.device.validate.Settings;
import org.csprop.dnssec.transport.GatewayRotation;
import org.csprop.ops.Faults;
import org.csprop.ops.Printable;
import org.csprop.ops.Probe;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xbill.DNS.Name;

/** What a daemon does between queries: it watches its clock, its anchors and its gateways. */
public final class DaemonMaintenance implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(DaemonMaintenance.class);
  private static final Duration CLOCK_STEP = Duration.ofSeconds(10);

  /** Stale replies count as going on until there has been none for this long. */
  private static final long STALE_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final LocalResolver resolver;
  private final AnchorTracker anchors;
  private final Runnable forgetReplies;
  private final LongSupplier nanoTime;
  private final Probe probe;
  private final StateLog states;

  /** One for each task, so that a silent gateway does not delay the other. */
  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);

  private Instant lastReading;
  private long lastReadAt;
  private long refreshAt;
  private volatile boolean refreshesAtOnce;
  private ClockFloors configuredFloors;
  private long staleReplies;
  private long staleAt;

  /**
   * Prepares the upkeep of a resolver, and hands it the managed anchors.
   *
   * @param forgetReplies empties the server's cache
   */
  public DaemonMaintenance(LocalResolver resolver, AnchorTracker anchors, Runnable forgetReplies) {
    this(resolver, anchors, forgetReplies, System::nanoTime);
  }

  public DaemonMaintenance(
      LocalResolver resolver,
      AnchorTracker anchors,
      Runnable forgetReplies,
      LongSupplier nanoTime) {
    this.resolver = resolver;
    this.anchors = anchors;
    this.forgetReplies = forgetReplies;
    this.nanoTime = nanoTime;
    KeyCheck keys = new KeyCheck(nanoTime);
    probe = new Probe(() -> keys.run(resolver.settings()), nanoTime);
    states = new StateLog(new LogRation(LOG::warn, nanoTime));
    lastReading = resolver.settings().clock.instant();
    lastReadAt = nanoTime.getAsLong();
    refreshAt = lastReadAt;
    configuredFloors = resolver.settings().floors;
    resolver.replace(managed(resolver.settings()));
  }

  /**
   * Starts the threads.
   *
   * @param stale counts the replies that the server has given past their TTL
   * @param alsoEachSecond must not wait for the network
   */
  public void start(LongSupplier stale, Runnable alsoEachSecond) {
    repeat(
        () -> {
          watchClock();
          alsoEachSecond.run();
          logChanges(stale.getAsLong());
        });
    repeat(this::followAnchors);
  }

  /** Says why the daemon cannot do its job, if so. It waits up to two seconds for a gateway. */
  public Optional<String> trouble() {
    String clock = clockTrouble();
    return clock != null ? Optional.of(clock) : probe.trouble();
  }

  /**
   * Goes on with other settings, whose anchors are the configured ones. Lookups in hand finish by
   * the old.
   *
   * @throws IllegalArgumentException if the anchors are past the limits, and changes nothing
   */
  public void reconfigure(Settings next, Leeway leeway) throws IOException {
    anchors.configure(next.anchors);
    Settings old;
    synchronized (this) {
      old = resolver.settings();
      configuredFloors = next.floors;
      resolver.reconfigure(managed(next), leeway);
    }
    forgetReplies.run();
    refreshesAtOnce = true;
    old.gateways.close();
  }

  /** Logs what has gone wrong or come right since the last call. */
  public void logChanges(long givenStale) {
    List<GatewayRotation.Member> gateways = resolver.settings().gateways.order();
    states.note("the daemon", gateways.isEmpty() ? "knows no gateway" : null, "has a gateway");
    for (GatewayRotation.Member gateway : gateways) {
      states.note("gateway " + gateway.name, gateway.trouble(), "answers in full again");
    }
    states.note("the clock", clockTrouble() == null ? null : "looks wrong", "looks right again");
    if (givenStale != staleReplies) {
      staleReplies = givenStale;
      staleAt = nanoTime.getAsLong();
    }
    boolean isStale = staleReplies > 0 && nanoTime.getAsLong() - staleAt < STALE_NANOS;
    states.note("stale answers", isStale ? "are being given" : null, "have ended");
    states.endRound();
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }

  /** Verdicts that were reached by a wrong clock, or before a suspend, must not outlive it. */
  public void watchClock() {
    Instant reading = resolver.settings().clock.instant();
    long readAt = nanoTime.getAsLong();
    Duration step = Duration.between(lastReading, reading).minusNanos(readAt - lastReadAt);
    lastReading = reading;
    lastReadAt = readAt;
    if (step.abs().compareTo(CLOCK_STEP) > 0) {
      LOG.info("the clock was set to {}, so the cache starts empty", reading);
      forgetReplies.run();
      refreshesAtOnce = true;
    }
  }

  public void followAnchors() {
    GatewayRotation gateways = resolver.settings().gateways;
    if (!refreshesAtOnce && nanoTime.getAsLong() - refreshAt < 0) {
      return;
    }
    List<GatewayRotation.Member> order = gateways.order();
    if (!order.isEmpty()) {
      refreshesAtOnce = false;
      Duration wait = anchors.refresh(resolver.settings());
      refreshAt = nanoTime.getAsLong() + wait.toNanos();
      adopt();
      if (anchors.lastFetchFailed() && order.size() > 1) {
        // One gateway must not be able to hide a rollover from a device that has others.
        gateways.demote(order.get(0));
      }
    }
  }

  private @Nullable String clockTrouble() {
    Settings settings = resolver.settings();
    Instant now = settings.clock.instant();
    try {
      for (Name zone : settings.anchors.byZone().keySet()) {
        settings.floors.check(zone, now);
      }
      return null;
    } catch (Failure e) {
      return e.reason;
    }
  }

  private synchronized void adopt() {
    Settings old = resolver.settings();
    if (!anchors.current().equals(old.anchors)) {
      resolver.replace(managed(old));
      forgetReplies.run();
    }
  }

  private Settings managed(Settings settings) {
    AnchorSet current = anchors.current();
    return settings.with(current, configuredFloors.and(current.floors));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task logs its own failures.
  private void repeat(Runnable task) {
    Runnable guarded =
        () -> {
          try {
            task.run();
          } catch (RuntimeException e) {
            Faults.escalate(e);
            LOG.warn("upkeep failed: {}", Printable.of(e));
          }
        };
    threads.scheduleWithFixedDelay(Faults.vital(guarded), 0, 1, TimeUnit.SECONDS);
  }
}
