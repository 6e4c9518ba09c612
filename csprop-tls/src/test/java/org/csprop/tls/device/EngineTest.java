package org.csprop.tls.device;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.function.Consumer;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.csprop.tls.fixture.Kind;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.Tap;
import org.csprop.tls.gateway.GatewayServer;
import org.csprop.tls.pki.Credentials;
import org.csprop.tls.testbed.Identity;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** SSLEngine's contract, in memory against the JDK's server. */
@Timeout(120)
class EngineTest {
  private static final Pki PKI = Pki.of(65541);
  private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

  @AutoClose private final GatewayServer gateway = Loopback.gateway().build();
  @AutoClose private Tap tap;
  @AutoClose private PropagatingSocketFactory factory;
  private final ByteBuffer toServer = ByteBuffer.allocate(1 << 17);
  private final ByteBuffer toClient = ByteBuffer.allocate(1 << 17);
  private final ByteBuffer atServer = ByteBuffer.allocate(1 << 17);
  private final ByteBuffer atClient = ByteBuffer.allocate(1 << 17);
  private SSLEngine client;
  private SSLEngine server;
  private int finishes;
  private Consumer<HandshakeReport> listener = report -> {};

  private void open(Kind kind, String host) throws Exception {
    tap = new Tap(gateway.listen(Loopback.ANY_PORT), proof -> proof);
    Identity sensor = PKI.client(Pki.ec("secp256r1"));
    factory =
        kind.device(tap.address(), PKI)
            .requireProofs()
            .onHandshake(listener)
            .clientCertificate(sensor.chain(), sensor.key())
            .build();
    client = factory.sslContext().createSSLEngine(host, 443);
    server = Credentials.serverContext(PKI.server().chain(), PKI.server().key()).createSSLEngine();
    server.setUseClientMode(false);
    client.beginHandshake();
  }

  @ParameterizedTest
  @EnumSource(names = {"TLS13", "ECDHE"})
  void gatewaysAreAskedOnlyInTasksAndDataWaitsForTheHandshake(Kind kind) throws Exception {
    open(kind, "localhost");
    exchangeUntilTask();
    ByteBuffer secret = ByteBuffer.wrap("secret".getBytes(US_ASCII));
    assertThat(client.wrap(secret, toServer).bytesConsumed()).isZero();
    assertThat(tap.listener().connections()).isZero();
    assertThatThrownBy(() -> client.getSession().getPeerCertificates())
        .isInstanceOf(SSLPeerUnverifiedException.class);
    settle();
    assertThat(finishes).isOne();
    assertThat(tap.proofs()).hasSize(3);
    assertThat(client.getSession().getProtocol()).isEqualTo(kind.protocol);
  }

  @ParameterizedTest
  @EnumSource(names = {"TLS13", "ECDHE"})
  void shortBuffersLoseNothing(Kind kind) throws Exception {
    open(kind, "localhost");
    settle();
    ByteBuffer[] parts = {
      ByteBuffer.allocate(9), ByteBuffer.allocate(10_000), NOTHING, ByteBuffer.allocate(10_000)
    };
    assertThat(client.wrap(parts, 1, 3, ByteBuffer.allocate(100)).getStatus())
        .isEqualTo(Status.BUFFER_OVERFLOW);
    assertThat(client.wrap(parts, 1, 3, toServer).bytesConsumed()).isEqualTo(16_384);
    assertThat(client.wrap(parts, 1, 3, toServer).bytesConsumed()).isEqualTo(3616);
    settle();
    assertThat(atServer.position()).isEqualTo(20_000);

    server.wrap(ByteBuffer.wrap("0123456789".getBytes(US_ASCII)), toClient);
    toClient.flip();
    for (int size : new int[] {3, toClient.remaining() - 1}) {
      assertThat(client.unwrap(toClient.slice(0, size), atClient).getStatus())
          .isEqualTo(Status.BUFFER_UNDERFLOW);
    }
    assertThat(client.unwrap(toClient, ByteBuffer.allocate(9)).getStatus())
        .isEqualTo(Status.BUFFER_OVERFLOW);
    ByteBuffer head = ByteBuffer.allocate(4);
    assertThat(client.unwrap(toClient, new ByteBuffer[] {head, atClient}).bytesProduced())
        .isEqualTo(10);
    assertThat(head.array()).asString(US_ASCII).isEqualTo("0123");
  }

  @ParameterizedTest
  @EnumSource(names = {"TLS13", "ECDHE"})
  void theOriginsCloseEndsWritingOnlyInTls12(Kind kind) throws Exception {
    open(kind, "localhost");
    settle();
    server.closeOutbound();
    settle();
    assertThat(client.isInboundDone()).isTrue();
    client.closeInbound();
    assertThat(client.unwrap(ByteBuffer.allocate(7), atClient).bytesConsumed()).isEqualTo(7);
    assertThat(client.wrap(ByteBuffer.allocate(5), toServer).bytesConsumed())
        .isEqualTo(kind == Kind.TLS13 ? 5 : 0);
    client.closeOutbound();
    settle();
    assertThat(atServer.position()).isEqualTo(kind == Kind.TLS13 ? 5 : 0);
    assertThat(client.isOutboundDone() && server.isInboundDone()).isTrue();
  }

  @Test
  void aCutOrAlteredStreamThrows() throws Exception {
    open(Kind.TLS13, "localhost");
    settle();
    server.wrap(ByteBuffer.allocate(10), toClient);
    toClient.put(7, (byte) ~toClient.get(7));
    assertThatThrownBy(this::settle).hasMessageContaining("bad_record_mac");
    assertThat(atClient.position()).isZero();

    SSLEngine cut = factory.sslContext().createSSLEngine("localhost", 443);
    cut.beginHandshake();
    assertThatThrownBy(cut::closeInbound).hasMessageContaining("no close_notify");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void soDoesACutAfterTheHandshake(boolean hasEndedOutput) throws Exception {
    open(Kind.TLS13, "localhost");
    settle();
    if (hasEndedOutput) {
      client.closeOutbound();
    }
    assertThatThrownBy(client::closeInbound).hasMessageContaining("no close_notify");
  }

  @Test
  void aListenerThatThrowsLetsNoDataPass() throws Exception {
    listener =
        report -> {
          throw new IllegalStateException("not this suite");
        };
    open(Kind.TLS13, "localhost");
    assertThatThrownBy(this::settle).hasRootCauseMessage("not this suite");
    assertThat(client.wrap(ByteBuffer.allocate(5), toServer).bytesConsumed()).isZero();
  }

  @Test
  void anErrorInAListenerClosesTheEngine() throws Exception {
    listener =
        report -> {
          throw new NoClassDefFoundError();
        };
    open(Kind.TLS13, "localhost");
    assertThatThrownBy(this::settle).isInstanceOf(NoClassDefFoundError.class);
    assertThat(client.isInboundDone()).isTrue();
    assertThatThrownBy(() -> client.wrap(ByteBuffer.allocate(5), toServer))
        .hasMessageContaining("abruptly");
    assertThat(client.wrap(ByteBuffer.allocate(5), toServer).bytesConsumed()).isZero();
  }

  @Test
  void aRefusedOriginGetsAnAlertAndNoData() throws Exception {
    open(Kind.TLS13, "bank.example");
    assertThatThrownBy(this::settle)
        .isInstanceOf(SSLHandshakeException.class)
        .hasCauseInstanceOf(CertificateException.class);
    SSLEngineResult last = client.wrap(ByteBuffer.allocate(5), toServer);
    assertThat(last.getStatus()).isEqualTo(Status.CLOSED);
    assertThat(last.bytesConsumed()).isZero();
    assertThat(last.bytesProduced()).isPositive();
    assertThatThrownBy(() -> client.unwrap(toClient, atClient))
        .hasMessageContaining("not for bank.example");
    assertThat(finishes).isZero();
  }

  @Test
  void closingWhileATaskIsOutEndsTheHandshake() throws Exception {
    open(Kind.TLS13, "localhost");
    exchangeUntilTask();
    Runnable task = client.getDelegatedTask();
    assertThat(client.getDelegatedTask()).isNull();
    client.closeOutbound();
    task.run();
    assertThat(client.wrap(ByteBuffer.allocate(5), toServer).getStatus()).isEqualTo(Status.CLOSED);
    assertThat(client.getSession().isValid()).isFalse();
    assertThat(client.getHandshakeStatus()).isEqualTo(HandshakeStatus.NOT_HANDSHAKING);
  }

  @Test
  void anEngineWithNoNameNeedsSni() throws Exception {
    open(Kind.TLS13, "localhost");
    assertThatThrownBy(factory.sslContext().createSSLEngine()::beginHandshake)
        .hasMessageContaining("no name to check");
    toServer.clear();
    client = factory.sslContext().createSSLEngine();
    SSLParameters parameters = new SSLParameters();
    parameters.setServerNames(List.of(new SNIHostName("localhost")));
    client.setSSLParameters(parameters);
    settle();
    assertThat(finishes).isOne();
  }

  private void exchangeUntilTask() throws SSLException {
    while (client.getHandshakeStatus() != HandshakeStatus.NEED_TASK) {
      exchange();
    }
  }

  private void settle() throws SSLException {
    for (int i = 0; i < 30; i++) {
      runTasks(client);
      exchange();
    }
  }

  private void exchange() throws SSLException {
    count(client.wrap(NOTHING, toServer));
    server.unwrap(toServer.flip(), atServer);
    toServer.compact();
    runTasks(server);
    server.wrap(NOTHING, toClient);
    count(client.unwrap(toClient.flip(), atClient));
    toClient.compact();
  }

  private void count(SSLEngineResult result) {
    finishes += result.getHandshakeStatus() == HandshakeStatus.FINISHED ? 1 : 0;
  }

  private static void runTasks(SSLEngine engine) {
    for (Runnable task; (task = engine.getDelegatedTask()) != null; ) {
      task.run();
    }
  }
}
