package org.csprop.dnssec.gateway.source;

import java.util.Comparator;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Bounds the memory that all lookups hold in replies. When it is used up, the lookup with the
 * greatest product of bytes and age is ended. So lookups that stall make room for those that do
 * not.
 */
public final class HeldReplies {
  private final long limit;
  private final LongSupplier nanoTime;
  private final Set<Share> shares = new HashSet<>();
  private long total;

  /** The part of the total that belongs to lookups which have been told to end. */
  private long leaving;

  public HeldReplies(long limit, LongSupplier nanoTime) {
    this.limit = limit;
    this.nanoTime = nanoTime;
  }

  /** What the lookup on one thread holds. Only that thread calls it. */
  final class Share {
    private final Thread thread = Thread.currentThread();
    private final long start = nanoTime.getAsLong();
    private long bytes;
    private volatile boolean evicted;

    /** Takes room, once others have left it. Returns false if this lookup must end instead. */
    boolean take(long more, long patienceNanos) {
      synchronized (HeldReplies.this) {
        shares.add(this);
        long deadline = nanoTime.getAsLong() + patienceNanos;
        while (!evicted && total + more > limit) {
          if (total - leaving + more > limit) {
            costliest(more).evict();
          } else if (!awaitRoom(deadline - nanoTime.getAsLong())) {
            evict();
          }
        }
        if (!evicted) {
          bytes += more;
          total += more;
        }
        return !evicted;
      }
    }

    void giveBack(long fewer) {
      synchronized (HeldReplies.this) {
        bytes -= fewer;
        total -= fewer;
        leaving -= evicted ? fewer : 0;
        HeldReplies.this.notifyAll();
      }
    }

    boolean isEvicted() {
      return evicted;
    }

    void close() {
      synchronized (HeldReplies.this) {
        shares.remove(this);
        giveBack(bytes);
        if (evicted) {
          // The interrupt was meant for this lookup, and not for the thread's next work.
          Thread.interrupted();
        }
      }
    }

    private Share costliest(long more) {
      long now = nanoTime.getAsLong();
      return shares.stream()
          .filter(share -> !share.evicted)
          .max(Comparator.comparingDouble(share -> share.cost(share == this ? more : 0, now)))
          .orElse(this);
    }

    private double cost(long more, long now) {
      return (double) (bytes + more) * (now - start + 1);
    }

    private void evict() {
      evicted = true;
      leaving += bytes;
      thread.interrupt();
    }

    @SuppressWarnings("WaitNotInLoop") // The caller has the loop.
    private boolean awaitRoom(long nanos) {
      try {
        TimeUnit.NANOSECONDS.timedWait(HeldReplies.this, nanos);
        return evicted || nanos > 0;
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return evicted;
      }
    }
  }
}
