package org.csprop.ops;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import org.bouncycastle.util.IPAddress;

/** The networks that a server serves. Immutable. */
public final class AllowList {
  private final Network[] networks;

  private AllowList(Network... networks) {
    this.networks = networks;
  }

  /**
   * Reads networks like {@code 192.168.1.0/24}, {@code fd00::/8} or one bare address. The list
   * holds exactly those; with none, it holds loopback.
   *
   * @throws IllegalArgumentException with the cause, if one is malformed
   */
  public static AllowList of(List<String> cidrs) {
    List<String> texts = cidrs.isEmpty() ? List.of("127.0.0.0/8", "::1") : cidrs;
    return new AllowList(texts.stream().map(Network::new).toArray(Network[]::new));
  }

  /** Returns the list of this host's own loopback addresses. */
  public static AllowList loopback() {
    return of(List.of());
  }

  /** Returns the list that holds no address. */
  public static AllowList none() {
    return new AllowList();
  }

  /** Tells whether the address is in one of the networks. */
  public boolean allows(InetAddress address) {
    byte[] bytes = address.getAddress();
    for (Network network : networks) {
      if (network.contains(bytes)) {
        return true;
      }
    }
    return false;
  }

  private static final class Network {
    private final byte[] prefix;
    private final int prefixBits;

    Network(String cidr) {
      String[] parts = cidr.strip().split("/", 2);
      prefix = literal(parts[0], cidr);
      int bits = 8 * prefix.length;
      String size = parts.length == 2 ? parts[1] : String.valueOf(bits);
      if (!size.matches("[0-9]{1,3}") || Integer.parseInt(size) > bits) {
        throw new IllegalArgumentException("the prefix of '" + cidr + "' must be 0 to " + bits);
      }
      prefixBits = Integer.parseInt(size);
    }

    boolean contains(byte[] address) {
      if (address.length != prefix.length) {
        return false;
      }
      int differing = 0;
      for (int at = 0, left = prefixBits; left > 0; at++, left -= 8) {
        differing |= ((address[at] ^ prefix[at]) & 0xff) >> (left < 8 ? 8 - left : 0);
      }
      return differing == 0;
    }

    private static byte[] literal(String text, String cidr) {
      String problem = "'" + cidr + "' is not a network; write it like 192.168.1.0/24 or fd00::/8";
      if (!IPAddress.isValid(text)) {
        throw new IllegalArgumentException(problem);
      }
      try {
        return InetAddress.getByName(text).getAddress();
      } catch (UnknownHostException e) {
        throw new IllegalArgumentException(problem, e);
      }
    }
  }
}
