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
import org.csprop.ops.loop.EventLoop;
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

  private final EventLoop loop;
  private final LoopResponder responder;
  private final FairQueue queue;
  private final ReplyCache cache;
  private final StaleReplies stale;
  private final LongSupplier nanoTime;
  private final Map<String, Job> atWork = new HashMap<>();
  private final LongAdder cached;
  private final LongAdder merged;
  private final LongAdder worked;
  private final LongAdder shed;
  private final LongAdder givenStale;
  private int followers;

  Dispatcher(
      EventLoop loop,
      LoopResponder responder,
      FairQueue queue,
      ReplyCache cache,
      LongSupplier nanoTime,
      Meters meters) {
    this.loop = loop;
    this.responder = responder;
    this.queue = queue;
    this.cache = cache;
    this.nanoTime = nanoTime;
    stale = new StaleReplies(cache, nanoTime);
    String help =
        "Queries of allowed clients. A worker makes a reply afresh, and a merged query shares one.";
    cached = meters.counter("dns_queries", help, "source", "cache");
    merged = meters.counter("dns_queries", help, "source", "merged");
    worked = meters.counter("dns_queries", help, "source", "worker");
    shed = meters.counter("dns_queries", help, "source", "busy");
    givenStale = meters.counter("dns_stale_replies", "Replies that were given past their TTL.");
    meters.gauge("dns_pending_queries", "Queries at work or waiting.", queue::pending);
  }

  /** Returns a fresh cached reply to a datagram, without the objects that waiting would need. */
  byte @Nullable [] cachedReply(byte[] wire) {
    String key = cache.isOn() ? QueryKey.of(wire, false) : null;
    ReplyCache.Entry entry = key == null ? null : cache.entry(key);
    byte[] reply = entry == null ? null : cache.fresh(entry, wire);
    if (reply != null) {
      cached.increment();
    }
    return reply;
  }

  /** Calls {@code done} once, now or later, with the reply or with nothing. */
  void dispatch(byte[] wire, InetAddress client, boolean overTcp, Consumer<Optional<byte[]>> done) {
    Job job = new Job(wire, cache.isOn() ? QueryKey.of(wire, overTcp) : null, overTcp, done);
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

  /** Counts the replies that were given past their TTL. */
  long staleReplies() {
    return givenStale.sum();
  }

  private static byte[] afterBug(Query query, Throwable bug) {
    Faults.escalate(bug);
    LOG.warn("cannot answer {}: {}", query.message().getQuestion().getName(), Printable.of(bug));
    query.allowReuse(0);
    return query.fail(Rcode.SERVFAIL, ExtendedErrorCodeOption.OTHER, "internal error");
  }

  private final class Job implements FairQueue.Task {
    private final byte[] wire;
    private final @Nullable String key;
    private final boolean overTcp;
    private final List<Job> followedBy = new ArrayList<>(0);

    /** Null once the client has had its reply, which may be before the work ends. */
    private @Nullable Consumer<Optional<byte[]>> done;

    private EventLoop.@Nullable Timer patience;
    private @Nullable Query query;
    private long queuedAt;
    private long begunAt;

    Job(byte[] wire, @Nullable String key, boolean overTcp, Consumer<Optional<byte[]>> done) {
      this.wire = wire;
      this.key = key;
      this.overTcp = overTcp;
      this.done = done;
    }

    boolean needsNoWork() {
      if (key == null) {
        return false;
      }
      ReplyCache.Entry entry = cache.entry(key);
      byte[] reply = entry == null ? null : cache.fresh(entry, wire);
      if (reply != null || (entry != null && stale.hasJustFailed(entry) && replyStale())) {
        cached.increment();
        reply(Optional.ofNullable(reply));
        return true;
      }
      if (entry != null && entry.staleSeconds != null && patience == null) {
        patience = loop.schedule(StaleReplies.PATIENCE_NANOS, this::replyStale);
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
      if (!replyStale()) {
        reply(Query.serve(wire, overTcp, BUSY));
      }
    }

    /** Not even an error may keep the turn. */
    @SuppressWarnings("FutureReturnValueIgnored") // The last stage reports what it throws.
    private void work(FairQueue.Turn turn) {
      Query read;
      try {
        read = Query.read(wire, overTcp);
      } catch (Query.Refused e) {
        finish(turn, e.reply().orElse(null));
        return;
      } catch (RuntimeException | Error e) {
        finish(turn, null);
        throw e;
      }
      query = read;
      read.reuse().onForgery = () -> stale.spoil(read.message().getQuestion(), begunAt);
      CompletableFuture<byte[]> reply;
      try {
        reply = responder.respond(read);
      } catch (RuntimeException | Error e) {
        reply = CompletableFuture.failedFuture(e);
      }
      reply.whenComplete((made, bug) -> Faults.reported(() -> answer(turn, read, made, bug)));
    }

    private void answer(
        FairQueue.Turn turn, Query read, byte @Nullable [] made, @Nullable Throwable bug) {
      byte[] reply = null;
      try {
        reply = bug == null ? made : afterBug(read, bug);
      } finally {
        finish(turn, reply);
      }
    }

    private void finish(FairQueue.Turn turn, byte @Nullable [] reply) {
      turn.finish();
      if (key != null) {
        atWork.remove(key, this);
        followers -= followedBy.size();
      }
      // A responder's bytes are read only if it has agreed to a cache, or to the order's change.
      boolean rotates = query != null && query.reuse().rotatesAddresses;
      SharedReply shared =
          reply != null && (key != null || rotates)
              ? new SharedReply(reply, key != null, rotates)
              : null;
      boolean isUnanswered = query != null && query.reuse().isUnanswered;
      if (query != null) {
        remember(query, shared);
      }
      followedBy.add(this);
      for (Job job : followedBy) {
        if (!isUnanswered || !job.replyStale()) {
          job.reply(Optional.ofNullable(shared == null ? reply : shared.forQuery(job.wire, 0)));
        }
      }
      queue.advance();
    }

    private void remember(Query query, @Nullable SharedReply shared) {
      if (key != null && query.reuse().isUnanswered) {
        stale.noteFailure(key);
      } else if (key != null && shared != null) {
        cache.put(key, shared, begunAt, query.reuse());
      }
    }

    /** Tells whether there was a stale reply to give. */
    private boolean replyStale() {
      if (key == null || done == null) {
        return false;
      }
      byte[] reply = stale.get(key, wire);
      if (reply != null) {
        givenStale.increment();
        reply(Optional.of(reply));
      }
      return reply != null;
    }

    private void reply(Optional<byte[]> reply) {
      Consumer<Optional<byte[]>> client = done;
      done = null;
      if (patience != null) {
        patience.cancel();
      }
      if (client != null) {
        client.accept(reply);
      }
    }
  }
}
