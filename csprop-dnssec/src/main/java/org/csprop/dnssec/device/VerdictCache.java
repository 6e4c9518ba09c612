package org.csprop.dnssec.device;

import java.time.Clock;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.csprop.dnssec.device.validate.LookupOutcome;
import org.csprop.dnssec.wire.Records;
import org.csprop.ops.Lru;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Record;

/** A validator's secure and insecure results, each for its TTL. Safe for many threads. */
final class VerdictCache {
  /** Several times an ordinary result's. A larger one counts as several. */
  private static final int MEAN_BYTES = 4096;

  private static final int RECORD_BYTES = 256;

  private final Lru<Record, Entry> entries;
  private final Clock clock;
  private final LongSupplier nanoTime;

  private static final class Entry {
    final LookupResult result;
    final long askedAt;
    final long askedAtNanos;
    final long ttl;
    final long places;

    Entry(LookupResult result, LookupOutcome outcome, long askedAtNanos) {
      this.result = result.aged(0);
      this.askedAtNanos = askedAtNanos;
      askedAt = outcome.time;
      ttl = outcome.ttl();
      long bytes = 0;
      for (Record record : result.answers()) {
        bytes += RECORD_BYTES + 2L * Records.rdata(record).length;
      }
      places = 1 + bytes / MEAN_BYTES;
    }
  }

  VerdictCache(int capacity, Clock clock, LongSupplier nanoTime) {
    entries = new Lru<>(capacity, (question, entry) -> entry.places, (question, entry) -> {});
    this.clock = clock;
    this.nanoTime = nanoTime;
  }

  /** A result ages by the clock and by the timer, and is void if the clock is set back past it. */
  @Nullable LookupResult get(Record question) {
    Entry entry = entries.get(question);
    if (entry == null) {
      return null;
    }
    long byClock = clock.instant().getEpochSecond() - entry.askedAt;
    long byTimer = TimeUnit.NANOSECONDS.toSeconds(nanoTime.getAsLong() - entry.askedAtNanos);
    long age = Math.max(byClock, byTimer);
    if (byClock >= 0 && age < entry.ttl) {
      return entry.result.aged(age);
    }
    entries.remove(question);
    return null;
  }

  void put(LookupResult result, LookupOutcome outcome, long askedAtNanos) {
    if (outcome.ttl() > 0) {
      entries.put(outcome.question, new Entry(result, outcome, askedAtNanos));
    }
  }
}
