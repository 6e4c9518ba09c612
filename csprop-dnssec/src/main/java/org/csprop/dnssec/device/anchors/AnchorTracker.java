package org.csprop.dnssec.device.anchors;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.csprop.dnssec.device.validate.AnchorSet;
import org.csprop.dnssec.device.validate.ClockFloors;
import org.csprop.dnssec.device.validate.Failure;
import org.csprop.dnssec.device.validate.Settings;
import org.csprop.dnssec.device.validate.Verdict;
import org.csprop.ops.Faults;
import org.csprop.ops.Printable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xbill.DNS.Name;

/**
 * Follows the anchored zones' key rollovers by RFC 5011, and stores what it learns. Safe for many
 * threads, and only {@link #refresh} waits for the network.
 *
 * <p>The state records the configured anchors, and compares them at each start and reload.
 * Withdrawing one drops its zone's learnt keys and inception, unless it is revoked and only revoked
 * ones are left.
 */
public final class AnchorTracker implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(AnchorTracker.class);

  /** The wait after trouble with the network, the clock or the disk. */
  private static final Duration SOON = Duration.ofMinutes(1);

  /** The wait after a set that proves nothing: the least retry time of RFC 5011 section 2.3. */
  private static final Duration RETRY = Duration.ofHours(1);

  private final @Nullable AnchorStore store;
  private final @Nullable AnchorDirectory directory;
  private volatile AnchorSet configured;
  private volatile ClockFloors floors;
  private volatile AnchorState state;
  private volatile AnchorSet current;
  private volatile @Nullable String trouble;
  private volatile boolean lastFetchFailed;

  private AnchorTracker(
      @Nullable AnchorStore store,
      @Nullable AnchorDirectory directory,
      AnchorSet configured,
      AnchorState state) {
    this.store = store;
    this.directory = directory;
    this.configured = configured;
    this.state = state;
    floors = state.floors(file());
    current = trusted();
    List<String> troubles = new ArrayList<>();
    save(troubles);
    report(troubles);
  }

  /** Opens or creates a state file, and holds it until {@link #close}. */
  public static AnchorTracker open(Path state, AnchorSet configured) throws IOException {
    AnchorStore store = AnchorStore.open(state);
    try {
      return new AnchorTracker(store, null, configured, store.stored().configure(configured));
    } catch (IllegalArgumentException e) {
      store.close();
      throw new IOException(e.getMessage(), e);
    }
  }

  /**
   * Like {@link #open}, with a file of its own in a directory that validators with any anchors may
   * share. It starts with their revocations, and with what they learnt from anchors that it has
   * too. If the directory cannot be made, it is like {@link #inMemory}.
   */
  public static AnchorTracker openIn(Path directory, AnchorSet configured) throws IOException {
    AnchorDirectory shared = new AnchorDirectory(directory);
    AnchorStore store = shared.claim(configured);
    if (store == null) {
      return inMemory(configured);
    }
    try {
      AnchorState own = store.stored().configure(configured);
      return new AnchorTracker(store, shared, configured, own.learnFrom(shared.states()));
    } catch (IllegalArgumentException | IOException e) {
      store.close();
      throw new IOException(e.getMessage(), e);
    }
  }

  /**
   * Follows rollovers, and stores nothing.
   *
   * @throws IllegalArgumentException if there are more anchors than can be managed
   */
  public static AnchorTracker inMemory(AnchorSet configured) {
    return new AnchorTracker(null, null, configured, AnchorState.EMPTY.configure(configured));
  }

  /** Returns the keys to trust now, as the same instance until they change. Its floors move on. */
  public AnchorSet current() {
    return current;
  }

  /** Returns the latest time that is a floor for every anchored name. */
  public Instant commonFloor() {
    return state.commonFloor();
  }

  /**
   * Takes other configured anchors as a start would, with what the directory knows of them. If they
   * differ, it waits for a refresh that is under way. If it throws, nothing has changed.
   *
   * @throws IllegalArgumentException if there are more than can be managed
   */
  public void configure(AnchorSet next) throws IOException {
    if (!next.byZone().equals(configured.byZone())) {
      change(next);
    }
  }

  private synchronized void change(AnchorSet next) throws IOException {
    AnchorState own = state.configure(next);
    state = directory == null ? own : own.learnFrom(directory.states());
    configured = next;
    floors = state.floors(file());
    current = trusted();
    List<String> troubles = new ArrayList<>();
    save(troubles);
    report(troubles);
  }

  /** Fetches and judges each zone's keys, and returns the wait until the next refresh. */
  public synchronized Duration refresh(Settings settings) {
    List<String> troubles = new ArrayList<>();
    List<Duration> waits = new ArrayList<>();
    for (TrustPoint point : state.active()) {
      if (!point.trusted().isEmpty()) {
        waits.add(refresh(settings, point, troubles));
      }
      // A slow gateway must not keep one zone's revocation off the disk while others are asked for.
      if (!point.keys.equals(state.at(point.zone).keys)) {
        save(new ArrayList<>());
      }
    }
    lastFetchFailed = !troubles.isEmpty();
    if (!save(troubles)) {
      waits.add(SOON);
    }
    report(troubles);
    return waits.isEmpty() ? RETRY : Collections.min(waits);
  }

  /** Returns what went wrong in the last refresh, or that a zone has no key left, as one line. */
  public Optional<String> trouble() {
    return Optional.ofNullable(trouble);
  }

  /** Tells whether the last refresh had trouble that a gateway could cause, as a disk's is not. */
  public boolean lastFetchFailed() {
    return lastFetchFailed;
  }

  /** Releases the state file. It does not wait for a refresh, which then stores nothing. */
  @Override
  public void close() throws IOException {
    if (store != null) {
      store.close();
    }
  }

  private Duration refresh(Settings settings, TrustPoint point, List<String> troubles) {
    String failed = "cannot refresh the anchors of " + point.zone + ": ";
    try {
      ObservedKeySet sighting = ObservedKeySet.fetch(settings, point, now(settings, point.zone));
      KeyRollover rollover = new KeyRollover(point, sighting);
      adopt(point, rollover.apply());
      if (rollover.wasFull()) {
        troubles.add(point.zone + " has more keys than can be tracked, so a new one is ignored");
      }
      return sighting.queryInterval();
    } catch (Failure e) {
      troubles.add(failed + e.reason);
      return e.verdict == Verdict.BOGUS ? RETRY : SOON;
    } catch (RuntimeException e) {
      Faults.escalate(e);
      // Whatever a hostile reply provokes in a library, the next refresh must still come.
      troubles.add(failed + "cannot process the gateway's reply: " + e);
      return SOON;
    }
  }

  private AnchorSet trusted() {
    return new AnchorSet(state.anchors(null).byZone(), ClockFloors.following(() -> floors));
  }

  private @Nullable Path file() {
    return store == null ? null : store.file;
  }

  private Instant now(Settings settings, Name zone) throws Failure {
    Instant now = settings.clock.instant();
    settings.floors.and(floors).check(zone, now);
    return now.truncatedTo(ChronoUnit.SECONDS);
  }

  private void adopt(TrustPoint before, TrustPoint after) {
    state = state.with(after);
    floors = state.floors(file());
    if (!after.trustsTheSameAs(before)) {
      current = trusted();
    }
    for (TrackedKey key : after.keys) {
      if (before.keys.stream().noneMatch(old -> old.state == key.state && old.standsFor(key))) {
        LOG.info("key {} of {} is now {}", key.ds().getFootprint(), after.zone, key.state);
      }
    }
  }

  private boolean save(List<String> troubles) {
    try {
      if (store != null) {
        store.write(state);
      }
      return true;
    } catch (IOException e) {
      troubles.add("cannot store the anchors: " + Printable.of(e));
      return false;
    }
  }

  private void report(List<String> troubles) {
    for (TrustPoint point : state.active()) {
      if (point.trusted().isEmpty()) {
        troubles.add(
            0,
            "every key of " + point.zone + " is revoked, so it is bogus; configure a new anchor");
      }
    }
    String line = troubles.isEmpty() ? null : Printable.of(String.join("; ", troubles));
    if (line != null && !line.equals(trouble)) {
      LOG.warn("{}", line);
    }
    trouble = line;
  }
}
