package org.csprop.dnssec.gateway.source;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import org.csprop.dnssec.transport.SteeredTransport;
import org.csprop.dnssec.wire.Messages;
import org.csprop.dnssec.wire.Transport;
import org.xbill.DNS.Message;
import org.xbill.DNS.Record;

/**
 * One turn of one server at a question. A silent server gets a question in three datagrams at most
 * (RFC 9520 section 3.1). The third asks for a small reply, in case the path drops large ones.
 */
public final class Attempt {
  public static final int MAX_COPIES = 3;

  private static final int SMALL_UDP = 512;
  private static final long MAX_GAP_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long MIN_TCP_NANOS = TimeUnit.SECONDS.toNanos(3);

  private final Transport server;
  private final ServerHistory history;
  private final int sentBefore;
  private final int copies;
  private final long waitNanos;
  private final boolean isProbe;

  /** The server said nothing, and may yet answer another attempt. */
  @SuppressWarnings("serial")
  public static final class Silence extends IOException {
    private Silence(SocketTimeoutException cause) {
      super(cause.getMessage(), cause);
    }
  }

  /**
   * Plans an attempt. One with several copies is a last hope, and waits for as long as the client's
   * query may. A transport that cannot be steered keeps its own times, and is never silent.
   *
   * @param sentBefore how many copies this server has left unanswered
   * @param waitNanos the silence after which a copy counts as lost
   */
  public Attempt(
      Transport server, ServerHistory history, int sentBefore, int copies, long waitNanos) {
    this(server, history, sentBefore, copies, waitNanos, false);
  }

  /** Likewise. A probe asks about a part of a name, which a healthy server may ignore. */
  public Attempt(
      Transport server,
      ServerHistory history,
      int sentBefore,
      int copies,
      long waitNanos,
      boolean isProbe) {
    this.isProbe = isProbe;
    this.server = server;
    this.history = history;
    this.sentBefore = sentBefore;
    this.copies = copies;
    this.waitNanos = waitNanos;
  }

  /** Returns the reply to a query, which {@code sized} makes for the UDP size to offer. */
  byte[] run(IntFunction<byte[]> sized, Record question, QueryBudget work) throws IOException {
    int type = question.getType();
    long sentAt = work.now();
    if (!(server instanceof SteeredTransport)) {
      try {
        byte[] reply = server.exchange(sized.apply(Messages.MAX_UDP));
        history.answered(type, sentAt);
        return reply;
      } catch (IOException e) {
        history.wasSilent(question, isProbe, sentAt, 1);
        throw e;
      }
    }
    SteeredTransport steered = (SteeredTransport) server;
    boolean wasSmall = history.needsSmallReplies(type);
    long gap = copies > 1 ? Math.min(MAX_GAP_NANOS, waitNanos) : waitNanos;
    byte[] reply = overUdp(steered, datagrams(sized, wasSmall), gap, question, work);
    if (!Messages.isTruncated(reply)) {
      return reply;
    }
    boolean fellBack = smallCopyLeft(sentAt, gap, work).isPresent();
    long tcpAt = work.now();
    try {
      // If the query asked for a small reply, time must be left to ask for a large one.
      long most = wasSmall ? work.nanosLeft() / 2 : work.nanosLeft();
      reply = overTcp(steered, sized.apply(Messages.MAX_UDP), most, work);
    } catch (IOException e) {
      work.check();
      history.setNeedsSmallReplies(false);
      if (!wasSmall) {
        throw e;
      }
      return overUdp(steered, datagrams(sized, false), gap, question, work);
    }
    // A reply that fits no datagram is truncated at any size, so it shows no loss on the path.
    if (fellBack && !wasSmall && reply.length <= Messages.MAX_UDP) {
      long wait = work.now() - tcpAt + Math.min(MAX_GAP_NANOS, history.usualWaitNanos());
      if (losesLargeReply(steered, sized.apply(Messages.MAX_UDP), wait, work)) {
        history.setNeedsSmallReplies(true);
      }
    }
    return reply;
  }

  /** Tells a path that drops large replies from a name that was slow, if there is time to. */
  private static boolean losesLargeReply(
      SteeredTransport steered, byte[] query, long nanos, QueryBudget work) {
    if (work.nanosLeft() < 2 * nanos) {
      return false;
    }
    try {
      steered.overUdp(List.of(query), Duration.ofNanos(nanos), within(nanos, work));
      return false;
    } catch (IOException e) {
      return e instanceof SocketTimeoutException;
    }
  }

  /** Returns when the last copy was sent, if it has been. Copy n leaves after 2^n - 1 gaps. */
  private OptionalLong smallCopyLeft(long sentAt, long gap, QueryBudget work) {
    long at = sentAt + gap * ((1L << (copies - 1)) - 1);
    return sentBefore + copies == MAX_COPIES && work.now() - at >= 0
        ? OptionalLong.of(at)
        : OptionalLong.empty();
  }

  private List<byte[]> datagrams(IntFunction<byte[]> sized, boolean allSmall) {
    List<byte[]> datagrams = new ArrayList<>();
    for (int copy = sentBefore + 1; copy <= sentBefore + copies; copy++) {
      datagrams.add(sized.apply(allSmall || copy == MAX_COPIES ? SMALL_UDP : Messages.MAX_UDP));
    }
    return datagrams;
  }

  private byte[] overUdp(
      SteeredTransport steered, List<byte[]> datagrams, long gap, Record question, QueryBudget work)
      throws IOException {
    long sentAt = work.now();
    long left = work.nanosLeft();
    try {
      Duration wait = within(copies > 1 ? left : gap, work);
      byte[] reply = steered.overUdp(datagrams, Duration.ofNanos(gap), wait);
      boolean isCut = Messages.isTruncated(reply);
      history.answered(
          question.getType(), isCut ? smallCopyLeft(sentAt, gap, work).orElse(sentAt) : sentAt);
      return reply;
    } catch (SocketTimeoutException e) {
      // A copy that had only the last of this query's time does not count as lost.
      int lost = 0;
      while (lost < copies && left >= gap << lost) {
        lost++;
      }
      if (lost > 0) {
        history.wasSilent(question, isProbe, sentAt, lost);
      }
      throw new Silence(e);
    }
  }

  private byte[] overTcp(SteeredTransport steered, byte[] query, long most, QueryBudget work)
      throws IOException {
    // A server can announce the longest reply, and then stall.
    work.hold(Message.MAXLENGTH);
    try {
      long wait = Math.max(MIN_TCP_NANOS, 2 * history.usualWaitNanos());
      return steered.overTcp(query, within(Math.min(wait, most), work));
    } finally {
      work.release(Message.MAXLENGTH);
    }
  }

  private static Duration within(long nanos, QueryBudget work) {
    return Duration.ofNanos(Math.min(nanos, work.nanosLeft())).plusMillis(1);
  }
}
