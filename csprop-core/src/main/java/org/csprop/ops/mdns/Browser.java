package org.csprop.ops.mdns;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.csprop.ops.Addresses;
import org.csprop.ops.AllowList;
import org.csprop.ops.DnsSd;
import org.csprop.ops.Faults;
import org.csprop.ops.Printable;
import org.csprop.ops.RateLimit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks for a service on every link and listens to the answers, all on one thread.
 *
 * <p>It asks at once, and then at intervals that double up to 30 seconds. It takes only unicast
 * addresses in a subnet of the interface and family that heard them, and never loopback or the
 * device's own listener.
 */
public final class Browser implements DnsSd.Discovery {
  private static final Logger LOG = LoggerFactory.getLogger(DnsSd.class);
  private static final long TICK_MILLIS = 250;
  private static final long SCAN_NANOS = SECONDS.toNanos(1);
  private static final int PACKETS_PER_SECOND = 50;

  private final List<InetSocketAddress> own;
  private final DiscoveredGateways sightings;
  private final Selector selector;
  private final Map<MdnsInterface, MdnsChannel> channels = new HashMap<>();
  private final Set<MdnsInterface> failing = new HashSet<>();
  private final RateLimit rate =
      new RateLimit(PACKETS_PER_SECOND, AllowList.loopback(), System::nanoTime);
  private List<MdnsInterface> links = List.of();
  private List<InetSocketAddress> logged = List.of();
  private volatile List<InetSocketAddress> gateways = List.of();
  private volatile boolean closed;

  private Browser(DnsSd.Service service, List<InetSocketAddress> own) throws IOException {
    this.own = own;
    this.selector = Selector.open();
    this.sightings = new DiscoveredGateways(service, address -> isOwn(address, this.own, links));
  }

  public static Browser start(DnsSd.Service service, List<InetSocketAddress> own) {
    try {
      Browser browser = new Browser(service, own);
      Thread thread = new Thread(Faults.vital(browser::browse), "csprop-discover");
      thread.setDaemon(true);
      thread.start();
      return browser;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Tells whether a query to this address would come back to the device. */
  static boolean isOwn(
      InetSocketAddress address, List<InetSocketAddress> own, List<MdnsInterface> links) {
    boolean isLocal =
        links.stream().anyMatch(link -> link.addresses().contains(address.getAddress()));
    return own.contains(address)
        || (isLocal
            && own.stream()
                .anyMatch(
                    bound ->
                        bound.getAddress().isAnyLocalAddress()
                            && bound.getPort() == address.getPort()));
  }

  @Override
  public List<InetSocketAddress> get() {
    return gateways;
  }

  @Override
  public synchronized List<InetSocketAddress> await(Duration limit) throws InterruptedException {
    long end = System.nanoTime() + limit.toNanos();
    while (gateways.isEmpty() && !closed && end - System.nanoTime() > 0) {
      NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    return gateways;
  }

  @Override
  public synchronized void close() {
    closed = true;
    gateways = List.of();
    selector.wakeup();
    notifyAll();
  }

  private void browse() {
    try (selector) {
      long scanAt = System.nanoTime();
      while (!closed) {
        long now = System.nanoTime();
        if (scanAt - now <= 0) {
          scanAt = now + SCAN_NANOS;
          follow(MdnsInterface.scan(), now);
          log();
        }
        channels.values().forEach(channel -> channel.askIfDue(sightings, now));
        selector.select(this::read, TICK_MILLIS);
        publish(sightings.gateways(System.nanoTime()));
      }
    } catch (IOException e) {
      LOG.error("discovery has stopped: {}", Printable.of(e));
    } finally {
      channels.values().forEach(MdnsChannel::close);
    }
  }

  private void follow(List<MdnsInterface> current, long now) {
    links = current;
    failing.retainAll(current);
    for (MdnsChannel channel : channels.values()) {
      if (!current.contains(channel.link())) {
        channel.close();
        sightings.forget(channel.link());
      }
    }
    channels.keySet().retainAll(current);
    for (MdnsInterface link : current) {
      try {
        if (!channels.containsKey(link)) {
          channels.put(link, MdnsChannel.open(link, selector, now));
        }
      } catch (IOException e) {
        if (failing.add(link)) {
          LOG.warn("cannot look for gateways on {} yet: {}", link, Printable.of(e));
        }
      }
    }
  }

  private void read(SelectionKey key) {
    MdnsChannel channel = (MdnsChannel) key.attachment();
    DatagramPacket packet = channel.receive();
    if (packet != null && rate.tryTake(packet.getAddress(), 1)) {
      sightings.hear(channel.link(), packet, System.nanoTime());
    }
  }

  private synchronized void publish(List<InetSocketAddress> current) {
    if (!closed && !current.equals(gateways)) {
      gateways = current;
      notifyAll();
    }
  }

  /** Logs once a scan at most, however fast the announcements change. */
  private void log() {
    if (!logged.equals(gateways)) {
      logged = gateways;
      LOG.info(
          "announced gateways: {}",
          logged.stream().map(Addresses::format).collect(Collectors.toList()));
    }
  }
}
