package org.csprop.dnssec.gateway.source;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.xbill.DNS.Type;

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
  private static final int SILENCES_WHEN_DOWN = 3;

  private final LongSupplier nanoTime;

  /** Unanswered queries in a row for A, AAAA and the rest, since some servers drop by type. */
  private final int[] silences = new int[3];

  private long roundTrip = -1;
  private long variation;
  private long wait = FIRST_WAIT;
  private long changedAt;
  private long probeAt;
  private long smallUntil;
  private boolean isPoor;

  public ServerHistory(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    changedAt = nanoTime.getAsLong();
    probeAt = changedAt;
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
    int faults = Arrays.stream(silences).sum() + (isPoor ? 1 : 0);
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

  public synchronized boolean isDown(int type) {
    return silences[group(type)] >= SILENCES_WHEN_DOWN;
  }

  /** Tells whether to send a query now. A server that is down gets one at a time. */
  public synchronized boolean admits(int type) {
    if (!isDown(type)) {
      return true;
    }
    long now = nanoTime.getAsLong();
    if (now - probeAt < 0) {
      return false;
    }
    probeAt = now + wait;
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
    silences[group(type)] = 0;
  }

  /**
   * Backs off, unless something has happened since the query was sent. So queries that are lost
   * together count once, and a server that answers others is not blamed for one name.
   */
  synchronized void wasSilent(int type, long sentAt, int copies) {
    if (sentAt - changedAt >= 0) {
      changedAt = nanoTime.getAsLong();
      probeAt = changedAt + REST_NANOS;
      wait = Math.min(MAX_WAIT, wait * BACK_OFF);
      silences[group(type)] = Math.min(SILENCES_WHEN_DOWN, silences[group(type)] + copies);
    }
  }

  /** Tells whether large datagrams from this server are lost on the way, or may be. */
  synchronized boolean needsSmallReplies(int type) {
    return smallUntil - nanoTime.getAsLong() > 0 || silences[group(type)] >= Attempt.MAX_COPIES - 1;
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
      Arrays.fill(silences, 0);
    }
  }

  private static int group(int type) {
    return type == Type.A ? 0 : type == Type.AAAA ? 1 : 2;
  }
}
