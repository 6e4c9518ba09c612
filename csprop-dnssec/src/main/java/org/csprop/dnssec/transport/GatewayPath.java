package org.csprop.dnssec.transport;

import java.time.Duration;
import java.util.function.LongSupplier;
import org.csprop.dnssec.wire.Messages;
import org.jspecify.annotations.Nullable;

/** What a device has learnt about the way to one gateway. Safe for many threads. */
final class GatewayPath {
  /** How a query starts. */
  enum Plan {
    TCP,

    /** TCP has failed before, so UDP is soon asked too, and its reply is not held back for long. */
    TCP_ON_TRIAL,
    UDP
  }

  private static final Duration ON_UDP = Duration.ofMinutes(1);

  private final LongSupplier nanoTime;
  private boolean tcpHasWorked;
  private boolean isInDoubt;
  private long udpUntil;
  private boolean proofsOverflow;
  private long heardAt;
  private @Nullable String silence;

  GatewayPath(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    heardAt = nanoTime.getAsLong();
  }

  long now() {
    return nanoTime.getAsLong();
  }

  synchronized Plan plan() {
    if (!isInDoubt) {
      return Plan.TCP;
    }
    return now() - udpUntil < 0 ? Plan.UDP : Plan.TCP_ON_TRIAL;
  }

  /** Whether the gateway has answered over TCP since it last dropped every connection. */
  synchronized boolean tcpHasWorked() {
    return tcpHasWorked;
  }

  synchronized void droppedEveryConnection() {
    tcpHasWorked = false;
  }

  /** Whether a datagram that asks for proofs has come back truncated. */
  synchronized boolean proofsOverflow() {
    return proofsOverflow;
  }

  synchronized void noteOverflow() {
    proofsOverflow = true;
  }

  /** Only a reply that no datagram could have carried shows that the path is whole. */
  synchronized void heard(int bytes, boolean overTcp) {
    heardAt = now();
    silence = null;
    tcpHasWorked |= overTcp;
    if (overTcp && bytes > Messages.MAX_UDP + Messages.MAX_UDP / 2) {
      isInDoubt = false;
      proofsOverflow = false;
    }
  }

  /** Notes that UDP brought an answer which TCP did not. */
  synchronized void fallBack() {
    isInDoubt = true;
    udpUntil = now() + ON_UDP.toNanos();
  }

  /** Notes a query's failure. It says nothing of a gateway that has answered others meanwhile. */
  synchronized void unanswered(long askedAt, String cause) {
    if (heardAt - askedAt <= 0 && silence == null) {
      silence = cause;
    }
  }

  /** Returns what is amiss, as the end of a sentence about the gateway. */
  synchronized @Nullable String trouble() {
    if (silence != null) {
      return "does not answer: " + silence;
    }
    return isInDoubt
        ? "is asked over UDP, mostly without proofs: TCP or large packets do not get through"
        : null;
  }
}
