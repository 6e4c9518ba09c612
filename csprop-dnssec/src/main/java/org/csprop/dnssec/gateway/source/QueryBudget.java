package org.csprop.dnssec.gateway.source;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.xbill.DNS.Name;

/**
 * What one client query may still cost, with its aliases, its name servers' addresses, its chain
 * and its keys. One thread uses it.
 */
public final class QueryBudget implements AutoCloseable {
  private static final int MAX_QUERIES = 100;
  public static final int MAX_SECONDS = 10;
  private static final int LOW_AFTER_SECONDS = 3;
  private static final int MAX_DEPTH = 4;

  /** A referral to many names that do not exist would aim the gateway at their zone. */
  private static final int MAX_MISSING_SERVERS = 5;

  private final LongSupplier nanoTime;
  private final long start;
  private final HeldReplies.Share memory;
  private final List<Name> sought = new ArrayList<>();
  private int queries;
  private int missingServers;

  /** A cap was reached. That says nothing about the question, or about any server. */
  @SuppressWarnings("serial")
  public static final class Spent extends Unresolved {
    public Spent(String summary) {
      super(summary);
    }
  }

  /** Starts a budget that shares its memory with no other. */
  public QueryBudget(LongSupplier nanoTime) {
    this(nanoTime, new HeldReplies(Long.MAX_VALUE, nanoTime));
  }

  /** Starts a budget for this thread, which must close it. */
  public QueryBudget(LongSupplier nanoTime, HeldReplies held) {
    this.nanoTime = nanoTime;
    start = nanoTime.getAsLong();
    memory = held.new Share();
  }

  long now() {
    return nanoTime.getAsLong();
  }

  /** Tells whether no query has been sent, and next to no time has passed. */
  boolean isUnused() {
    return queries == 0 && nanosSpent() < TimeUnit.SECONDS.toNanos(1);
  }

  /** Tells whether what is left should go only to queries that the answer needs. */
  public boolean isRunningLow() {
    return queries >= MAX_QUERIES / 2
        || nanosSpent() >= TimeUnit.SECONDS.toNanos(LOW_AFTER_SECONDS);
  }

  /** Pays for memory, until it is released or this is closed. */
  public void hold(long bytes) throws Spent {
    if (!memory.take(bytes, nanosLeft())) {
      throw evicted();
    }
  }

  void release(long bytes) {
    memory.giveBack(bytes);
  }

  /** Tells whether this lookup has been told to end, so that others can have its memory. */
  boolean isEvicted() {
    return memory.isEvicted();
  }

  private static Spent evicted() {
    return new Spent("the gateway is short of memory for replies");
  }

  @Override
  public void close() {
    memory.close();
  }

  public long nanosSpent() {
    return nanoTime.getAsLong() - start;
  }

  public long nanosLeft() {
    return TimeUnit.SECONDS.toNanos(MAX_SECONDS) - nanosSpent();
  }

  /** Throws if the lookup may not go on. */
  public void check() throws Spent {
    if (isEvicted()) {
      throw evicted();
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new Spent("the gateway is stopping");
    }
    if (nanosLeft() <= 0) {
      throw new Spent("no answer within " + MAX_SECONDS + " seconds");
    }
  }

  /** Throws if the lookup may not send another query. */
  void checkQuery() throws Spent {
    check();
    if (queries >= MAX_QUERIES) {
      throw new Spent("no answer within " + MAX_QUERIES + " queries");
    }
  }

  /** Pays for one query to another server. */
  void spendQuery() throws Spent {
    checkQuery();
    queries++;
  }

  /**
   * Begins the search for a name server's address, to be ended by {@link #leave}. Returns false if
   * that search is already under way, or would nest too deep.
   */
  public boolean enter(Name server) throws Spent {
    if (missingServers >= MAX_MISSING_SERVERS) {
      throw new Spent(MAX_MISSING_SERVERS + " name servers have no address");
    }
    return sought.size() < MAX_DEPTH && !sought.contains(server) && sought.add(server);
  }

  public void leave(Name server) {
    sought.remove(server);
  }

  public void countMissingServer() {
    missingServers++;
  }
}
