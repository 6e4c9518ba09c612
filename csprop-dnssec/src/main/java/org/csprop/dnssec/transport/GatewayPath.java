package org.csprop.dnssec.transport;

import java.time.Duration;
import java.util.function.LongSupplier;
import org.csprop.dnssec.wire.Messages;
import org.jspecify.annotations.Nullable;

/**
 * What a device has learnt about the way to one gateway. Safe for many threads.
 *
 * <p>After a minute on UDP, TCP goes on trial: where UDP answers, TCP is waited for half a second
 * at most. The trial lasts until what failed has worked again, or small replies still come after
 * ten minutes. If a query that had to wait for TCP alone times out, and no large reply has come
 * meanwhile, TCP goes on trial until one does, or for 30 seconds. A trial asks every slow query
 * both ways.
 */
final class GatewayPath {
  /** How a query starts. */
  enum Plan {
    TCP,

    /** TCP has failed before, so UDP is soon asked too, and its reply is not held back for long. */
    TCP_ON_TRIAL,
    UDP
  }

  private enum Doubt {
    NONE,

    /** Queries have timed out with no second query to show why. */
    SUSPECTED,
    TCP_FAILS,
    LARGE_REPLIES_ARE_LOST
  }

  private static final Duration ON_UDP = Duration.ofMinutes(1);

  /** A gateway that sends no proofs may never send the large reply that would end a trial. */
  private static final Duration ON_TRIAL = Duration.ofMinutes(10);

  private static final Duration ON_SUSPICION = Duration.ofSeconds(30);

  private final LongSupplier nanoTime;
  private boolean tcpHasWorked;
  private Doubt doubt = Doubt.NONE;
  private long udpUntil;
  private boolean proofsOverflow;
  private long heardAt;
  private long largeHeardAt;
  private @Nullable String silence;

  GatewayPath(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    heardAt = nanoTime.getAsLong();
    largeHeardAt = heardAt;
  }

  long now() {
    return nanoTime.getAsLong();
  }

  synchronized Plan plan() {
    if (doubt == Doubt.NONE) {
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

  /** Only a reply that no one packet could have carried shows that large ones get through. */
  synchronized void heard(int bytes, boolean overTcp) {
    heardAt = now();
    silence = null;
    tcpHasWorked |= overTcp;
    boolean isLarge = overTcp && bytes > Messages.MAX_UDP + Messages.MAX_UDP / 2;
    largeHeardAt = isLarge ? heardAt : largeHeardAt;
    Duration trial = doubt == Doubt.SUSPECTED ? ON_SUSPICION : ON_TRIAL;
    boolean isAboutSize = doubt == Doubt.SUSPECTED || doubt == Doubt.LARGE_REPLIES_ARE_LOST;
    if (isLarge || (overTcp && (!isAboutSize || heardAt - udpUntil > trial.toNanos()))) {
      doubt = Doubt.NONE;
      proofsOverflow = false;
    }
  }

  /** Notes that UDP brought an answer which TCP did not. */
  synchronized void fallBack(boolean wasSilent) {
    doubt = wasSilent ? Doubt.LARGE_REPLIES_ARE_LOST : Doubt.TCP_FAILS;
    udpUntil = now() + ON_UDP.toNanos();
  }

  /** Notes that TCP was silent while names that stall had taken every second query. */
  synchronized void suspect(long askedAt) {
    if (doubt == Doubt.NONE && largeHeardAt - askedAt <= 0) {
      doubt = Doubt.SUSPECTED;
      udpUntil = now();
    }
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
    return doubt != Doubt.NONE && doubt != Doubt.SUSPECTED
        ? "is asked over UDP, mostly without proofs: TCP or large packets do not get through"
        : null;
  }
}
