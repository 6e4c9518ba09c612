package org.csprop.dnssec.server;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.csprop.ops.Lru;
import org.csprop.ops.Meters;
import org.jspecify.annotations.Nullable;

/** Keeps replies as bytes by {@link QueryKey}, so that a hit costs one copy. */
final class ReplyCache {
  /** The objects around an entry's bytes, and its share of the table. */
  private static final int ENTRY_OVERHEAD = 240;

  private final Lru<String, Entry> cache;
  private final LongSupplier nanoTime;
  private volatile long clearedAt;

  private static final class Entry {
    final SharedReply reply;
    final long begunAt;
    final long seconds;

    Entry(SharedReply reply, long begunAt, long seconds) {
      this.reply = reply;
      this.begunAt = begunAt;
      this.seconds = seconds;
    }
  }

  ReplyCache(long maxBytes, LongSupplier nanoTime, Meters meters) {
    this.nanoTime = nanoTime;
    clearedAt = nanoTime.getAsLong() - 1;
    cache =
        new Lru<>(
            maxBytes, (key, e) -> ENTRY_OVERHEAD + key.length() + e.reply.size(), (key, e) -> {});
    meters.gauge("dns_cached_replies", "Replies in the cache.", cache::size);
  }

  byte @Nullable [] get(String key, byte[] query) {
    Entry entry = cache.get(key);
    if (entry == null) {
      return null;
    }
    long age = TimeUnit.NANOSECONDS.toSeconds(nanoTime.getAsLong() - entry.begunAt);
    if (age < entry.seconds && isCurrent(entry.begunAt)) {
      return entry.reply.forQuery(query, (int) age);
    }
    cache.remove(key);
    return null;
  }

  /** Keeps a reply, whose TTLs run from the time at which the work on it began. */
  void put(String key, SharedReply reply, long begunAt, long maxSeconds) {
    long seconds = Math.min(maxSeconds, reply.leastTtl());
    if (seconds > 0) {
      cache.put(key, new Entry(reply, begunAt, seconds));
    }
  }

  /** Tells whether work that began then did so after the cache was last cleared. */
  boolean isCurrent(long begunAt) {
    return begunAt - clearedAt > 0;
  }

  /** Drops every reply, and those that are being made. */
  void clear() {
    clearedAt = nanoTime.getAsLong();
    cache.clear();
  }
}
