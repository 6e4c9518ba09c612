package org.csprop.ops.mdns;

import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.csprop.ops.Addresses;
import org.csprop.ops.DnsSd;
import org.csprop.ops.Faults;
import org.csprop.ops.Printable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one {@link MdnsResponder} on each address that a server can be reached at.
 *
 * <p>An instance is named after its address and port, and renamed if that name is taken. Its TXT
 * record is {@code txtvers=1}.
 */
public final class Announcer implements DnsSd.Announcement {
  private static final Logger LOG = LoggerFactory.getLogger(DnsSd.class);
  private static final long SCAN_MILLIS = 1000;

  /** An address that allow-lists name and that lasts comes first: private, global, link-local. */
  private static final Comparator<InetAddress> PREFERENCE =
      Comparator.comparing(InetAddress::isLinkLocalAddress)
          .thenComparing(address -> (address.getAddress()[0] & 0xfe) != 0xfc)
          .thenComparing(InetAddress::getHostAddress);

  private final DnsSd.Service service;
  private final List<InetSocketAddress> listening;
  private final Map<InetSocketAddress, MdnsResponder> responders = new HashMap<>();
  private final Set<InetSocketAddress> failing = new HashSet<>();
  private Map<InetSocketAddress, MdnsInterface> links = Map.of();
  private boolean closed;

  private Announcer(DnsSd.Service service, List<InetSocketAddress> listening) {
    this.service = service;
    this.listening = listening;
  }

  public static Announcer start(DnsSd.Service service, List<InetSocketAddress> listening) {
    Announcer announcer = new Announcer(service, listening);
    Thread thread = new Thread(Faults.vital(announcer::follow), "csprop-announce");
    thread.setDaemon(true);
    thread.start();
    return announcer;
  }

  /** Returns what to announce, and on which of these links. */
  static Map<InetSocketAddress, MdnsInterface> reachable(
      List<InetSocketAddress> listening, List<MdnsInterface> links) {
    Map<InetSocketAddress, MdnsInterface> reachable = new HashMap<>();
    for (InetSocketAddress bound : listening) {
      InetAddress ip = bound.getAddress();
      for (MdnsInterface link : links) {
        // Java's IPv6 wildcard takes IPv4 as well.
        boolean covers = ip.isAnyLocalAddress() && (ip instanceof Inet6Address || !link.isIpv6());
        link.addresses().stream()
            .filter(own -> covers || own.equals(ip))
            .min(PREFERENCE)
            .ifPresent(own -> reachable.put(new InetSocketAddress(own, bound.getPort()), link));
      }
    }
    return reachable;
  }

  @Override
  public synchronized void close() {
    closed = true;
    responders.values().forEach(MdnsResponder::withdraw);
    responders.clear();
    notifyAll();
  }

  private synchronized void follow() {
    try {
      for (boolean first = true; !closed; first = false) {
        Map<InetSocketAddress, MdnsInterface> wanted = reachable(listening, MdnsInterface.scan());
        if (first && wanted.isEmpty()) {
          LOG.warn("nothing to announce yet: the server is on no interface that has multicast");
        }
        update(wanted);
        wait(SCAN_MILLIS);
      }
    } catch (InterruptedException e) {
      close();
    }
  }

  private void update(Map<InetSocketAddress, MdnsInterface> wanted) {
    failing.retainAll(wanted.keySet());
    for (InetSocketAddress address : Set.copyOf(responders.keySet())) {
      MdnsResponder responder = responders.get(address);
      boolean moved = !Objects.equals(wanted.get(address), links.get(address));
      if (responder != null && (moved || !responder.isWorking())) {
        responders.remove(address);
        responder.withdraw();
      }
    }
    links = wanted;
    for (InetSocketAddress address : wanted.keySet()) {
      if (!responders.containsKey(address)) {
        announce(address);
      }
    }
  }

  private void announce(InetSocketAddress address) {
    try {
      responders.put(address, MdnsResponder.announce(service, address));
      failing.remove(address);
      LOG.info("announcing {}", Addresses.format(address));
    } catch (IOException | RuntimeException e) {
      if (failing.add(address)) {
        LOG.warn("cannot announce {} yet: {}", Addresses.format(address), Printable.of(e));
      }
    }
  }
}
