package org.csprop.dnssec.gateway.source;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/**
 * Lets identical tasks that overlap share one run. A task must never wait for another of the same
 * instance, or two could wait for each other.
 */
public final class InFlight<K, V> {
  private final ConcurrentMap<K, CompletableFuture<V>> running = new ConcurrentHashMap<>();
  private final LongAdder merged;

  /** The work that is shared. */
  public interface Task<V> {
    V run() throws IOException;
  }

  public InFlight(LongAdder merged) {
    this.merged = merged;
  }

  /** Runs the task on this thread, or waits at most {@code nanosLeft} for the same on another. */
  public V run(K key, LongSupplier nanosLeft, Task<V> task) throws IOException {
    while (true) {
      CompletableFuture<V> mine = new CompletableFuture<>();
      CompletableFuture<V> theirs = running.putIfAbsent(key, mine);
      if (theirs == null) {
        return lead(key, mine, task);
      }
      merged.increment();
      try {
        return theirs.get(nanosLeft.getAsLong(), TimeUnit.NANOSECONDS);
      } catch (ExecutionException e) {
        // Another client's query may have used up its allowance elsewhere. This one has its own.
        if (!(e.getCause() instanceof QueryBudget.Spent)) {
          throw e.getCause() instanceof IOException
              ? (IOException) e.getCause()
              : new IOException("an identical request failed", e);
        }
      } catch (TimeoutException e) {
        throw new QueryBudget.Spent("an identical request is taking too long");
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new QueryBudget.Spent("the lookup was ended early");
      }
    }
  }

  private V lead(K key, CompletableFuture<V> result, Task<V> task) throws IOException {
    V value;
    try {
      value = task.run();
    } catch (IOException | RuntimeException | Error e) {
      running.remove(key);
      result.completeExceptionally(e);
      throw e;
    }
    running.remove(key);
    result.complete(value);
    return value;
  }
}
