package org.csprop.bench.tls;

import java.security.SecureRandom;
import java.util.Random;

/** Gives the same bytes after each restart, so that a recorded handshake completes again. */
final class RepeatingRandom extends SecureRandom {
  private static final long serialVersionUID = 1L;

  private final Random source = new Random(0);

  void restart() {
    source.setSeed(0);
  }

  @Override
  public void nextBytes(byte[] bytes) {
    source.nextBytes(bytes);
  }
}
