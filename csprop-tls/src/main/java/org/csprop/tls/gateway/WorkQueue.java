package org.csprop.tls.gateway;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.csprop.ops.Faults;
import org.csprop.ops.Meters;
import org.csprop.ops.Printable;
import org.csprop.tls.wire.Frame;
import org.csprop.tls.wire.Refusal;
import org.csprop.tls.wire.Refusal.Reason;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The bounded queue in front of the provers. It is fair by start time: a connection that keeps
 * asking waits behind one that asks now and then, and is the first to be turned away. A connection
 * has one job at most. Only the event loop calls it.
 */
final class WorkQueue {
  private static final Logger LOG = LoggerFactory.getLogger(WorkQueue.class);

  /** Runs on a prover's thread, or in the event loop's share. */
  interface Work {
    List<Frame> run() throws Refusal;
  }

  private final Executor provers;
  private final LoopShare loop;
  private final int atOnce;
  private final int capacity;
  private final NavigableSet<Job> queue =
      new TreeSet<>(
          Comparator.<Job>comparingLong(job -> job.start).thenComparingLong(job -> job.number));
  private final Map<ClientConnection, Job> byConnection = new HashMap<>();
  private final AtomicInteger length = new AtomicInteger();
  private long now;
  private long unshared;
  private long submitted;
  private int running;

  /** The provers are handed {@code atOnce} jobs, and {@code capacity} more may wait. */
  WorkQueue(Executor provers, LoopShare loop, int atOnce, int capacity, Meters meters) {
    this.provers = provers;
    this.loop = loop;
    this.atOnce = atOnce;
    this.capacity = capacity;
    meters.gauge("tls_queued_requests", "Requests that wait for a prover.", length::get);
  }

  /** Calls one of the two on the event loop, unless the job is cancelled first. */
  void submit(
      ClientConnection owner,
      int units,
      Work work,
      Consumer<List<Frame>> done,
      Consumer<Refusal> refused) {
    enqueue(newJob(owner, units, work, done, refused));
  }

  /**
   * Like {@link #submit}, for work that costs no more than its units. The event loop may do that
   * itself, but only if no prover is busy, since it might wait for a proof that one is making.
   */
  void submitBounded(
      ClientConnection owner,
      int units,
      Work work,
      Consumer<List<Frame>> done,
      Consumer<Refusal> refused) {
    Job job = newJob(owner, units, work, done, refused);
    if (running > 0 || !loop.tryRun(units, () -> start(job, Runnable::run))) {
      enqueue(job);
    }
  }

  private Job newJob(
      ClientConnection owner,
      int units,
      Work work,
      Consumer<List<Frame>> done,
      Consumer<Refusal> refused) {
    Job job =
        new Job(owner, Math.max(now, owner.workDone), units, submitted++, work, done, refused);
    owner.workDone = job.start + units;
    return job;
  }

  private void enqueue(Job job) {
    queue.add(job);
    byConnection.put(job.owner, job);
    dispatch();
    if (queue.size() > capacity) {
      long latest = queue.last().start;
      Job shed = queue.stream().filter(each -> each.start == latest).findFirst().orElseThrow();
      cancel(shed.owner);
      shed.refused.accept(new Refusal(Reason.BUSY, capacity + " requests are waiting already"));
    }
  }

  /** Drops a connection's job, if it is still waiting. */
  void cancel(ClientConnection owner) {
    Job job = byConnection.remove(owner);
    if (job != null) {
      queue.remove(job);
      length.set(queue.size());
    }
  }

  private void dispatch() {
    while (running < atOnce && !queue.isEmpty()) {
      Job job = queue.first();
      cancel(job.owner);
      start(job, provers);
    }
    length.set(queue.size());
  }

  private void start(Job job, Executor thread) {
    advance(job);
    running++;
    thread.execute(() -> run(job));
  }

  /** Time also passes as work is shared out, or newcomers alone would hold it still for ever. */
  private void advance(Job job) {
    now = Math.max(now, job.start);
    if (!queue.isEmpty()) {
      int sharers = queue.size() + 1;
      unshared += job.units;
      now += unshared / sharers;
      unshared %= sharers;
    }
  }

  private void run(Job job) {
    Runnable outcome = () -> job.refused.accept(new Refusal(Reason.OTHER, "its prover failed"));
    try {
      List<Frame> frames = job.work.run();
      outcome = () -> job.done.accept(frames);
    } catch (Refusal e) {
      outcome = () -> job.refused.accept(e);
    } catch (RuntimeException e) {
      Faults.escalate(e);
      LOG.warn("a prover failed: {}", Printable.of(e));
    } finally {
      finish(job, outcome);
    }
  }

  private void finish(Job job, Runnable outcome) {
    try {
      job.owner
          .channel
          .eventLoop()
          .execute(
              () -> {
                running--;
                dispatch();
                outcome.run();
              });
    } catch (RejectedExecutionException e) {
      LOG.debug("the gateway closed before a proof was ready");
    }
  }

  private static final class Job {
    final ClientConnection owner;
    final long start;
    final int units;
    final long number;
    final Work work;
    final Consumer<List<Frame>> done;
    final Consumer<Refusal> refused;

    Job(
        ClientConnection owner,
        long start,
        int units,
        long number,
        Work work,
        Consumer<List<Frame>> done,
        Consumer<Refusal> refused) {
      this.owner = owner;
      this.start = start;
      this.units = units;
      this.number = number;
      this.work = work;
      this.done = done;
      this.refused = refused;
    }
  }
}
