package org.csprop.dnssec.server;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.csprop.dnssec.wire.LoopResponder;
import org.csprop.dnssec.wire.Query;
import org.csprop.dnssec.wire.Responder;
import org.csprop.ops.Faults;
import org.csprop.ops.Meters;
import org.csprop.ops.Printable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Rcode;

/**
 * Answers a query from the cache, or with an identical one that is at work, or by the responder.
 * Only the server's event loop calls this, and every reply is handed over there.
 */
final class Dispatcher {
  private static final Logger LOG = LoggerFactory.getLogger(Dispatcher.class);
  private static final Responder BUSY =
      query -> query.fail(Rcode.SERVFAIL, ExtendedErrorCodeOption.OTHER, "server busy");

  /** By now a client has given up, and its query would only delay those that have not. */
  private static final long MAX_WAIT_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final LoopResponder responder;
  private final FairQueue queue;
  private final @Nullable ReplyCache cache;
  private final LongSupplier nanoTime;
  private final Map<String, Job> atWork = new HashMap<>();
  private final LongAdder cached;
  private final LongAdder merged;
  private final LongAdder worked;
  private final LongAdder shed;
  private int followers;

  Dispatcher(
      LoopResponder responder,
      FairQueue queue,
      @Nullable ReplyCache cache,
      LongSupplier nanoTime,
      Meters meters) {
    this.responder = responder;
    this.queue = queue;
    this.cache = cache;
    this.nanoTime = nanoTime;
    String help = "Queries of allowed clients, by where the reply came from.";
    cached = meters.counter("dns_queries", help, "source", "cache");
    merged = meters.counter("dns_queries", help, "source", "merged");
    worked = meters.counter("dns_queries", help, "source", "worker");
    shed = meters.counter("dns_queries", help, "source", "busy");
    meters.gauge("dns_pending_queries", "Queries at work or waiting.", queue::pending);
  }

  /** Calls {@code done} once, now or later, with the reply or with nothing. */
  void dispatch(byte[] wire, InetAddress client, boolean overTcp, Consumer<Optional<byte[]>> done) {
    Job job = new Job(wire, cache == null ? null : QueryKey.of(wire, overTcp), overTcp, done);
    if (job.needsNoWork()) {
      return;
    }
    job.queuedAt = nanoTime.getAsLong();
    if (queue.offer(client, job)) {
      queue.advance();
    } else {
      job.shed();
    }
  }

  private static byte[] afterBug(Query query, Throwable bug) {
    Faults.escalate(bug);
    LOG.warn("cannot answer {}: {}", query.message().getQuestion().getName(), Printable.of(bug));
    return query.fail(Rcode.SERVFAIL, ExtendedErrorCodeOption.OTHER, "internal error");
  }

  private final class Job implements FairQueue.Task {
    private final byte[] wire;
    private final @Nullable String key;
    private final boolean overTcp;
    private final Consumer<Optional<byte[]>> done;
    private final List<Job> followedBy = new ArrayList<>(0);
    private long queuedAt;
    private long begunAt;

    Job(byte[] wire, @Nullable String key, boolean overTcp, Consumer<Optional<byte[]>> done) {
      this.wire = wire;
      this.key = key;
      this.overTcp = overTcp;
      this.done = done;
    }

    boolean needsNoWork() {
      if (key == null || cache == null) {
        return false;
      }
      byte[] reply = cache.get(key, wire);
      if (reply != null) {
        cached.increment();
        done.accept(Optional.of(reply));
        return true;
      }
      Job leader = atWork.get(key);
      if (leader == null || !cache.isCurrent(leader.begunAt) || followers == FairQueue.QUEUE) {
        return false;
      }
      merged.increment();
      followers++;
      return leader.followedBy.add(this);
    }

    @Override
    public void accept(FairQueue.Turn turn) {
      if (needsNoWork()) {
        turn.finish();
        return;
      }
      begunAt = nanoTime.getAsLong();
      if (begunAt - queuedAt > MAX_WAIT_NANOS) {
        turn.finish();
        shed();
        return;
      }
      worked.increment();
      if (key != null) {
        atWork.put(key, this);
      }
      work(turn);
    }

    void shed() {
      shed.increment();
      done.accept(Query.serve(wire, overTcp, BUSY));
    }

    /** Not even an error may keep the turn. */
    @SuppressWarnings("FutureReturnValueIgnored") // The last stage reports what it throws.
    private void work(FairQueue.Turn turn) {
      Query query;
      try {
        query = Query.read(wire, overTcp);
      } catch (Query.Refused e) {
        finish(turn, e.reply(), 0);
        return;
      } catch (RuntimeException | Error e) {
        finish(turn, Optional.empty(), 0);
        throw e;
      }
      CompletableFuture<byte[]> reply;
      try {
        reply = responder.respond(query);
      } catch (RuntimeException | Error e) {
        reply = CompletableFuture.failedFuture(e);
      }
      reply.whenComplete((made, bug) -> Faults.reported(() -> answer(turn, query, made, bug)));
    }

    private void answer(
        FairQueue.Turn turn, Query query, byte @Nullable [] made, @Nullable Throwable bug) {
      Optional<byte[]> reply = Optional.empty();
      try {
        reply = bug == null ? Optional.ofNullable(made) : Optional.of(afterBug(query, bug));
      } finally {
        finish(turn, reply, bug == null ? query.reusableSeconds() : 0);
      }
    }

    private void finish(FairQueue.Turn turn, Optional<byte[]> reply, long reusableSeconds) {
      turn.finish();
      if (key != null && cache != null) {
        atWork.remove(key, this);
        followers -= followedBy.size();
        Optional<SharedReply> shared = reply.map(SharedReply::new);
        if (shared.isPresent()) {
          cache.put(key, shared.get(), begunAt, reusableSeconds);
        }
        followedBy.forEach(job -> job.done.accept(shared.map(r -> r.forQuery(job.wire, 0))));
      }
      done.accept(reply);
      queue.advance();
    }
  }
}
