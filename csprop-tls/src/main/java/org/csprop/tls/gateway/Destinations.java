package org.csprop.tls.gateway;

import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.csprop.ops.AllowList;

/** The addresses that a relay connects to. Immutable. */
final class Destinations {
  private static final List<String> EVERYWHERE = List.of("0.0.0.0/0", "::/0");

  /** The rest of IPv6 is local, multicast, unassigned or a wrapper around an IPv4 address. */
  private static final AllowList GLOBAL = AllowList.of(List.of("0.0.0.0/0", "2000::/3"));

  /** The ranges that IANA's special-purpose registries keep off the public internet. */
  private static final AllowList SPECIAL =
      AllowList.of(
          List.of(
              "0.0.0.0/8",
              "10.0.0.0/8",
              "100.64.0.0/10",
              "127.0.0.0/8",
              "169.254.0.0/16",
              "172.16.0.0/12",
              "192.0.0.0/24",
              "192.0.2.0/24",
              "192.88.99.0/24",
              "192.168.0.0/16",
              "198.18.0.0/15",
              "198.51.100.0/24",
              "203.0.113.0/24",
              "224.0.0.0/3",
              "2001::/23",
              "2001:db8::/32",
              "2002::/16",
              "3fff::/20"));

  private final Predicate<InetAddress> isOnLink;
  private final AllowList listed;
  private final List<AllowList> named;

  /**
   * Allows exactly these networks, or with none, every public address. A prefix of /0 stands for
   * the public addresses of its family, so nobody opens the LAN by accident.
   */
  Destinations(List<String> cidrs) {
    this(cidrs, Destinations::isOnOwnLinks);
  }

  Destinations(List<String> cidrs, Predicate<InetAddress> isOnLink) {
    this.isOnLink = isOnLink;
    listed = AllowList.of(cidrs.isEmpty() ? EVERYWHERE : cidrs);
    named =
        cidrs.stream()
            .filter(cidr -> !cidr.strip().matches(".*/0+"))
            .map(cidr -> AllowList.of(List.of(cidr)))
            .collect(Collectors.toUnmodifiableList());
  }

  boolean allows(InetAddress address) {
    boolean isPublic =
        GLOBAL.allows(address) && !SPECIAL.allows(address) && !isOnLink.test(address);
    return isPublic
        ? listed.allows(address)
        : named.stream().anyMatch(network -> network.allows(address));
  }

  /** A router's own address and its LAN's IPv6 look public, yet are inside its firewall. */
  static boolean isOnOwnLinks(InetAddress address) {
    try {
      List<String> links =
          NetworkInterface.networkInterfaces()
              .flatMap(link -> link.getInterfaceAddresses().stream())
              .map(Destinations::toCidr)
              .collect(Collectors.toList());
      return AllowList.of(links).allows(address);
    } catch (SocketException e) {
      return true;
    }
  }

  private static String toCidr(InterfaceAddress own) {
    String address = own.getAddress().getHostAddress().replaceFirst("%.*", "");
    return own.getNetworkPrefixLength() > 0
        ? address + "/" + own.getNetworkPrefixLength()
        : address;
  }
}
