package org.csprop.dnssec.server;

import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;
import org.csprop.ops.AllowList;

/**
 * Shares a fixed number of places and a bounded queue among clients, who take turns. One client
 * gets a quarter of each unless it is exempt. Only the server's event loop calls this.
 */
final class FairQueue {
  static final int QUEUE = 1024;
  private static final int SHARES = 4;

  private final int places;
  private AllowList exempt;
  private final Map<InetAddress, Lane> lanes = new HashMap<>();

  /** The lanes that could start a task, in their turn. */
  private final Set<Lane> ready = new LinkedHashSet<>();

  private int running;
  private int waiting;
  private boolean advancing;

  /** Starts on the event loop, and tells its turn there when it has finished. */
  interface Task extends Consumer<Turn> {}

  /** A task's right to one place. */
  final class Turn {
    private final Lane lane;

    private Turn(Lane lane) {
      this.lane = lane;
    }

    void finish() {
      running--;
      lane.running--;
      update(lane);
    }
  }

  private static final class Lane {
    final InetAddress client;
    final int shares;
    final Queue<Task> waiting = new ArrayDeque<>();
    int running;

    Lane(InetAddress client, int shares) {
      this.client = client;
      this.shares = shares;
    }
  }

  FairQueue(int places, AllowList exempt) {
    this.places = places;
    this.exempt = exempt;
  }

  /** Queues a task, or returns false if there is no room. */
  boolean offer(InetAddress client, Task task) {
    if (waiting == QUEUE) {
      return false;
    }
    Lane lane = lanes.computeIfAbsent(client, c -> new Lane(c, exempt.allows(c) ? 1 : SHARES));
    if (lane.waiting.size() == QUEUE / lane.shares) {
      return false;
    }
    waiting++;
    lane.waiting.add(task);
    update(lane);
    return true;
  }

  /** Starts as many tasks as there are free places. */
  void advance() {
    // A task may finish, and call this again, before it returns.
    if (advancing) {
      return;
    }
    advancing = true;
    try {
      while (running < places && !ready.isEmpty()) {
        startNext();
      }
    } finally {
      advancing = false;
    }
  }

  /** Counts for each client from the next time that it has nothing in hand. */
  void setExempt(AllowList clients) {
    exempt = clients;
  }

  int pending() {
    return running + waiting;
  }

  private void startNext() {
    Lane lane = ready.iterator().next();
    ready.remove(lane);
    Task task = lane.waiting.remove();
    waiting--;
    running++;
    lane.running++;
    update(lane);
    task.accept(new Turn(lane));
  }

  private void update(Lane lane) {
    if (lane.waiting.isEmpty() && lane.running == 0) {
      lanes.remove(lane.client);
    } else if (!lane.waiting.isEmpty() && lane.running < Math.max(1, places / lane.shares)) {
      ready.add(lane);
    }
  }
}
