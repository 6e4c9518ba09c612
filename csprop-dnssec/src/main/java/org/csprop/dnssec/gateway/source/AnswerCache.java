package org.csprop.dnssec.gateway.source;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.csprop.ops.Meters;

/** Keeps whole answers by question, so one answer's records never turn up in another. */
public final class AnswerCache implements Source {
  /** The cache's node and table, the entry, the answer's lists, and the question less its name. */
  private static final int ENTRY_OVERHEAD = 448;

  private final Source source;
  private final LongSupplier nanoTime;
  private final Cache<Question, Entry> cache;
  private final LongAdder hits;
  private final LongAdder misses;

  private static final class Entry {
    final Answer answer;
    final long fetchedAt;

    Entry(Answer answer, long fetchedAt) {
      this.answer = answer;
      this.fetchedAt = fetchedAt;
    }
  }

  public AnswerCache(Source source, long maxBytes, LongSupplier nanoTime, Meters meters) {
    this.source = source;
    this.nanoTime = nanoTime;
    cache =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(maxBytes)
            .weigher(AnswerCache::weight)
            .build();
    String help = "Lookups in the answer cache, those for chains and keys included.";
    hits = meters.counter("dns_answer_cache_lookups", help, "result", "hit");
    misses = meters.counter("dns_answer_cache_lookups", help, "result", "miss");
  }

  @Override
  public Answer fetch(Question question, QueryBudget work) throws IOException {
    long now = nanoTime.getAsLong();
    Entry entry = cache.getIfPresent(question);
    if (entry != null) {
      long age = Math.max(0, TimeUnit.NANOSECONDS.toSeconds(now - entry.fetchedAt));
      if (age < entry.answer.lifetime) {
        hits.increment();
        work.hold(entry.answer.weight());
        return entry.answer.aged(age);
      }
      cache.invalidate(question);
    }
    misses.increment();
    Answer answer = source.fetch(question, work);
    if (answer.lifetime > 0) {
      cache.put(question, new Entry(answer, now));
    }
    return answer;
  }

  private static int weight(Question question, Entry entry) {
    return ENTRY_OVERHEAD + question.record.getName().length() + entry.answer.weight();
  }
}
