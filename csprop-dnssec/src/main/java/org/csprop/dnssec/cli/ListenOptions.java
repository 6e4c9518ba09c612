package org.csprop.dnssec.cli;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.csprop.cli.Serving;
import org.csprop.dnssec.wire.DnsServer;
import org.csprop.dnssec.wire.Responder;
import org.csprop.ops.Addresses;
import org.csprop.ops.AllowList;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The options of every command that serves DNS, and the serving itself. */
final class ListenOptions {
  static final int DNS_PORT = 53;

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      defaultValue = "127.0.0.1:53",
      description = {
        "Serve UDP and TCP here (default: ${DEFAULT-VALUE}). May be repeated.",
        "[::]:53 takes IPv4 and IPv6, and port 0 takes a free port."
      })
  List<String> listen = new ArrayList<>();

  @Option(
      names = "--allow",
      paramLabel = "CIDR",
      arity = "1..*",
      split = ",",
      description = "Serve exactly these networks (default: loopback).")
  List<String> allow = new ArrayList<>();

  /** Work that waits until the ports are bound. */
  interface WhenBound {
    void run() throws IOException;
  }

  /** Serves until the process is stopped. */
  int serve(CommandLine line, Responder responder, WhenBound whenBound)
      throws IOException, InterruptedException {
    try (DnsServer server = new DnsServer(AllowList.of(allow), responder)) {
      Serving serving = Serving.bind(server, listen, DNS_PORT);
      whenBound.run();
      serving.warnIfOnlyLoopbackIsServed(line, allow);
      return serving.run(line);
    }
  }

  /** Reads a server's address, and refuses one that would send queries round in a circle. */
  InetSocketAddress upstream(String text) {
    InetSocketAddress upstream = Addresses.parse(text, DNS_PORT);
    if (upstream.getPort() == 0) {
      throw new IllegalArgumentException("--upstream " + text + " needs a port from 1 to 65535");
    }
    for (String own : listen) {
      InetSocketAddress address = Addresses.parse(own, DNS_PORT);
      boolean covered =
          address.getAddress().isAnyLocalAddress() && upstream.getAddress().isLoopbackAddress();
      if (address.equals(upstream) || (covered && address.getPort() == upstream.getPort())) {
        throw new IllegalArgumentException(
            "--upstream " + text + " is this server itself; name another resolver");
      }
    }
    return upstream;
  }
}
