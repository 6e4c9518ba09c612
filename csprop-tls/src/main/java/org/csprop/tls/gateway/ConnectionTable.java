package org.csprop.tls.gateway;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.csprop.ops.AllowList;
import org.csprop.ops.Meters;
import org.csprop.tls.gateway.ClientConnection.State;
import org.csprop.tls.wire.Refusal;
import org.csprop.tls.wire.Refusal.Reason;

/**
 * Decides which connections are served, within a limit on their number and on the bytes buffered
 * for them. Room is made by closing the longest idle, with no refusal, so that its device simply
 * connects again. Only the event loop calls it.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing follows a close.
final class ConnectionTable {
  private static final int SHARES = 8;

  /** A relay and its side channel. */
  private static final int LEAST_SHARE = 2;

  /** An address with no more connections than this loses none while another has more. */
  private static final int MODEST = 8;

  private AllowList clients;
  private AllowList exempt;
  private int limit;
  private long byteLimit;
  private final LongAdder evictedForRoom;
  private final LongAdder evictedForBytes;
  private final AtomicLong count = new AtomicLong();
  private final AtomicLong bytes = new AtomicLong();
  private final Map<InetAddress, Integer> perClient = new HashMap<>();
  private final CountDownLatch drained = new CountDownLatch(1);

  /** The longest idle first. */
  private final Set<ClientConnection> open = new LinkedHashSet<>();

  /** Those with buffered bytes, the longest stalled first. */
  private final Set<ClientConnection> holders = new LinkedHashSet<>();

  private boolean draining;

  /** One address gets an eighth of the connections, unless it is exempt or loopback. */
  ConnectionTable(AllowList clients, AllowList exempt, int limit, long byteLimit, Meters meters) {
    set(clients, exempt, limit, byteLimit);
    meters.gauge("tls_connections", "Open connections from devices.", count::get);
    meters.gauge("tls_buffered_bytes", "Bytes buffered for connections.", bytes::get);
    String help = "Idle or stalled connections that were closed to make room.";
    evictedForRoom = meters.counter("tls_evictions", help, "limit", "connections");
    evictedForBytes = meters.counter("tls_evictions", help, "limit", "bytes");
  }

  /** Takes other limits, for the connections to come. */
  void set(AllowList clients, AllowList exempt, int limit, long byteLimit) {
    this.clients = clients;
    this.exempt = exempt;
    this.limit = limit;
    this.byteLimit = byteLimit;
  }

  /** Counts a connection in until it closes, or refuses it. */
  void enter(ClientConnection newcomer) throws Refusal {
    InetAddress client = newcomer.client;
    if (!clients.allows(client)) {
      throw new Refusal(Reason.NOT_ALLOWED, "this client is not in its --allow list");
    }
    if (draining) {
      throw new Refusal(Reason.BUSY, "it is shutting down");
    }
    int share = Math.max(LEAST_SHARE, limit / SHARES);
    if (connectionsOf(client) >= share && !client.isLoopbackAddress() && !exempt.allows(client)) {
      if (!evictOne(each -> each.client.equals(client))) {
        throw new Refusal(Reason.BUSY, "this client has " + share + " busy connections already");
      }
    } else if (open.size() >= limit
        && !evictOne(each -> connectionsOf(each.client) > MODEST)
        && !evictOne(each -> true)) {
      throw new Refusal(Reason.BUSY, "it has " + limit + " busy connections already");
    }
    open.add(newcomer);
    count.incrementAndGet();
    perClient.merge(client, 1, Integer::sum);
    newcomer.channel.closeFuture().addListener(closed -> leave(newcomer));
  }

  /** Notes that a connection has got somewhere. Part of a request does not count. */
  void progress(ClientConnection connection, State state) {
    connection.state = state;
    moveToBack(open, connection);
    moveToBack(holders, connection);
    if (draining && state == State.WAITING) {
      close(connection);
    }
  }

  /** Sets how many bytes are buffered for a connection. That may close others, or this one. */
  void hold(ClientConnection connection, int size) {
    if (!open.contains(connection)) {
      return;
    }
    bytes.addAndGet(size - connection.held);
    connection.held = size;
    if (size == 0) {
      holders.remove(connection);
    } else {
      holders.add(connection);
    }
    while (bytes.get() > byteLimit) {
      evictedForBytes.increment();
      close(likeliestHoarder());
    }
  }

  /**
   * Age alone would pick a relay that holds a few bytes while it waits for the provers or its
   * origin. So the choice is the longest stalled in the state that holds the most, passing over
   * those with under half of that state's average, whose end would free little.
   */
  private ClientConnection likeliestHoarder() {
    Map<State, IntSummaryStatistics> byState =
        holders.stream()
            .collect(
                Collectors.groupingBy(
                    each -> each.state,
                    () -> new EnumMap<>(State.class),
                    Collectors.summarizingInt(each -> each.held)));
    Map.Entry<State, IntSummaryStatistics> heaviest =
        Collections.max(
            byState.entrySet(), Comparator.comparingLong(entry -> entry.getValue().getSum()));
    double least = heaviest.getValue().getAverage() / 2;
    return holders.stream()
        .filter(each -> each.state == heaviest.getKey() && each.held >= least)
        .findFirst()
        .orElseThrow();
  }

  /** Closes each connection once it is owed nothing. The latch opens when none is left. */
  CountDownLatch drain() {
    draining = true;
    for (ClientConnection connection : new ArrayList<>(open)) {
      if (connection.state == State.WAITING) {
        close(connection);
      }
    }
    noteIfDrained();
    return drained;
  }

  /**
   * A side channel is opened again at no loss, so a relay goes only if relays are over three
   * quarters of the choice. The last quarter gives a newcomer time to send its request.
   */
  private boolean evictOne(Predicate<ClientConnection> among) {
    Map<Boolean, List<ClientConnection>> byRelaying =
        open.stream()
            .filter(among.and(each -> each.state != State.PROVING))
            .collect(Collectors.partitioningBy(each -> each.state == State.RELAYING));
    List<ClientConnection> relays = byRelaying.getOrDefault(true, List.of());
    List<ClientConnection> others = byRelaying.getOrDefault(false, List.of());
    List<ClientConnection> choice = relays.size() > 3 * others.size() ? relays : others;
    if (choice.isEmpty()) {
      return false;
    }
    evictedForRoom.increment();
    close(choice.get(0));
    return true;
  }

  private int connectionsOf(InetAddress client) {
    return perClient.getOrDefault(client, 0);
  }

  private void close(ClientConnection connection) {
    leave(connection);
    connection.channel.close();
  }

  private void leave(ClientConnection connection) {
    if (open.remove(connection)) {
      holders.remove(connection);
      bytes.addAndGet(-connection.held);
      count.decrementAndGet();
      perClient.computeIfPresent(connection.client, (unused, n) -> n == 1 ? null : n - 1);
      noteIfDrained();
    }
  }

  private void noteIfDrained() {
    if (draining && open.isEmpty()) {
      drained.countDown();
    }
  }

  private static void moveToBack(Set<ClientConnection> order, ClientConnection connection) {
    if (order.remove(connection)) {
      order.add(connection);
    }
  }
}
