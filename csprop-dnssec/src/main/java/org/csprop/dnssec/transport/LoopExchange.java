package org.csprop.dnssec.transport;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.util.concurrent.TimeUnit;
import org.csprop.dnssec.transport.GatewayPath.Plan;
import org.csprop.dnssec.wire.Messages;
import org.csprop.ops.Printable;
import org.csprop.ops.loop.EventLoop;
import org.jspecify.annotations.Nullable;

/**
 * One query to a gateway on an event loop. It starts on one transport, and tries the other when
 * that fails or is slow.
 *
 * <p>Silence on TCP may be a slow name, or a path that drops large packets. So a reply over UDP is
 * held back, and counts against the path only if the one with the proofs never comes.
 */
final class LoopExchange implements ReplyListener {
  /** How long TCP on trial waits before UDP is asked, and again after UDP has answered. */
  private static final long TRIAL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** A few show what is wrong with a path. More would double the load of names that stall. */
  private static final int MAX_SECOND_QUERIES = 16;

  private final GatewayLink link;
  private final byte[] query;
  private final ReplyListener listener;
  private final Plan plan;
  private final long askedAt;
  private final long deadline;
  private EventLoop.@Nullable Timer timer;
  private @Nullable TcpLeg tcp;
  private @Nullable UdpLeg udp;
  private @Nullable IOException tcpFailure;
  private @Nullable IOException udpFailure;
  private byte @Nullable [] heldBack;
  private boolean wasTruncated;
  private boolean isSecondQuery;

  LoopExchange(GatewayLink link, byte[] query, ReplyListener listener) {
    this.link = link;
    this.query = query;
    this.listener = listener;
    plan = link.path.plan();
    askedAt = link.path.now();
    deadline = System.nanoTime() + link.timeout.toNanos();
  }

  void start() {
    if (plan == Plan.UDP) {
      overUdp();
    } else {
      overTcp();
    }
    await(plan == Plan.TCP_ON_TRIAL ? TRIAL_NANOS : link.timeout.toNanos() / 2, this::tryMore);
  }

  /** Hears TCP's reply. */
  @Override
  public void replied(byte[] reply) {
    link.path.heard(reply.length, /* overTcp= */ true);
    succeed(reply);
  }

  /** Hears TCP's failure. */
  @Override
  public void failed(IOException cause) {
    tcpFailure = cause;
    if (udp == null) {
      overUdp();
    } else if (heldBack != null || wasTruncated || udpFailure != null) {
      giveUpOnTcp();
    }
  }

  private void overTcp() {
    tcp = new TcpLeg(link, query, this);
    tcp.send();
  }

  private void overUdp() {
    udp =
        new UdpLeg(
            link,
            query,
            new ReplyListener() {
              @Override
              public void replied(byte[] reply) {
                link.path.heard(reply.length, /* overTcp= */ false);
                wasTruncated = Messages.isTruncated(reply);
                heldBack = wasTruncated ? null : reply;
                udpEnded();
              }

              @Override
              public void failed(IOException cause) {
                udpFailure = cause;
                udpEnded();
              }
            });
    udp.send();
  }

  private void tryMore() {
    await(Long.MAX_VALUE, this::giveUpOnTcp);
    if (tcp == null) {
      overTcp();
      return;
    }
    if (plan == Plan.TCP) {
      tcp.leaveSilentConnection();
    }
    if (udp == null && (plan == Plan.TCP_ON_TRIAL || link.secondQueries < MAX_SECOND_QUERIES)) {
      isSecondQuery = true;
      link.secondQueries++;
      overUdp();
    }
  }

  private void udpEnded() {
    if (heldBack != null && plan == Plan.UDP) {
      succeed(heldBack);
    } else if (tcp == null) {
      overTcp();
    } else if (tcpFailure != null) {
      giveUpOnTcp();
    } else if (hasAnswerOverUdp() && (plan == Plan.TCP_ON_TRIAL || tcp.isConnecting())) {
      await(TRIAL_NANOS, this::giveUpOnTcp);
    }
  }

  private void giveUpOnTcp() {
    if (heldBack != null) {
      if (hasAnswerOverUdp()) {
        link.path.fallBack(
            /* wasSilent= */ tcpFailure == null && tcp != null && !tcp.isConnecting());
      }
      succeed(heldBack);
      return;
    }
    IOException cause = tcpFailure != null && udpFailure != null ? udpFailure : timedOut();
    if (wasTruncated) {
      cause = Transports.truncated(tcpFailure != null ? tcpFailure : cause);
    }
    end();
    if (udp == null) {
      link.path.suspect(askedAt);
    }
    link.path.unanswered(askedAt, Printable.of(cause));
    listener.failed(Transports.noAnswer(link.server, cause));
  }

  private boolean hasAnswerOverUdp() {
    return heldBack != null && Messages.isAnswer(Messages.rcode(heldBack));
  }

  private IOException timedOut() {
    return new SocketTimeoutException("timed out after " + link.timeout.toMillis() + " ms");
  }

  /** Takes the next step after a wait, unless the time is up by then. */
  private void await(long nanos, Runnable step) {
    if (timer != null) {
      timer.cancel();
    }
    long left = deadline - System.nanoTime();
    timer = link.loop.schedule(Math.min(nanos, left), nanos < left ? step : this::giveUpOnTcp);
  }

  private void succeed(byte[] reply) {
    end();
    listener.replied(reply);
  }

  private void end() {
    if (timer != null) {
      timer.cancel();
    }
    if (tcp != null) {
      tcp.cancel();
    }
    if (udp != null) {
      udp.cancel();
    }
    link.secondQueries -= isSecondQuery ? 1 : 0;
  }
}
