package org.csprop.dnssec.transport;

import java.util.LinkedHashMap;
import java.util.Map;
import org.csprop.dnssec.transport.ConnectionPool.Connection;

/**
 * Bounds the replies that have begun to come and not ended, from all of one loop's gateways. The
 * connection that has held some for longest is dropped. Only that loop's thread may use it.
 */
public final class ReplyRoom {
  private static final int MAX_BYTES = 4 << 20;

  private final Map<Connection, Integer> holding = new LinkedHashMap<>();
  private int held;

  /** Sets how many bytes a connection holds. */
  void hold(Connection connection, int bytes) {
    Integer before = bytes == 0 ? holding.remove(connection) : holding.put(connection, bytes);
    held += bytes - (before == null ? 0 : before);
    while (bytes > 0 && held > MAX_BYTES) {
      holding.keySet().iterator().next().evict();
    }
  }
}
