package org.csprop.dnssec.device.daemon;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.csprop.ops.Printable;

/** Lets ten lines into a log at once, and then ten a minute. Only one thread may call it. */
final class LogRation {
  private static final int BURST = 10;
  private static final long LINE_NANOS = TimeUnit.SECONDS.toNanos(6);

  private final Consumer<String> log;
  private final LongSupplier nanoTime;
  private long fullAt;
  private long leftOut;

  LogRation(Consumer<String> log, LongSupplier nanoTime) {
    this.log = log;
    this.nanoTime = nanoTime;
    fullAt = nanoTime.getAsLong();
  }

  /** Logs a line if there is room, and tells whether there was. */
  boolean offer(String line) {
    long now = nanoTime.getAsLong();
    long debt = Math.max(0, fullAt - now) + LINE_NANOS;
    if (debt > BURST * LINE_NANOS) {
      return false;
    }
    fullAt = now + debt;
    log.accept(Printable.of(line));
    return true;
  }

  /** Likewise, and the next line that is logged says how many were not. */
  void offerOrCount(String line) {
    leftOut =
        offer(leftOut == 0 ? line : "(" + leftOut + " like this left out) " + line)
            ? 0
            : leftOut + 1;
  }
}
