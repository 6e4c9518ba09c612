package org.csprop.dnssec.gateway.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Record;

/** What one server has done lately: how long it takes, and how it fails. Safe for many threads. */
public final class ServerHistory {
  /** The rank of a server that has not been asked: behind the near ones, and before the slow. */
  public static final int UNKNOWN_RANK = 4;

  /** By how much a wait grows after silence. */
  public static final int BACK_OFF = 3;

  private static final long RANK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int FAULT_RANKS = 100;
  private static final long FIRST_WAIT = TimeUnit.MILLISECONDS.toNanos(400);
  private static final long MIN_WAIT = TimeUnit.MILLISECONDS.toNanos(250);
  private static final long MAX_WAIT = TimeUnit.SECONDS.toNanos(8);
  private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long MEMORY_NANOS = TimeUnit.MINUTES.toNanos(15);
  private static final long LATELY_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final int SILENCES_WHEN_DOWN = 3;
  private static final int MAX_TYPES = 8;

  private final LongSupplier nanoTime;

  /** The types asked about most lately, the latest last. Some servers drop queries by type. */
  private final List<OfType> types = new ArrayList<>(2);

  /** Unanswered queries in a row, of any type and probes included. */
  private int misses;

  private long roundTrip = -1;
  private long variation;
  private long fastest = -1;
  private long fastestAt;
  private long wait = FIRST_WAIT;
  private long changedAt;
  private long smallUntil;
  private boolean isPoor;

  private static final class OfType {
    final int type;

    /** Unanswered queries in a row for whole names. */
    int silences;

    /** The hash of the name that was ignored last. */
    int ignored;

    /** Until when the last answer outweighs any silence. */
    long upUntil;

    /** When the ignored name may be asked again. With a turn of its own, it takes no other's. */
    long ignoredTurnAt;

    long othersTurnAt;

    OfType(int type, long now) {
      this.type = type;
      upUntil = now;
      ignoredTurnAt = now;
      othersTurnAt = now;
    }
  }

  public ServerHistory(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    changedAt = nanoTime.getAsLong();
    smallUntil = changedAt;
  }

  /** Sorts by rank, and keeps the order of equals. Each rank is read once, since it can change. */
  public static <T> List<T> ranked(List<T> servers, ToIntFunction<T> rank) {
    return servers.stream()
        .map(server -> Map.entry(rank.applyAsInt(server), server))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .collect(Collectors.toList());
  }

  /** Returns a number that is lower for a server that is better to ask. */
  public synchronized int rank() {
    forgetIfOld();
    int faults = misses + (isPoor ? 1 : 0);
    return faults * FAULT_RANKS + (roundTrip < 0 ? UNKNOWN_RANK : (int) (roundTrip / RANK_NANOS));
  }

  /** Returns how long a reply may take before the query counts as lost. */
  public synchronized long waitNanos() {
    forgetIfOld();
    return wait;
  }

  /** Likewise, without the back-off. */
  public synchronized long usualWaitNanos() {
    return roundTrip < 0
        ? FIRST_WAIT
        : Math.min(MAX_WAIT, roundTrip + Math.max(MIN_WAIT, 4 * variation));
  }

  /** Likewise for a resolver, whose slow names say nothing of how soon it answers the others. */
  public synchronized long resolverWaitNanos() {
    return fastest < 0 ? usualWaitNanos() : Math.min(usualWaitNanos(), BACK_OFF * fastest);
  }

  /** Tells whether the server keeps ignoring this type, and has not answered it lately. */
  public synchronized boolean isDown(int type) {
    OfType known = find(type);
    return known != null
        && known.silences >= SILENCES_WHEN_DOWN
        && nanoTime.getAsLong() - known.upUntil >= 0;
  }

  /** Tells whether the server is down for this type, or for another with no answer of any since. */
  public synchronized boolean isDownOrMute(int type) {
    return isDown(type)
        || (misses == SILENCES_WHEN_DOWN && types.stream().anyMatch(known -> isDown(known.type)));
  }

  /**
   * Tells whether to send a query now. A server that is down gets one at a time for the name that
   * it ignored last, and one for all others. A lookup that cannot pay for a query takes no turn.
   */
  public synchronized boolean admits(Record question, QueryBudget work) throws QueryBudget.Spent {
    work.checkQuery();
    if (!isDown(question.getType())) {
      return true;
    }
    OfType known = touch(question.getType());
    boolean isIgnored = known.ignored == question.getName().hashCode();
    long now = nanoTime.getAsLong();
    if (now - (isIgnored ? known.ignoredTurnAt : known.othersTurnAt) < 0) {
      return false;
    }
    long next = now + Math.min(wait, work.nanosLeft());
    if (isIgnored) {
      known.ignoredTurnAt = next;
    } else {
      known.othersTurnAt = next;
    }
    return true;
  }

  /** Notes whether the last query ended in an error, or in a reply that is only second best. */
  public synchronized void setPoor(boolean poor) {
    isPoor = poor;
  }

  /** Smooths the round trip as TCP does (RFC 6298). */
  synchronized void answered(int type, long sentAt) {
    changedAt = nanoTime.getAsLong();
    long sample = Math.min(changedAt - sentAt, MAX_WAIT);
    variation = roundTrip < 0 ? sample / 2 : (3 * variation + Math.abs(roundTrip - sample)) / 4;
    roundTrip = roundTrip < 0 ? sample : (7 * roundTrip + sample) / 8;
    wait = usualWaitNanos();
    if (fastest < 0 || sample <= fastest || changedAt - fastestAt >= MEMORY_NANOS) {
      fastest = sample;
      fastestAt = changedAt;
    }
    misses = 0;
    OfType known = touch(type);
    known.silences = 0;
    known.upUntil = changedAt + LATELY_NANOS;
  }

  /**
   * Backs off, unless something has happened since the query was sent. So queries that are lost
   * together count once, and a server that answers others is not blamed for one name. Healthy
   * servers ignore probes, so those count only towards the rank.
   */
  synchronized void wasSilent(Record question, boolean isProbe, long sentAt, int copies) {
    if (sentAt - changedAt < 0) {
      return;
    }
    misses = Math.min(SILENCES_WHEN_DOWN, misses + copies);
    if (isProbe) {
      return;
    }
    changedAt = nanoTime.getAsLong();
    wait = Math.min(MAX_WAIT, wait * BACK_OFF);
    OfType known = touch(question.getType());
    int name = question.getName().hashCode();
    known.ignoredTurnAt = changedAt + REST_NANOS;
    if (known.ignored != name || known.silences < SILENCES_WHEN_DOWN) {
      known.othersTurnAt = known.ignoredTurnAt;
    }
    known.ignored = name;
    known.silences = Math.min(SILENCES_WHEN_DOWN, known.silences + copies);
  }

  /** Tells whether large datagrams from this server are lost on the way, or may be. */
  synchronized boolean needsSmallReplies(int type) {
    OfType known = find(type);
    return smallUntil - nanoTime.getAsLong() > 0
        || (known != null && known.silences >= Attempt.MAX_COPIES - 1);
  }

  synchronized void setNeedsSmallReplies(boolean small) {
    smallUntil = nanoTime.getAsLong() + (small ? MEMORY_NANOS : 0);
  }

  private void forgetIfOld() {
    long now = nanoTime.getAsLong();
    if (now - changedAt >= MEMORY_NANOS) {
      changedAt = now;
      roundTrip = -1;
      wait = FIRST_WAIT;
      isPoor = false;
      misses = 0;
      types.clear();
    }
  }

  private @Nullable OfType find(int type) {
    return types.stream().filter(known -> known.type == type).findFirst().orElse(null);
  }

  private OfType touch(int type) {
    OfType known = find(type);
    if (known == null) {
      known = new OfType(type, nanoTime.getAsLong());
    }
    if (!types.remove(known) && types.size() == MAX_TYPES) {
      types.remove(0);
    }
    types.add(known);
    return known;
  }
}
