package org.csprop.tls.device.socket;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.csprop.ops.Deadline;
import org.csprop.ops.Watchdog;
import org.csprop.tls.device.handshake.TlsSettings;
import org.csprop.tls.device.link.Failover;
import org.csprop.tls.wire.Frame;
import org.csprop.tls.wire.Refusal;
import org.csprop.tls.wire.RelayRequest;

/** Connects a socket to the first gateway that will relay it to the origin. */
final class RelayOpener {
  /** Longer than a gateway spends on all of an origin's addresses. */
  private static final Duration DEFAULT_CONNECT_TIMEOUT = Duration.ofSeconds(30);

  private final TlsSettings settings;
  private final TlsSocket socket;
  private final RelayRequest request;

  RelayOpener(TlsSettings settings, TlsSocket socket, RelayRequest request) {
    this.settings = settings;
    this.socket = socket;
    this.request = request;
  }

  /** Returns the gateway. A timeout of zero is the default. */
  InetSocketAddress open(int timeoutMillis) throws IOException {
    Duration limit =
        timeoutMillis == 0 ? DEFAULT_CONNECT_TIMEOUT : Duration.ofMillis(timeoutMillis);
    Failover failover = new Failover(settings.gateways.rotation, limit, settings.gateways.timeout);
    try {
      return failover.ask(List.of(), this::connect).orElseThrow(() -> explain(failover));
    } catch (CancellationException e) {
      throw new SocketException("Socket is closed");
    }
  }

  private InetSocketAddress connect(InetSocketAddress gateway, Deadline deadline)
      throws IOException {
    return request.push().ecdsa
        ? settings.gateways.rsaOnly.ask(
            gateway,
            () -> connect(gateway, request, deadline),
            () -> connect(gateway, request.withoutEcdsa(), deadline))
        : connect(gateway, request, deadline);
  }

  private InetSocketAddress connect(InetSocketAddress gateway, RelayRequest sent, Deadline deadline)
      throws IOException {
    Socket plain = socket.unusedPlain();
    try {
      int readTimeout = plain.getSoTimeout();
      plain.setSoTimeout(0);
      Watchdog.guard(
          plain,
          deadline,
          () -> {
            plain.connect(gateway);
            plain.getOutputStream().write(sent.toFrame().toBytes());
            return Frame.read(plain.getInputStream()).expect(Frame.Type.CONNECTED);
          });
      plain.setSoTimeout(readTimeout);
      return gateway;
    } catch (IOException e) {
      plain.close();
      if (socket.wasClosedByCaller()) {
        throw new CancellationException();
      }
      throw e;
    }
  }

  /** What a live gateway said about the origin tells more than the failure of a dead one. */
  private static IOException explain(Failover failover) {
    IOException cause =
        failover.failures().stream()
            .min(Comparator.comparing(failure -> !(failure instanceof Refusal)))
            .orElse(null);
    String text = (cause == null ? "no relay: " : "no relay ") + failover.outage("through");
    Refusal.Reason reason =
        cause instanceof Refusal ? ((Refusal) cause).reason() : Refusal.Reason.OTHER;
    IOException failure;
    if (reason == Refusal.Reason.UNRESOLVED) {
      failure = new UnknownHostException(text);
    } else if (reason == Refusal.Reason.TIMED_OUT || cause instanceof SocketTimeoutException) {
      failure = new SocketTimeoutException(text);
    } else {
      failure = new ConnectException(text);
    }
    failure.initCause(cause);
    return failure;
  }
}
