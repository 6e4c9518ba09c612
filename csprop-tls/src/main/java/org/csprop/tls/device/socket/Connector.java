package org.csprop.tls.device.socket;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.time.Duration;
import java.util.List;
import org.csprop.ops.Deadline;
import org.csprop.ops.Tcp;
import org.csprop.tls.device.handshake.NameSource;
import org.csprop.tls.device.handshake.TlsSettings;
import org.csprop.tls.device.trust.DialledName;
import org.csprop.tls.device.trust.HostName;
import org.csprop.tls.wire.RelayRequest;
import org.jspecify.annotations.Nullable;

/** Connects one socket to its origin: straight or by relay, at the addresses of its resolver. */
final class Connector {
  /** With no time limit, an address gets this long while others are waiting. */
  private static final int UNLIMITED_TURN_MILLIS = 10_000;

  /** The gateway that carries the connection, if one does. */
  @Nullable InetSocketAddress relay;

  /** The name whose addresses came from the factory's resolver, if any did. */
  String resolvedName = "";

  private final TlsSettings settings;
  private final TlsSocket socket;

  Connector(TlsSettings settings, TlsSocket socket) {
    this.settings = settings;
    this.socket = socket;
  }

  /**
   * With a resolver, the endpoint's own address is ignored, since libraries fill it in from the
   * system's. Without one, a relay is asked for the endpoint if that is unresolved, and otherwise
   * for the host. A timeout of zero is none.
   */
  void connect(DialledName host, InetSocketAddress endpoint, int timeoutMillis) throws IOException {
    NameSource names = settings.names;
    if (names == null && !settings.relay) {
      Tcp.connect(socket.plain, endpoint, timeoutMillis);
      return;
    }
    boolean namesEndpoint = names == null && endpoint.isUnresolved();
    HostName name = HostName.of(namesEndpoint ? endpoint.getHostString() : host.toString());
    int port = endpoint.getPort();
    if (names != null && !name.isAddress()) {
      connectToFirst(names.addresses(name), port, timeoutMillis);
      resolvedName = name.toString();
    } else if (settings.relay) {
      openRelay(name, port, timeoutMillis);
    } else {
      InetAddress literal =
          endpoint.isUnresolved()
              ? InetAddress.getByName(endpoint.getHostString())
              : endpoint.getAddress();
      Tcp.connect(socket.plain, new InetSocketAddress(literal, port), timeoutMillis);
    }
  }

  private void connectToFirst(List<InetAddress> addresses, int port, int timeoutMillis)
      throws IOException {
    Deadline deadline = new Deadline(Duration.ofMillis(timeoutMillis));
    IOException first = null;
    for (int i = 0; i < addresses.size() && !socket.wasClosedByCaller(); i++) {
      int left = addresses.size() - i;
      int turn =
          timeoutMillis > 0
              ? Math.max(1, deadline.remainingMillis() / Math.min(left, 2))
              : left > 1 ? UNLIMITED_TURN_MILLIS : 0;
      try {
        if (settings.relay) {
          openRelay(HostName.of(addresses.get(i).getHostAddress()), port, turn);
        } else {
          Tcp.connect(socket.unusedPlain(), new InetSocketAddress(addresses.get(i), port), turn);
        }
        return;
      } catch (IOException e) {
        socket.plain.close();
        first = first == null ? e : first;
      }
    }
    throw first != null ? first : new SocketException("Socket is closed");
  }

  private void openRelay(HostName origin, int port, int timeoutMillis) throws IOException {
    RelayRequest request = new RelayRequest(origin.toString(), port, settings.proofs.wanted);
    relay = new RelayOpener(settings, socket, request).open(timeoutMillis);
  }
}
