package org.csprop.dnssec.gateway.iterate;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.csprop.dnssec.gateway.source.QueryBudget;
import org.csprop.dnssec.wire.Records;
import org.csprop.ops.Lru;
import org.xbill.DNS.Name;

/** Chooses how much of a name to show a zone's servers next (RFC 9156). */
final class Minimiser {
  private static final int MAX_PROBES = 10;
  private static final int SINGLE_LABEL_PROBES = 4;
  private static final int MAX_REMEMBERED = 2048;
  private static final long MEMORY_NANOS = TimeUnit.MINUTES.toNanos(5);

  private final LongSupplier nanoTime;

  /**
   * When each name was seen to be no zone cut. A stale entry only shows a server one more label.
   */
  private final Lru<Name, Long> uncut = new Lru<>(MAX_REMEMBERED);

  Minimiser(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /**
   * Returns the next name to ask about, which in the end is the whole name. It is that at once if
   * further probes could leave too little of the budget for the answer.
   *
   * @param known the part of the name that is known to be in the zone being asked
   * @param probes how many parts have been asked about
   */
  Name next(Name name, Name known, int probes, QueryBudget work) {
    if (probes >= MAX_PROBES || work.isRunningLow()) {
      return name;
    }
    int labels = known.labels();
    while (labels + 1 < name.labels() && isUncut(Records.suffix(name, labels + 1))) {
      labels++;
    }
    int step = probes < SINGLE_LABEL_PROBES ? 1 : (name.labels() - labels) / (MAX_PROBES - probes);
    return Records.suffix(name, Math.min(name.labels(), labels + Math.max(1, step)));
  }

  void noteUncut(Name name) {
    uncut.put(name, nanoTime.getAsLong());
  }

  private boolean isUncut(Name name) {
    Long seenAt = uncut.get(name);
    return seenAt != null && nanoTime.getAsLong() - seenAt < MEMORY_NANOS;
  }
}
