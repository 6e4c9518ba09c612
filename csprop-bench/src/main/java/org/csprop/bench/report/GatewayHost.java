package org.csprop.bench.report;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import org.csprop.bench.dnssec.Resolvers;
import org.csprop.bench.rig.Ports;
import org.csprop.bench.tls.TlsServers;
import org.csprop.ops.Addresses;
import org.csprop.ops.AllowList;
import org.csprop.ops.Server;

/** All that the live rows talk to: resolvers with their zones, TLS origins and a TLS gateway. */
final class GatewayHost implements Server {
  /** Below the ports that Linux hands out to clients. */
  private static final int LOWEST_PORT = 20000;

  private static final int PORT_RANGE = 10000;
  private static final int ATTEMPTS = 20;

  private final List<String> clients;
  private final List<Server> servers = new CopyOnWriteArrayList<>();
  private final CountDownLatch closed = new CountDownLatch(1);

  GatewayHost(List<String> clients) {
    this.clients = clients;
  }

  /** Serves on loopback until its parent goes, and prints the first address. */
  public static void main(String[] args) throws IOException {
    try (GatewayHost host = new GatewayHost(List.of())) {
      System.out.println(
          Addresses.format(
              host.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))));
      Child.awaitParent();
    }
    System.exit(0);
  }

  /** Listens on a row of ports from this one, or from port 0, on any row that is free. */
  @Override
  public InetSocketAddress listen(InetSocketAddress address) throws IOException {
    if (address.getPort() != 0) {
      return start(address);
    }
    for (int attempt = 1; ; attempt++) {
      try {
        return start(
            new InetSocketAddress(
                address.getAddress(),
                LOWEST_PORT + ThreadLocalRandom.current().nextInt(PORT_RANGE)));
      } catch (IOException taken) {
        stopAll();
        if (attempt == ATTEMPTS) {
          throw taken;
        }
      }
    }
  }

  @Override
  public void awaitClose() throws InterruptedException {
    closed.await();
  }

  @Override
  public void close() {
    stopAll();
    closed.countDown();
  }

  private InetSocketAddress start(InetSocketAddress first) throws IOException {
    Ports ports = new Ports(first);
    AllowList allowed = AllowList.of(clients);
    Resolvers.start(ports, allowed, servers::add);
    try {
      TlsServers.start(ports, allowed, servers::add);
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot make the origins' certificates: " + e.getMessage(), e);
    }
    return first;
  }

  private void stopAll() {
    servers.forEach(Server::close);
    servers.clear();
  }
}
