package org.csprop.dnssec.device.daemon;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.csprop.dnssec.device.validate.Attempts;
import org.csprop.dnssec.device.validate.Inquiry;
import org.csprop.dnssec.device.validate.LookupOutcome;
import org.csprop.dnssec.device.validate.Settings;
import org.csprop.dnssec.transport.GatewayRotation.Member;
import org.csprop.dnssec.transport.ReplyListener;
import org.csprop.dnssec.transport.ReplyRoom;
import org.csprop.dnssec.wire.ReuseTerms;
import org.csprop.ops.loop.EventLoop;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Record;

/**
 * Runs lookups on one event loop. One that waits for a gateway holds no thread, only what it has
 * fetched so far, and all of those together have a limit. Only that loop's thread may call this.
 */
public final class WaitingLookups {
  /** A lookup that waits for its first reply holds next to nothing. */
  private static final long MAX_HELD_BYTES = 8 << 20;

  /** More than a cold lookup needs. After so many, other clients get their turn. */
  private static final int CHECKS_PER_TURN = 8;

  /** Takes a query to a gateway. */
  public interface Courier {
    void send(Member gateway, byte[] query, ReplyListener listener);
  }

  private final Executor loop;
  private final Courier courier;
  private final int checksPerTurn;
  private final Set<Running> holding = new HashSet<>();
  private final Queue<Running> interrupted = new ArrayDeque<>();
  private long heldBytes;

  public WaitingLookups(EventLoop loop) {
    this(loop, from(loop, new ReplyRoom()), CHECKS_PER_TURN);
  }

  public WaitingLookups(Executor loop, Courier courier, int checksPerTurn) {
    this.loop = loop;
    this.courier = courier;
    this.checksPerTurn = checksPerTurn;
  }

  /** Tells of a bogus reply at once, though the lookup may go on at another gateway. */
  CompletableFuture<LookupOutcome> lookUp(Settings settings, Record question, ReuseTerms terms) {
    Running lookup = new Running(new Attempts(settings, question, checksPerTurn), terms);
    lookup.advance();
    return lookup.result;
  }

  /** Returns the inquiry once its reply is ready. */
  CompletableFuture<Inquiry> settle(Inquiry inquiry) {
    Delivery delivery = new Delivery(inquiry);
    delivery.proceed(null, null);
    return delivery.settled;
  }

  private static Courier from(EventLoop loop, ReplyRoom room) {
    return (gateway, query, listener) -> gateway.send(loop, room, query, listener);
  }

  /** One gets to go on in each of the loop's turns, however many there are. */
  private void resumeOne() {
    Running next = interrupted.element();
    next.advance();
    interrupted.remove();
    if (!interrupted.isEmpty()) {
      loop.execute(this::resumeOne);
    }
  }

  private final class Delivery implements ReplyListener {
    final CompletableFuture<Inquiry> settled = new CompletableFuture<>();
    private final Inquiry inquiry;

    Delivery(Inquiry inquiry) {
      this.inquiry = inquiry;
    }

    @Override
    public void replied(byte[] reply) {
      proceed(reply, null);
    }

    @Override
    public void failed(IOException cause) {
      proceed(null, cause);
    }

    /** Reports how the last query ended, if there was one, and sends the next. */
    void proceed(byte @Nullable [] reply, @Nullable IOException failure) {
      try {
        if (settled.isDone()) {
          return;
        }
        if (reply != null) {
          inquiry.replied(reply);
        } else if (failure != null) {
          inquiry.failed(failure);
        }
        Member gateway = inquiry.nextGateway();
        if (gateway == null) {
          settled.complete(inquiry);
        } else {
          courier.send(gateway, inquiry.query(), this);
        }
      } catch (RuntimeException | Error e) {
        settled.completeExceptionally(e);
      }
    }
  }

  private final class Running {
    final CompletableFuture<LookupOutcome> result = new CompletableFuture<>();

    /** Dropped at the end, since a reply that is still to come keeps this object alive. */
    private @Nullable Attempts attempts;

    private final ReuseTerms terms;
    private @Nullable CompletableFuture<Inquiry> awaiting;
    private boolean hasToldOfForgery;
    private long held;

    Running(Attempts attempts, ReuseTerms terms) {
      this.terms = terms;
      this.attempts = attempts;
    }

    void advance() {
      try {
        if (attempts != null) {
          advance(attempts);
        }
      } catch (RuntimeException | Error e) {
        fail(e);
      }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The last stage cannot throw.
    private void advance(Attempts current) {
      LookupOutcome outcome = current.advance();
      if (current.hasMetForgery() && !hasToldOfForgery) {
        hasToldOfForgery = true;
        terms.onForgery.run();
      }
      if (outcome != null) {
        end(outcome);
        return;
      }
      hold(current.heldBytes());
      while (heldBytes > MAX_HELD_BYTES) {
        Collections.max(holding, Comparator.comparingLong(lookup -> lookup.held)).giveUp();
      }
      if (attempts == null) {
        return;
      }
      Inquiry awaited = current.awaited();
      if (awaited != null) {
        awaiting = settle(awaited);
        awaiting.whenComplete((ready, bug) -> resume(bug));
      } else if (interrupted.add(this) && interrupted.size() == 1) {
        loop.execute(WaitingLookups.this::resumeOne);
      }
    }

    private void resume(@Nullable Throwable bug) {
      awaiting = null;
      if (bug == null) {
        advance();
      } else {
        fail(bug);
      }
    }

    private void giveUp() {
      if (attempts != null) {
        end(attempts.abandon("server busy: this lookup held the most memory"));
      }
      if (awaiting != null) {
        // Or its query would go on to the other gateways.
        awaiting.cancel(false);
      }
    }

    private void end(LookupOutcome outcome) {
      release();
      result.complete(outcome);
    }

    private void fail(Throwable bug) {
      release();
      result.completeExceptionally(bug);
    }

    private void release() {
      attempts = null;
      hold(0);
    }

    private void hold(long bytes) {
      if (bytes > 0) {
        holding.add(this);
      } else if (held > 0) {
        holding.remove(this);
      }
      heldBytes += bytes - held;
      held = bytes;
    }
  }
}
