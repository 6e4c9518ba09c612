package org.csprop.bench.dnssec;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.csprop.bench.rig.Exponents;
import org.csprop.bench.rig.Ports;
import org.csprop.dnssec.gateway.Gateway;
import org.csprop.dnssec.server.DnsServer;
import org.csprop.dnssec.transport.Transports;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.AllowList;
import org.csprop.ops.Server;

/** The gateway's side of the live lookups. */
public final class Resolvers {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final long REPLY_CACHE_BYTES = 1 << 20;

  private Resolvers() {}

  /** Starts each exponent's zones on loopback, and two resolvers in front of them. */
  public static void start(Ports ports, AllowList clients, Consumer<Server> keep)
      throws IOException {
    for (long exponent : Exponents.CHAINS) {
      DnsServer zones = DnsServer.builder(RecordedChain.testbed(exponent)).build();
      keep.accept(zones);
      InetSocketAddress authority =
          zones.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      List<Transport> upstream = List.of(Transports.udpFirst(authority, TIMEOUT));

      DnsServer caching =
          open(Gateway.forwardingTo(upstream), clients).replyCacheBytes(REPLY_CACHE_BYTES).build();
      keep.accept(caching);
      caching.listen(ports.cachingResolver(exponent));

      DnsServer cold =
          open(Gateway.forwardingTo(upstream).answerCacheBytes(0).proofCacheBytes(0), clients)
              .build();
      keep.accept(cold);
      cold.listen(ports.coldResolver(exponent));
    }
  }

  private static DnsServer.Builder open(Gateway.Builder gateway, AllowList clients) {
    return DnsServer.builder(gateway.build())
        .allowClients(clients)
        .rateLimit(0)
        .rateExempt(clients);
  }
}
