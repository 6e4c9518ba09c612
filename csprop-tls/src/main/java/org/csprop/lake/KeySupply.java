package org.csprop.lake;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.csprop.lake.LakeException.Reason;
import org.csprop.ops.Printable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pool as a server uses it: its troubles are logged once, and clients hear none of its paths. */
final class KeySupply implements OneTimeKey.Source {
  private static final Logger LOG = LoggerFactory.getLogger(KeySupply.class);

  /** A balancer sends nothing to a server that is ill, so the illness must pass by itself. */
  private static final long BROKEN_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final Pool pool;
  private volatile long brokenUntil = System.nanoTime();
  private volatile String lastTrouble = "";

  KeySupply(Pool pool) {
    this.pool = pool;
  }

  @Override
  public OneTimeKey take() throws LakeException {
    try {
      OneTimeKey key = pool.take();
      lastTrouble = "";
      return key;
    } catch (LakeException empty) {
      note("the pool is empty; add keys with lake generate");
      throw empty;
    } catch (IOException e) {
      note(Printable.of(e));
      brokenUntil = System.nanoTime() + BROKEN_NANOS;
      throw new LakeException(Reason.NO_KEYS, "its pool of one-time keys cannot be used", e);
    }
  }

  Optional<String> trouble() {
    if (System.nanoTime() - brokenUntil < 0) {
      return Optional.of("the pool's keys could not be spent; see the log");
    }
    return left() == 0 ? Optional.of("the pool has no keys") : Optional.empty();
  }

  long left() {
    try {
      return pool.keysLeft();
    } catch (IOException e) {
      note(Printable.of(e));
      return 0;
    }
  }

  private void note(String trouble) {
    if (!trouble.equals(lastTrouble)) {
      lastTrouble = trouble;
      LOG.error("LAKE clients are being refused: {}", trouble);
    }
  }
}
