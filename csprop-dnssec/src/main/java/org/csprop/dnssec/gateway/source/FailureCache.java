package org.csprop.dnssec.gateway.source;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.csprop.dnssec.wire.Messages;
import org.csprop.ops.Lru;
import org.csprop.ops.Meters;

/** Repeats a question's failure for a while, which doubles if it fails again (RFC 9520). */
public final class FailureCache implements Source {
  private static final int MAX_ENTRIES = 2048;
  private static final long MIN_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long MAX_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** Failures that are further apart than this have nothing to do with each other. */
  private static final long STREAK_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final Source source;
  private final LongSupplier nanoTime;
  private final Lru<Question, Entry> failures = new Lru<>(MAX_ENTRIES);
  private final LongAdder hits;

  private interface Outcome {
    Answer repeat() throws Unresolved;
  }

  private static final class Entry {
    final Outcome outcome;
    final long failedAt;
    final long nanos;

    Entry(Outcome outcome, long failedAt, long nanos) {
      this.outcome = outcome;
      this.failedAt = failedAt;
      this.nanos = nanos;
    }
  }

  public FailureCache(Source source, LongSupplier nanoTime, Meters meters) {
    this.source = source;
    this.nanoTime = nanoTime;
    hits = meters.counter("dns_cached_failures", "Lookups that failed at once, as they just had.");
  }

  @Override
  public Answer fetch(Question question, QueryBudget work) throws IOException {
    Entry last = failures.get(question);
    if (last != null && nanoTime.getAsLong() - last.failedAt < last.nanos) {
      hits.increment();
      return last.outcome.repeat();
    }
    boolean hadWholeBudget = work.isUnused();
    Answer answer;
    try {
      answer = source.fetch(question, work);
    } catch (IOException e) {
      // A cap says something about the question only if nothing else helped to reach it.
      if (!work.isEvicted() && (hadWholeBudget || !(e instanceof QueryBudget.Spent))) {
        remember(question, failing(Unresolved.of(e)));
      }
      throw e;
    }
    if (Messages.isAnswer(answer.rcode)) {
      failures.remove(question);
    } else {
      Answer bare = answer.withoutRecords();
      remember(question, () -> bare);
    }
    return answer;
  }

  /** Keeps the reason alone, since an exception has a stack and causes. */
  private static Outcome failing(Unresolved failure) {
    int code = failure.extendedError;
    String summary = failure.summary;
    return () -> {
      throw new Unresolved(code, summary, "the failure is cached");
    };
  }

  private void remember(Question question, Outcome outcome) {
    long now = nanoTime.getAsLong();
    Entry last = failures.get(question);
    long nanos =
        last != null && now - last.failedAt < STREAK_NANOS
            ? Math.min(MAX_NANOS, 2 * last.nanos)
            : MIN_NANOS;
    failures.put(question, new Entry(outcome, now, nanos));
  }
}
