package org.csprop.dnssec.transport;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.Addresses;
import org.csprop.ops.Meters;
import org.csprop.ops.Printable;
import org.csprop.ops.Rotation;
import org.csprop.ops.loop.EventLoop;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The order in which a device tries its gateways. Safe for many threads. */
public final class GatewayRotation implements Closeable {
  public final LongSupplier nanoTime;
  private final Supplier<List<Member>> members;
  private final Rotation<Member> rotation;
  private final LongAdder failovers = new LongAdder();
  private final LongAdder setAside = new LongAdder();
  private volatile List<Member> current;

  /** One gateway. It is the same one, and stays set aside, if it leaves and comes back. */
  public static final class Member {
    public final String name;
    public final Transport transport;

    private Member(String name, Transport transport) {
      this.name = name;
      this.transport = transport;
    }

    /** Returns what is amiss with the way to it, as the end of a sentence about the gateway. */
    public @Nullable String trouble() {
      return transport instanceof TcpFirst ? ((TcpFirst) transport).trouble() : null;
    }

    /** Sends a query from a server's event loop. The gateway must be one with an address. */
    public void send(EventLoop loop, ReplyRoom room, byte[] query, ReplyListener listener) {
      ((TcpFirst) transport).send(loop, room, query, listener);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Member && name.equals(((Member) other).name);
    }

    @Override
    public int hashCode() {
      return name.hashCode();
    }
  }

  /** Keeps the member for an address for as long as that is named. */
  private static final class AtAddresses implements Supplier<List<Member>> {
    private final Supplier<List<InetSocketAddress>> addresses;
    private final Duration timeout;
    private List<InetSocketAddress> named = List.of();
    private List<Member> members = List.of();

    AtAddresses(Supplier<List<InetSocketAddress>> addresses, Duration timeout) {
      this.addresses = addresses;
      this.timeout = timeout;
    }

    @Override
    public List<Member> get() {
      List<InetSocketAddress> now = List.copyOf(addresses.get());
      if (!now.equals(named)) {
        Map<InetSocketAddress, Member> known = new HashMap<>();
        for (int i = 0; i < named.size(); i++) {
          known.put(named.get(i), members.get(i));
        }
        members = new ArrayList<>();
        for (InetSocketAddress address : now) {
          members.add(
              known.computeIfAbsent(
                  address, a -> new Member(Addresses.format(a), Transports.tcpFirst(a, timeout))));
        }
        named = now;
      }
      return members;
    }
  }

  /** Loaded only when there is something to say, since a logger takes long to start. */
  private static final class Log {
    static final Logger LOG = LoggerFactory.getLogger(GatewayRotation.class);
  }

  private GatewayRotation(Supplier<List<Member>> members, LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    this.members = members;
    current = members.get();
    rotation = new Rotation<>(this::update, nanoTime);
  }

  public static GatewayRotation of(List<Transport> transports, LongSupplier nanoTime) {
    List<Member> fixed = new ArrayList<>();
    transports.forEach(t -> fixed.add(new Member("number " + (fixed.size() + 1), t)));
    return new GatewayRotation(() -> fixed, nanoTime);
  }

  /** Asks over TCP whichever gateways the supplier names when a lookup starts. */
  public static GatewayRotation at(Supplier<List<InetSocketAddress>> addresses, Duration timeout) {
    return new GatewayRotation(new AtAddresses(addresses, timeout), System::nanoTime);
  }

  @Override
  public void close() throws IOException {
    for (Member member : current) {
      member.transport.close();
    }
  }

  public void register(Meters meters) {
    meters.gauge("gateways", "Gateways that are configured or discovered.", () -> order().size());
    meters.register(
        Meters.Kind.COUNTER, "gateway_failovers", "Times a gateway was left.", failovers::sum);
    meters.register(
        Meters.Kind.COUNTER, "gateways_set_aside", "Times one was caught lying.", setAside::sum);
  }

  public List<Member> order() {
    return rotation.order();
  }

  /** Notes that this gateway was too slow, or that another did what it could not. */
  public void demote(Member member) {
    failovers.increment();
    rotation.demote(member);
  }

  public void setAside(Member member, String cause) {
    if (rotation.setAside(member)) {
      setAside.increment();
      if (current.size() > 1) {
        Log.LOG.warn("gateway {} is set aside: {}", member.name, Printable.of(cause));
      }
    }
  }

  /** The rotation calls this under its lock. */
  private List<Member> update() {
    List<Member> named = members.get();
    if (named.equals(current)) {
      return named;
    }
    for (Member member : current) {
      if (!named.contains(member)) {
        try {
          member.transport.close();
        } catch (IOException e) {
          Log.LOG.debug("cannot close the connection to {}", member.name, e);
        }
      }
    }
    current = named;
    return named;
  }
}
