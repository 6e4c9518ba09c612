package org.csprop.dnssec.gateway;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.xbill.DNS.Record;

/** Keeps whole answers by question, so one answer's records never turn up in another. */
final class AnswerCache implements Source {
  private final Source source;
  private final LongSupplier nanoTime;
  private final Cache<Record, Entry> cache;

  private static final class Entry {
    final Answer answer;
    final long fetchedAt;
    final long ttl;

    Entry(Answer answer, long fetchedAt, long ttl) {
      this.answer = answer;
      this.fetchedAt = fetchedAt;
      this.ttl = ttl;
    }
  }

  AnswerCache(Source source, long maxBytes, LongSupplier nanoTime) {
    this.source = source;
    this.nanoTime = nanoTime;
    cache =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(maxBytes)
            .weigher((Record question, Entry entry) -> entry.answer.weight())
            .build();
  }

  @Override
  public Answer fetch(Record question) throws IOException {
    long now = nanoTime.getAsLong();
    Entry entry = cache.getIfPresent(question);
    if (entry != null) {
      long age = Math.max(0, TimeUnit.NANOSECONDS.toSeconds(now - entry.fetchedAt));
      if (age < entry.ttl) {
        return entry.answer.aged(age);
      }
      cache.invalidate(question);
    }
    Answer answer = source.fetch(question);
    long ttl = answer.ttl(question.getType());
    if (ttl > 0) {
      cache.put(question, new Entry(answer, now, ttl));
    }
    return answer;
  }
}
