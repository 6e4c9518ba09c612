package org.csprop.bench.tls;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import javax.net.SocketFactory;
import javax.net.ssl.SSLSocket;
import org.csprop.rsa.Check;
import org.csprop.rsa.Checker;
import org.csprop.tls.device.HandshakeReport;
import org.csprop.tls.device.PropagatingSocketFactory;
import org.csprop.tls.gateway.GatewayServer;
import org.jspecify.annotations.Nullable;

/** Our client. It records a handshake through a real gateway, and then does it again in memory. */
final class Device {
  private final RepeatingRandom random = new RepeatingRandom();
  private final Tape fromOrigin = new Tape();
  private final Tape fromGateway = new Tape();
  private final PropagatingSocketFactory factory;
  private boolean isRecording = true;
  private @Nullable HandshakeReport report;

  Device(Origin origin, Kind kind, Check check, int cachedCertificates)
      throws IOException, GeneralSecurityException {
    try (GatewayServer gateway = GatewayServer.builder().build()) {
      PropagatingSocketFactory.Builder builder =
          PropagatingSocketFactory.through(gateway.listen(Origin.ANY_PORT))
              .trust(List.of(origin.root))
              .checker(Checker.of(check))
              .cachedCertificates(cachedCertificates)
              .protocols(kind == Kind.TLS13 ? "TLSv1.3" : "TLSv1.2")
              .gatewayTimeout(Duration.ofMinutes(1))
              .random(random)
              .transport(new Transport())
              .onHandshake(done -> report = done);
      if (check == Check.WITNESS) {
        builder.requireProofs();
      }
      factory = (kind == Kind.RSA ? builder.rsaKeyExchange() : builder).build();
      // The second handshake is the one that finds the caches as every later one will.
      for (int i = 0; i < 2; i++) {
        run(origin.connect(fromOrigin));
        fromOrigin.cut();
        fromGateway.cut();
      }
    }
    // The kept connection is now dead, so the first replay opens one on the tape.
    isRecording = false;
    HandshakeReport recorded = Objects.requireNonNull(report);
    HandshakeReport replayed = replay();
    if (replayed.checks(check) != recorded.checks(check)
        || replayed.encryption() != recorded.encryption()) {
      throw new IllegalStateException("the replay fell back: " + replayed.fallbacks());
    }
  }

  HandshakeReport replay() throws IOException {
    fromOrigin.rewind();
    fromGateway.rewind();
    return run(fromOrigin.player());
  }

  private HandshakeReport run(Socket plain) throws IOException {
    random.restart();
    try (SSLSocket socket = (SSLSocket) factory.createSocket(plain, Origin.NAME, 443, true)) {
      socket.startHandshake();
    }
    return Objects.requireNonNull(report);
  }

  private final class Transport extends SocketFactory {
    @Override
    public Socket createSocket() throws IOException {
      return isRecording ? fromGateway.recorder() : fromGateway.player();
    }

    @Override
    public Socket createSocket(String host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }
  }
}
