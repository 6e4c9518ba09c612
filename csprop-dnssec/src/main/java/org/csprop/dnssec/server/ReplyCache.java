package org.csprop.dnssec.server;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.csprop.dnssec.wire.ReuseTerms;
import org.csprop.ops.Lru;
import org.csprop.ops.Meters;
import org.jspecify.annotations.Nullable;

/** Keeps replies as bytes by {@link QueryKey}, so that a hit costs one copy. */
final class ReplyCache {
  /** The objects around an entry's bytes, and its share of the table. */
  private static final int ENTRY_OVERHEAD = 240;

  private final LongSupplier nanoTime;
  private volatile Lru<String, Entry> cache;
  private volatile long clearedAt;
  private volatile long maxBytes;

  /** It stays past its TTL, until its room is needed. */
  static final class Entry {
    final SharedReply reply;
    final long begunAt;
    final @Nullable LongSupplier staleSeconds;
    private final long seconds;
    private final int size;
    boolean hasFailed;
    long failedAt;

    private Entry(SharedReply reply, long begunAt, long seconds, ReuseTerms terms) {
      this.reply = reply;
      this.begunAt = begunAt;
      this.seconds = seconds;
      staleSeconds = terms.staleSeconds;
      size = reply.size() + terms.staleBytes;
    }
  }

  ReplyCache(long maxBytes, LongSupplier nanoTime, Meters meters) {
    this.nanoTime = nanoTime;
    this.maxBytes = maxBytes;
    cache = table(maxBytes);
    clearedAt = nanoTime.getAsLong() - 1;
    meters.gauge("dns_cached_replies", "Replies in the cache.", () -> cache.size());
  }

  boolean isOn() {
    return maxBytes > 0;
  }

  /** Returns a key's entry, however old, unless it is from before the cache was last cleared. */
  @Nullable Entry entry(String key) {
    Entry entry = cache.get(key);
    return entry != null && isCurrent(entry.begunAt) ? entry : null;
  }

  /** Returns an entry's reply to a query, while its TTL lasts. */
  byte @Nullable [] fresh(Entry entry, byte[] query) {
    long age = TimeUnit.NANOSECONDS.toSeconds(nanoTime.getAsLong() - entry.begunAt);
    return age < entry.seconds ? entry.reply.forQuery(query, (int) age) : null;
  }

  /**
   * Keeps a reply, whose TTLs run from the time at which the work on it began. One that may not be
   * kept still displaces the last.
   */
  void put(String key, SharedReply reply, long begunAt, ReuseTerms terms) {
    long seconds = Math.min(terms.seconds, reply.leastTtl());
    if (seconds > 0) {
      cache.put(key, new Entry(reply, begunAt, seconds, terms));
    } else {
      cache.remove(key);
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

  /** Starts again with this much room. */
  void resize(long bytes) {
    maxBytes = bytes;
    cache = table(bytes);
    clear();
  }

  private static Lru<String, Entry> table(long bytes) {
    return new Lru<>(bytes, (key, e) -> ENTRY_OVERHEAD + key.length() + e.size, (key, e) -> {});
  }
}
