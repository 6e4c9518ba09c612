package org.csprop.tls.device.engine;

import java.nio.ByteBuffer;

/** Treats several buffers as one. */
final class Buffers {
  private Buffers() {}

  /** Counts their remaining bytes, up to a limit. */
  static int remaining(ByteBuffer[] buffers, int offset, int length, int limit) {
    long total = 0;
    for (int i = offset; i < offset + length && total < limit; i++) {
      total += buffers[i].remaining();
    }
    return (int) Math.min(total, limit);
  }

  /** Takes their first bytes, of which there must be enough. */
  static byte[] gather(ByteBuffer[] buffers, int offset, int count) {
    byte[] bytes = new byte[count];
    int filled = 0;
    for (int i = offset; filled < count; i++) {
      int size = Math.min(count - filled, buffers[i].remaining());
      buffers[i].get(bytes, filled, size);
      filled += size;
    }
    return bytes;
  }
}
