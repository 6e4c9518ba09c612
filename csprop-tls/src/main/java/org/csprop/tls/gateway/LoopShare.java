package org.csprop.tls.gateway;

import java.util.function.LongSupplier;
import org.csprop.ops.Faults;

/**
 * The part of the event loop's time that may go to proofs. To wake a prover, and then the loop
 * again, takes longer than a small proof does. The loop also carries every relay, so after each
 * proof it rests for three times as long. Only the event loop calls it.
 */
final class LoopShare {
  /** One P-256 signature, or a chain and a handshake under RSA-2048. */
  static final int USUAL_UNITS = 4;

  private static final int REST_FACTOR = 3;

  private final int maxUnits;
  private final LongSupplier nanoTime;
  private long restedAt;

  LoopShare(int maxUnits, LongSupplier nanoTime) {
    this.maxUnits = maxUnits;
    this.nanoTime = nanoTime;
    restedAt = nanoTime.getAsLong();
  }

  /** Runs a task of this cost and returns true, unless it is too large or comes too soon. */
  boolean tryRun(int units, Runnable task) {
    long start = nanoTime.getAsLong();
    if (units > maxUnits || start - restedAt < 0) {
      return false;
    }
    Faults.reported(task);
    long end = nanoTime.getAsLong();
    restedAt = end + REST_FACTOR * (end - start);
    return true;
  }
}
