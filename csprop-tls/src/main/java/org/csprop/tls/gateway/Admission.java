package org.csprop.tls.gateway;

import java.net.InetAddress;
import java.util.HashMap;
import java.util.Map;
import org.csprop.ops.AllowList;
import org.csprop.tls.wire.Refusal;
import org.csprop.tls.wire.Refusal.Reason;

/** Decides which connections are served. One address gets an eighth at most; loopback gets any. */
final class Admission {
  private static final int SHARES = 8;

  /** A relay and its side channel. */
  private static final int LEAST_SHARE = 2;

  private final AllowList clients;
  private final int limit;
  private final Map<InetAddress, Integer> open = new HashMap<>();
  private int total;

  Admission(AllowList clients, int limit) {
    this.clients = clients;
    this.limit = limit;
  }

  /** Counts a connection in, or refuses it. */
  synchronized void enter(InetAddress client) throws Refusal {
    if (!clients.allows(client)) {
      throw new Refusal(Reason.NOT_ALLOWED, "this client is not in its --allow list");
    }
    if (total >= limit) {
      throw new Refusal(Reason.BUSY, "it has " + limit + " connections already");
    }
    int share = Math.max(LEAST_SHARE, limit / SHARES);
    if (!client.isLoopbackAddress() && open.getOrDefault(client, 0) >= share) {
      throw new Refusal(Reason.BUSY, "this client has " + share + " connections already");
    }
    total++;
    open.merge(client, 1, Integer::sum);
  }

  synchronized void leave(InetAddress client) {
    total--;
    open.computeIfPresent(client, (unused, count) -> count == 1 ? null : count - 1);
  }
}
