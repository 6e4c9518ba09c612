package org.csprop.dnssec.wire;

import java.nio.ByteBuffer;
import java.security.SecureRandom;

/** Unpredictable ids for queries. They are drawn in bulk, since each draw may read the system's. */
final class QueryIds {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final byte[] BYTES = new byte[128];
  private static final ByteBuffer UNUSED = ByteBuffer.wrap(BYTES).position(BYTES.length);

  private QueryIds() {}

  static synchronized int next() {
    if (!UNUSED.hasRemaining()) {
      RANDOM.nextBytes(BYTES);
      UNUSED.clear();
    }
    return UNUSED.getChar();
  }
}
