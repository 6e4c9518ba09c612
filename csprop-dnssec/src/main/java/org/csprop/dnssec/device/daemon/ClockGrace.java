package org.csprop.dnssec.device.daemon;

import java.time.Duration;
import java.util.function.LongSupplier;
import org.csprop.dnssec.device.validate.Failure;
import org.csprop.dnssec.device.validate.LookupOutcome;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets a device whose clock is behind find its time servers. For one spell, a lookup that failed
 * because of the clock is made again with only the signatures' start times unchecked. So forged
 * records stay bogus, and so do signatures that had expired by the clock or its floor.
 *
 * <p>The spell starts with the first such answer, since the network may come up long after boot.
 *
 * <p>It runs on the monotonic timer, and nothing from it is cached.
 */
final class ClockGrace {
  private static final Logger LOG = LoggerFactory.getLogger(ClockGrace.class);

  private final LongSupplier nanoTime;
  private boolean started;
  private long startedAt;

  ClockGrace(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** Tells whether to look up again, with settings that ignore start times. */
  boolean covers(Failure failure, Duration length) {
    return failure.suggestsEarlyClock() && isOpen(length);
  }

  /** Tells whether that second lookup, which is never secure, takes the failure's place. */
  boolean admits(Failure failure, LookupOutcome second, Duration length) {
    if (second.failure == null) {
      // Anyone can write a later date on an RRSIG. That alone must not take AD off an answer.
      if (!failure.isBeforeFloor() && !second.acceptedEarlySignature) {
        return false;
      }
      start(length);
    }
    return true;
  }

  private synchronized boolean isOpen(Duration length) {
    return (started ? nanoTime.getAsLong() - startedAt : 0) < length.toNanos();
  }

  private synchronized void start(Duration length) {
    if (!started) {
      started = true;
      startedAt = nanoTime.getAsLong();
      LOG.warn(
          "the clock may be behind: for {} s, signatures that are not valid yet pass without AD",
          length.toSeconds());
    }
  }
}
