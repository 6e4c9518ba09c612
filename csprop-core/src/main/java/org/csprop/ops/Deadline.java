package org.csprop.ops;

import java.net.SocketTimeoutException;
import java.time.Duration;

/** One time limit for a whole exchange, so that a server cannot stall it by sending slowly. */
public final class Deadline {
  private final long start = System.nanoTime();
  private final long limitMillis;

  /** Starts the time. */
  public Deadline(Duration limit) {
    limitMillis = limit.toMillis();
  }

  /** Returns a positive socket timeout, or throws if the time is up. */
  public int remainingMillis() throws SocketTimeoutException {
    long remaining = limitMillis - (System.nanoTime() - start) / 1_000_000;
    if (remaining <= 0) {
      throw expired();
    }
    return (int) Math.min(remaining, Integer.MAX_VALUE);
  }

  /** Throws if the time is up. */
  public void check() throws SocketTimeoutException {
    remainingMillis();
  }

  /** Returns the error that names the limit. */
  public SocketTimeoutException expired() {
    return new SocketTimeoutException("timed out after " + limitMillis + " ms");
  }
}
