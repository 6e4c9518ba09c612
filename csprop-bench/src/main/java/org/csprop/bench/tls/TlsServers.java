package org.csprop.bench.tls;

import static org.csprop.bench.rig.Exponents.CURVES;
import static org.csprop.bench.rig.Exponents.OURS;
import static org.csprop.bench.rig.Exponents.PAPERS;
import static org.csprop.bench.rig.Exponents.USUAL;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.function.Consumer;
import org.csprop.bench.rig.Exponents;
import org.csprop.bench.rig.Ports;
import org.csprop.ops.AllowList;
import org.csprop.ops.Server;
import org.csprop.tls.gateway.GatewayServer;

/** The gateway's side of the live handshakes. */
public final class TlsServers {
  private TlsServers() {}

  /** Starts an origin for each kind of key, and the TLS gateway. */
  public static void start(Ports ports, AllowList clients, Consumer<Server> keep)
      throws IOException, GeneralSecurityException {
    for (long exponent : List.of(USUAL, OURS, PAPERS, Exponents.INTERNET, CURVES)) {
      SilentOrigin origin = new SilentOrigin(Pki.of(exponent), clients);
      keep.accept(origin);
      origin.listen(ports.origin(exponent));
    }
    // It relays only to an address that is reserved for documentation, and so to no one.
    GatewayServer gateway =
        GatewayServer.builder()
            .allowClients(clients)
            .rateLimit(0)
            .allowDestinations(List.of("192.0.2.0"))
            .build();
    keep.accept(gateway);
    gateway.listen(ports.tlsGateway());
  }
}
