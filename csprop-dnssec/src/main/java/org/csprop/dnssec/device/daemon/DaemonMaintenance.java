package org.csprop.dnssec.device.daemon;

import java.io.Closeable;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.csprop.dnssec.device.anchors.AnchorTracker;
import org.csprop.dnssec.device.validate.AnchorSet;
import org.csprop.dnssec.device.validate.Failure;
import org.csprop.dnssec.device.validate.Inquiry;
import org.csprop.dnssec.device.validate.Settings;
import org.csprop.dnssec.transport.GatewayRotation;
import org.csprop.ops.Faults;
import org.csprop.ops.Printable;
import org.csprop.ops.Probe;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** What a daemon does between queries: it watches its clock, its anchors and its gateways. */
public final class DaemonMaintenance implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(DaemonMaintenance.class);
  private static final Duration CLOCK_STEP = Duration.ofSeconds(10);
  private static final Record ROOT_SOA = Record.newRecord(Name.root, Type.SOA, DClass.IN);

  private final LocalResolver resolver;
  private final AnchorTracker anchors;
  private final Runnable forgetReplies;
  private final LongSupplier nanoTime;
  private final Probe probe;

  /** One for each task, so that a silent gateway does not delay the other. */
  private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(2);

  private Instant lastReading;
  private long lastReadAt;
  private long refreshAt;
  private volatile boolean clockWasSet;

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
    probe = new Probe(this::askAnyGateway, nanoTime);
    lastReading = resolver.settings().clock.instant();
    lastReadAt = nanoTime.getAsLong();
    refreshAt = lastReadAt;
    adopt();
  }

  /** Starts the threads. */
  public void start() {
    repeat(this::watchClock);
    repeat(this::followAnchors);
  }

  /** Says why the daemon cannot do its job, if so. It waits up to two seconds for a gateway. */
  public Optional<String> trouble() {
    Settings settings = resolver.settings();
    try {
      settings.checkClock(settings.clock.instant());
    } catch (Failure e) {
      return Optional.of(e.reason);
    }
    return probe.trouble();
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
      clockWasSet = true;
    }
  }

  public void followAnchors() {
    GatewayRotation gateways = resolver.settings().gateways;
    if (!clockWasSet && nanoTime.getAsLong() - refreshAt < 0) {
      return;
    }
    List<GatewayRotation.Member> order = gateways.order();
    if (!order.isEmpty()) {
      clockWasSet = false;
      Duration wait = anchors.refresh(resolver.settings());
      refreshAt = nanoTime.getAsLong() + wait.toNanos();
      adopt();
      if (anchors.lastFetchFailed() && order.size() > 1) {
        // One gateway must not be able to hide a rollover from a device that has others.
        gateways.demote(order.get(0));
      }
    }
  }

  private Optional<String> askAnyGateway() {
    try {
      new Inquiry(resolver.settings(), ROOT_SOA).await().reply();
      return Optional.empty();
    } catch (Failure e) {
      // A gateway for a private tree may refuse the root, and is there all the same.
      return e.rcode == Rcode.REFUSED && resolver.settings().anchors.closest(Name.root) == null
          ? Optional.empty()
          : Optional.of(e.reason);
    }
  }

  private void adopt() {
    Settings old = resolver.settings();
    AnchorSet current = anchors.current();
    Instant floor = Collections.max(List.of(old.floor, anchors.newestInception()));
    if (!current.equals(old.anchors) || !floor.equals(old.floor)) {
      resolver.replace(old.with(current, floor));
      if (!current.equals(old.anchors)) {
        forgetReplies.run();
      }
    }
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
