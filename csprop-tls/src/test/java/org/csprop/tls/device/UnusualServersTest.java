package org.csprop.tls.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.csprop.testkit.Listener;
import org.csprop.tls.fixture.EngineClient;
import org.csprop.tls.fixture.Kind;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.RealServer;
import org.csprop.tls.fixture.ScriptedOrigin;
import org.csprop.tls.fixture.Tap;
import org.csprop.tls.gateway.GatewayServer;
import org.csprop.tls.pki.Credentials;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Origins as they are: with only CBC, slow to sign, half closed, or past what is accepted. */
@Timeout(120)
class UnusualServersTest {
  private static final Pki PKI = Pki.of(65541);

  @TempDir Path dir;
  @AutoClose private final GatewayServer gateway = Loopback.gateway().build();
  private InetSocketAddress honest;

  @BeforeEach
  void start() throws Exception {
    honest = gateway.listen(Loopback.ANY_PORT);
  }

  @ParameterizedTest
  @CsvSource({
    "ECDHE-RSA-AES128-SHA256, TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256",
    "ECDHE-RSA-AES256-SHA, TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA",
    "ECDHE-ECDSA-AES256-SHA384, TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA384",
    "ECDHE-RSA-AES128-SHA:ECDHE-RSA-AES256-GCM-SHA384, TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384"
  })
  void cbcIsTakenOnlyIfThereIsNothingElse(String ciphers, String suite) throws Exception {
    Pki pki = ciphers.contains("ECDSA") ? Pki.mixed() : PKI;
    try (RealServer server = RealServer.openssl(pki.saveIn(dir), "-tls1_2", "-cipher", ciphers)) {
      var device = Kind.ECDHE.device(honest, pki).protocols("TLSv1.3", "TLSv1.2").requireProofs();
      assertThat(Loopback.fetch(device, server.port()).cipherSuite()).isEqualTo(suite);
      assertThat(EngineClient.NETTY.get(device.build().sslContext(), server.port(), "/").get())
          .contains("s_server");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "-tls1_1 -cipher ALL:@SECLEVEL=0, enable TLS 1.2 or 1.3 on the origin",
    "-tls1_2 -cipher AES128-GCM-SHA256, --rsa-key-exchange",
    "-tls1_2 -cipher ECDHE+CAMELLIA, enable ECDHE on the origin",
    "-tls1_2 -sigalgs RSA+SHA1 -cipher ECDHE:@SECLEVEL=0, SHA-1 signatures are refused"
  })
  void whatIsRefusedByDesignNamesTheFix(String options, String fix) throws Exception {
    try (RealServer server = RealServer.openssl(PKI.saveIn(dir), (Object[]) options.split(" "))) {
      var device = PropagatingSocketFactory.alone().trust(PKI.roots());
      assertThatThrownBy(() -> Loopback.fetch(device, server.port())).hasMessageContaining(fix);
    }
  }

  /** Servers from before TLS 1.3 do not read its list of versions, and answer with their own. */
  @ParameterizedTest
  @CsvSource({"0301, enable TLS 1.2 or 1.3 on the origin", "0303, RFC 5746"})
  void soDoesAnOldServerHello(String version, String fix) throws Exception {
    String hello = "16" + version + "002a02000026" + version + "07".repeat(32) + "00c01300";
    try (Listener old =
        new Listener(
            socket -> {
              socket.getOutputStream().write(HexFormat.of().parseHex(hello));
              socket.getInputStream().readAllBytes();
            })) {
      var device = PropagatingSocketFactory.alone().trust(PKI.roots());
      assertThatThrownBy(() -> Loopback.fetch(device, old.port())).hasMessageContaining(fix);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TLS13", "ECDHE"})
  void theChainIsProvenWhileTheOriginSigns(Kind kind) throws Exception {
    Semaphore proofs = new Semaphore(0);
    List<HandshakeReport> reports = new CopyOnWriteArrayList<>();
    try (Tap tap =
            new Tap(
                honest,
                proof -> {
                  proofs.release();
                  return proof;
                });
        ScriptedOrigin origin =
            new ScriptedOrigin(PKI.server())
                .pausingFor(
                    () -> {
                      proofs.acquire(2);
                      return null;
                    })) {
      var device = kind.device(tap.address(), PKI).requireProofs();
      reports.add(Loopback.fetch(device, origin.port()));
      device.onHandshake(reports::add);
      for (EngineClient client : EngineClient.values()) {
        proofs.drainPermits();
        assertThat(client.get(device.build().sslContext(), origin.port(), "/").get())
            .isEqualTo("hello");
      }
    }
    assertThat(reports)
        .hasSize(3)
        .allSatisfy(
            report -> {
              assertThat(Loopback.counts(report)).containsExactly(3, 0, 0);
              assertThat(report.gatewayRoundTrips()).isEqualTo(2);
            });
  }

  @Test
  void afterTheOriginsCloseNotifyInTls13WritingGoesOn() throws Exception {
    SSLContext jsse = Credentials.serverContext(PKI.server().chain(), PKI.server().key());
    CompletableFuture<byte[]> heard = new CompletableFuture<>();
    Listener.Handler halfClosing =
        plain -> {
          SSLSocket tls = (SSLSocket) jsse.getSocketFactory().createSocket(plain, null, false);
          tls.getOutputStream().write('a');
          tls.shutdownOutput();
          heard.complete(tls.getInputStream().readAllBytes());
        };
    try (Listener origin = new Listener(halfClosing);
        PropagatingSocketFactory factory = Kind.TLS13.device(honest, PKI).build();
        Socket socket = factory.createSocket("localhost", origin.port())) {
      assertThat(socket.getInputStream().readAllBytes()).containsExactly('a');
      assertThat(socket.getInputStream().read()).isEqualTo(-1);
      socket.getOutputStream().write('b');
      socket.shutdownOutput();
      assertThat(heard.get()).containsExactly('b');
    }
  }
}
