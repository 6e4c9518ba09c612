package org.csprop.tls.gateway;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.csprop.ops.AllowList;

/**
 * The bounded queue in front of the threads that resolve origins' names. A lookup cannot be cut
 * short, so one address gets only a share of the threads. Safe for many threads.
 */
final class LookupQueue {
  private static final int SHARES = 4;

  private final Executor threads;
  private final int atOnce;
  private final int capacity;
  volatile AllowList exempt;
  private final Map<Runnable, InetAddress> waiting = new LinkedHashMap<>();
  private final List<InetAddress> running = new ArrayList<>();

  /** Loopback and the exempt may have every thread. */
  LookupQueue(Executor threads, int atOnce, int capacity, AllowList exempt) {
    this.threads = threads;
    this.atOnce = atOnce;
    this.capacity = capacity;
    this.exempt = exempt;
  }

  /** Returns false if the queue is full. */
  synchronized boolean offer(InetAddress client, Runnable lookup) {
    if (waiting.size() >= capacity) {
      return false;
    }
    waiting.put(lookup, client);
    dispatch();
    return true;
  }

  /** Drops a lookup, if it is still waiting. */
  synchronized void cancel(Runnable lookup) {
    waiting.remove(lookup);
  }

  private void dispatch() {
    if (running.size() == atOnce) {
      return;
    }
    Optional<Map.Entry<Runnable, InetAddress>> next =
        waiting.entrySet().stream().filter(each -> hasRoom(each.getValue())).findFirst();
    if (next.isPresent()) {
      Runnable lookup = next.get().getKey();
      InetAddress client = next.get().getValue();
      waiting.remove(lookup);
      running.add(client);
      threads.execute(() -> run(client, lookup));
    }
  }

  private boolean hasRoom(InetAddress client) {
    return Collections.frequency(running, client) < atOnce / SHARES
        || client.isLoopbackAddress()
        || exempt.allows(client);
  }

  private void run(InetAddress client, Runnable lookup) {
    try {
      lookup.run();
    } finally {
      synchronized (this) {
        running.remove(client);
        dispatch();
      }
    }
  }
}
