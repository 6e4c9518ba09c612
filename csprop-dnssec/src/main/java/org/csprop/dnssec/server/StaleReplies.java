package org.csprop.dnssec.server;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Record;

/**
 * Gives cached replies past their TTL while no fresh one can be had (RFC 8767). Only the server's
 * event loop calls this.
 */
final class StaleReplies {
  /** How long a client waits for a fresh reply before it gets a stale one. */
  static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(1800);

  /** A stale reply's TTL, and for how long nothing is asked again after a failure. */
  private static final int SECONDS = 30;

  private static final int MAX_SPOILT = 1024;

  private final ReplyCache cache;
  private final LongSupplier nanoTime;

  /**
   * When each question was last asked with a bogus reply. It covers every key with that question.
   */
  private final Map<String, Long> spoiltAt = new HashMap<>();

  private long allSpoiltAt;

  StaleReplies(ReplyCache cache, LongSupplier nanoTime) {
    this.cache = cache;
    this.nanoTime = nanoTime;
    allSpoiltAt = nanoTime.getAsLong() - 1;
  }

  /** Returns the reply to a query from an old entry, if its responder still stands by that. */
  byte @Nullable [] get(String key, byte[] query) {
    ReplyCache.Entry entry = cache.entry(key);
    if (entry == null || entry.staleSeconds == null) {
      return null;
    }
    long spoilt = spoiltAt.getOrDefault(QueryKey.question(key), allSpoiltAt);
    boolean isSpoilt = entry.begunAt - spoilt < 0 || entry.begunAt - allSpoiltAt < 0;
    long seconds = Math.min(SECONDS, entry.staleSeconds.getAsLong());
    return !isSpoilt && seconds > 0 ? entry.reply.stale(query, (int) seconds) : null;
  }

  /** Tells whether the last try at a fresh reply failed so lately that another is not worth it. */
  boolean hasJustFailed(ReplyCache.Entry entry) {
    return entry.hasFailed
        && nanoTime.getAsLong() - entry.failedAt < TimeUnit.SECONDS.toNanos(SECONDS);
  }

  void noteFailure(String key) {
    ReplyCache.Entry entry = cache.entry(key);
    if (entry != null) {
      entry.hasFailed = true;
      entry.failedAt = nanoTime.getAsLong();
    }
  }

  /** No reply to this question is given stale if it was asked for before the forgery was. */
  void spoil(Record question, long begunAt) {
    if (spoiltAt.size() < MAX_SPOILT) {
      spoiltAt.merge(QueryKey.question(question), begunAt, (a, b) -> a - b > 0 ? a : b);
    } else {
      // Forgetting only some would let a flood of bogus names bring those back.
      spoiltAt.clear();
      allSpoiltAt = nanoTime.getAsLong();
    }
  }
}
