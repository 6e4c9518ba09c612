package org.csprop.dnssec.device.validate;

import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.xbill.DNS.Message;
import org.xbill.DNS.Section;

/** Caps the work that one lookup can be made to do, by a gateway or by a hostile zone. */
@SuppressWarnings("EnumOrdinal") // It only indexes the counts.
public final class LookupBudget {
  /** The kinds of work, each with its cap. */
  enum Work {
    QUERY(64, "queries"),
    ALIAS(16, "aliases"),
    SIGNATURE(128, "signature checks"),
    FAILED_SIGNATURE(8, "failed signature checks"),
    KEPT_RECORD(1024, "DS, DNSKEY, NSEC and NSEC3 records and signatures"),
    DENIAL_RECORD(256, "NSEC and NSEC3 records"),
    NSEC3_HASH(256, "NSEC3 hashes");

    private final int cap;
    private final String label;

    Work(int cap, String label) {
      this.cap = cap;
      this.label = label;
    }
  }

  /** No query starts after this, however slowly the gateway gave each reply. */
  private static final long MAX_SECONDS = 30;

  /** A lookup may keep nearly all that its replies hold. */
  private static final int MAX_REPLY_BYTES = 1 << 20;

  /** A record's objects, with three names that were compressed from their full length. */
  private static final int RECORD_BYTES = 1024;

  /** About as many rounds of NSEC3 take as long as one signature check. */
  private static final int DIGESTS_PER_CHECK = 32;

  private static final int KINDS = Work.values().length;

  private final int[] spent = new int[KINDS];
  private final LongSupplier nanoTime;
  private final long start;

  private int replyBytes;
  private int records;
  private long zoneBytes;
  private long leftInTurn = Long.MAX_VALUE;
  private int earlierQueries;

  public LookupBudget() {
    this(System::nanoTime);
  }

  LookupBudget(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    start = nanoTime.getAsLong();
  }

  boolean isOutOfTime() {
    return nanoTime.getAsLong() - start > TimeUnit.SECONDS.toNanos(MAX_SECONDS);
  }

  void spend(Work work) throws Failure {
    if (spent(work) == work.cap) {
      String reason = "the lookup needs more than " + work.cap + " " + work.label;
      throw work == Work.ALIAS ? Failure.error(reason + "; they may loop") : Failure.bogus(reason);
    }
    if (work == Work.QUERY && isOutOfTime()) {
      throw Failure.error("the lookup took more than " + MAX_SECONDS + " seconds");
    }
    spent[work.ordinal()]++;
  }

  /** Counts a reply of any kind. */
  void countBytes(int bytes) {
    replyBytes += bytes;
  }

  /** Admits a reply whose bytes have been counted. */
  void take(Message reply) throws Failure {
    if (replyBytes > MAX_REPLY_BYTES) {
      throw Failure.bogus("the lookup needs more than " + MAX_REPLY_BYTES + " bytes of replies");
    }
    for (int section = Section.ANSWER; section <= Section.ADDITIONAL; section++) {
      records += reply.getHeader().getCount(section);
    }
  }

  /** Counts a zone that the lookup keeps on the heap, whatever the cache does with it. */
  void hold(Zone zone) {
    zoneBytes += zone.weight();
  }

  /** Allows the work of so many signature checks, before the lookup is next suspended. */
  void startTurn(int checks) {
    leftInTurn = (long) checks * DIGESTS_PER_CHECK;
  }

  /** Call it before work whose result is remembered, so that each turn gets further. */
  void suspendIfTurnIsOver() throws Failure {
    if (leftInTurn <= 0) {
      throw Failure.SUSPENDED;
    }
  }

  void spendCheck() throws Failure {
    spend(Work.SIGNATURE);
    leftInTurn -= DIGESTS_PER_CHECK;
  }

  void spendHash(int iterations) throws Failure {
    spend(Work.NSEC3_HASH);
    leftInTurn -= 1 + iterations;
  }

  /** Returns a bound on the heap that the replies take, with all that was made of them. */
  long heldBytes() {
    return 2L * replyBytes + (long) RECORD_BYTES * (records + spent(Work.NSEC3_HASH)) + zoneBytes;
  }

  /** Renews all but the time, for another attempt at another gateway. */
  void startAgain() {
    earlierQueries = queries();
    replyBytes = 0;
    records = 0;
    zoneBytes = 0;
    Arrays.fill(spent, 0);
  }

  /** Counts the queries of every attempt. */
  int queries() {
    return earlierQueries + spent(Work.QUERY);
  }

  private int spent(Work work) {
    return spent[work.ordinal()];
  }
}
