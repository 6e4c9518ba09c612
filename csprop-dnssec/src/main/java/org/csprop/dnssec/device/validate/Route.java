package org.csprop.dnssec.device.validate;

import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.csprop.dnssec.transport.GatewayRotation;
import org.csprop.dnssec.transport.GatewayRotation.Member;
import org.jspecify.annotations.Nullable;

/** One lookup's way through the gateways. It only moves forward, so each is left once at most. */
final class Route {
  /** Programs give up about now, so a gateway that takes longer is no use even if it is right. */
  private static final long SLOW_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final GatewayRotation gateways;
  private final List<Member> order;
  private final long[] waitedNanos;
  private final BitSet demoted = new BitSet();
  private final BitSet heardInAttempt = new BitSet();
  private int index;
  private long askedAt;

  Route(GatewayRotation gateways) {
    this.gateways = gateways;
    order = gateways.order();
    waitedNanos = new long[order.size()];
  }

  /** Returns the gateway in use, or null once all have failed. */
  @Nullable Member current() {
    return index < order.size() ? order.get(index) : null;
  }

  /** Returns the gateway that sent the last reply. */
  Member lastSender() {
    return order.get(index);
  }

  /** Ends an attempt, and tells whether it took replies from a gateway before the one in use. */
  boolean endAttemptWasMixed() {
    boolean mixed = !heardInAttempt.isEmpty() && heardInAttempt.nextSetBit(0) < index;
    heardInAttempt.clear();
    return mixed;
  }

  /** Moves on to the next gateway, if there is one. */
  boolean leave() {
    return ++index < order.size();
  }

  /** Counts the gateways that have been left. */
  int position() {
    return index;
  }

  void startWaiting() {
    askedAt = gateways.nanoTime.getAsLong();
  }

  void stopWaiting() {
    waitedNanos[index] += gateways.nanoTime.getAsLong() - askedAt;
    if (waitedNanos[index] > SLOW_NANOS && order.size() > 1) {
      demote(index, index + 1);
    }
  }

  /** Notes that the attempt takes a reply from the gateway in use. */
  void noteReply() {
    heardInAttempt.set(index);
  }

  /** Sends the gateways that were left to the back, from this position on. */
  void demoteThoseLeft(int from) {
    demote(from, index);
  }

  private void demote(int from, int to) {
    for (int i = demoted.nextClearBit(from); i < to; i = demoted.nextClearBit(i)) {
      demoted.set(i);
      gateways.demote(order.get(i));
    }
  }
}
