package org.csprop.dnssec.cli;

import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.csprop.cli.config.BadValue;
import org.csprop.cli.service.Serving;
import org.csprop.dnssec.server.DnsServer;
import org.csprop.ops.Addresses;
import picocli.CommandLine.Option;

/** Where a command serves DNS. */
final class ListenOption {
  static final int DNS_PORT = 53;
  static final String DEFAULT = "127.0.0.1:53";

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      defaultValue = DEFAULT,
      description = {
        "Serve UDP and TCP here (default: ${DEFAULT-VALUE}). May be repeated.",
        "[::]:53 takes IPv4 and IPv6, and port 0 takes a free port."
      })
  List<String> listen = new ArrayList<>();

  List<InetSocketAddress> addresses() {
    return BadValue.checkEach("--listen", listen, own -> Addresses.parse(own, DNS_PORT));
  }

  Serving bind(DnsServer server) {
    return Serving.bind(server, listen, DNS_PORT);
  }

  /** Reads a server's address, and refuses one that would send queries round in a circle. */
  InetSocketAddress peer(String option, String text) {
    InetSocketAddress peer = remote(option, text);
    for (InetSocketAddress own : addresses()) {
      boolean covered =
          own.getAddress().isAnyLocalAddress() && peer.getAddress().isLoopbackAddress();
      if (own.equals(peer) || (covered && own.getPort() == peer.getPort())) {
        throw new BadValue(
            option, text, option + " " + text + " is this server itself; name another resolver");
      }
    }
    return peer;
  }

  /** Reads a server's address. */
  static InetSocketAddress remote(String option, String text) {
    InetSocketAddress address =
        BadValue.check(option, text, typed -> Addresses.parse(typed, DNS_PORT));
    if (address.getPort() == 0) {
      throw new BadValue(option, text, option + " " + text + " needs a port from 1 to 65535");
    }
    return address;
  }
}
