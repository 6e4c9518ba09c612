package org.csprop.dnssec.device;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.csprop.dnssec.device.anchors.AnchorTracker;
import org.csprop.ops.BuildDate;

/**
 * Trust anchors that follow their zones' key rollovers by RFC 5011, kept in a state file. Safe for
 * many threads, and only {@link #refresh} waits for the network.
 */
public final class ManagedAnchors implements Closeable {
  final AnchorTracker tracker;
  private final Instant built = BuildDate.read();
  private final AtomicReference<TrustAnchors> current;

  private ManagedAnchors(AnchorTracker tracker) {
    this.tracker = tracker;
    current = new AtomicReference<>(new TrustAnchors(tracker.current()));
  }

  /**
   * Opens or creates a state file, and holds it until {@link #close}. Exactly the configured zones
   * are managed. An anchor added since the last start is trusted unless it is revoked; withdrawing
   * one starts its zone again from those that are left. A file that cannot be written is still
   * read, and {@link #trouble} tells when a change could not be stored.
   *
   * @throws IOException if the file is in use, damaged, of a later version or not a state file, in
   *     which cases it is untouched
   */
  public static ManagedAnchors open(Path state, TrustAnchors configured) throws IOException {
    return new ManagedAnchors(AnchorTracker.open(state, configured.set));
  }

  /**
   * Returns the keys to trust now, as the same instance until they change. A zone whose keys are
   * all revoked stays anchored, so everything in it is bogus.
   */
  public TrustAnchors current() {
    return current.updateAndGet(
        last -> last.set.equals(tracker.current()) ? last : new TrustAnchors(tracker.current()));
  }

  /**
   * Returns a time that has surely passed: the later of the build date and the newest inception of
   * a validated DNSKEY set, of those zones whose dates count for every anchored name. No reading of
   * the clock goes into it.
   */
  public Instant floor() {
    return Collections.max(List.of(built, tracker.commonFloor()));
  }

  /**
   * Fetches each zone's keys through the validator's gateway, judges them by the managed keys at
   * the validator's clock, and stores what changed. Trouble with the network or the disk goes to
   * the log and to {@link #trouble}; a change that cannot be stored still takes effect.
   *
   * @return the wait until the next refresh
   */
  public Duration refresh(Validator validator) {
    return tracker.refresh(validator.settings());
  }

  /** Returns what went wrong in the last refresh, or that a zone has no key left, as one line. */
  public Optional<String> trouble() {
    return tracker.trouble();
  }

  /** Releases the state file. It does not wait for a refresh, which then stores nothing. */
  @Override
  public void close() throws IOException {
    tracker.close();
  }
}
