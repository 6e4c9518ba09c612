package org.csprop.tls.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.SslHandler;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyManagementException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.TrustManager;
import org.csprop.tls.fixture.EngineClient;
import org.csprop.tls.fixture.Kind;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.RealServer;
import org.csprop.tls.fixture.Tap;
import org.csprop.tls.gateway.GatewayServer;
import org.csprop.tls.testbed.Identity;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The factory's SSLContext and trust manager under unchanged libraries, against real servers. */
@Timeout(120)
class ContextTest {
  private static final Pki PKI = Pki.of(65541);

  @TempDir Path dir;
  @AutoClose private final GatewayServer gateway = Loopback.gateway().build();
  private final List<HandshakeReport> reports = new CopyOnWriteArrayList<>();
  private InetSocketAddress honest;

  @BeforeEach
  void start() throws Exception {
    PKI.saveIn(dir);
    honest = gateway.listen(Loopback.ANY_PORT);
  }

  @ParameterizedTest
  @EnumSource
  void aLargeBodyArrivesWholeInEveryKindOfHandshake(EngineClient client) throws Exception {
    String large = HexFormat.of().formatHex(bytes(300_000));
    Files.writeString(dir.resolve("large"), large);
    try (RealServer server = RealServer.nginx(dir, "server", "")) {
      for (Kind kind : Kind.values()) {
        try (PropagatingSocketFactory factory = device(kind).build()) {
          assertThat(client.get(factory.sslContext(), server.port(), "/large").get().equals(large))
              .isTrue();
        }
      }
    }
    assertThat(reports)
        .map(Loopback::counts)
        .containsExactly(List.of(3, 0, 0), List.of(3, 0, 0), List.of(2, 0, 0));
  }

  @ParameterizedTest
  @EnumSource(names = {"TLS13", "ECDHE"})
  void httpClientSpeaksHttp2WithAClientCertificate(Kind kind) throws Exception {
    Identity sensor = PKI.client(Pki.ec("secp256r1"));
    String mutual = "ssl_client_certificate root.pem; ssl_verify_client on; ssl_verify_depth 2;";
    try (RealServer server = RealServer.nginx(dir, "server", mutual);
        PropagatingSocketFactory factory =
            device(kind).clientCertificate(sensor.chain(), sensor.key()).build()) {
      HttpClient client = EngineClient.jdk(factory.sslContext());
      HttpRequest request =
          HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + server.port())).build();
      for (int i = 0; i < 3; i++) {
        HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.version()).isEqualTo(HttpClient.Version.HTTP_2);
        assertThat(response.body()).isEqualTo("hello CN=sensor");
        assertThat(response.sslSession().orElseThrow().getPeerCertificates())
            .containsExactlyElementsOf(PKI.server().chain());
      }
    }
    assertThat(reports).map(Loopback::counts).containsExactly(List.of(3, 0, 0));
  }

  @Test
  void aWebSocketCarriesMqttToMosquitto() throws Exception {
    String settings =
        "protocol websockets\nsocket_domain ipv4\nallow_anonymous true\nlistener 0 mqtt.sock";
    try (RealServer broker = RealServer.mosquitto(dir, settings);
        PropagatingSocketFactory factory = device(Kind.TLS13).build()) {
      CompletableFuture<ByteBuffer> connack = new CompletableFuture<>();
      WebSocket.Listener listener =
          new WebSocket.Listener() {
            @Override
            public CompletionStage<?> onBinary(WebSocket socket, ByteBuffer data, boolean last) {
              connack.complete(ByteBuffer.allocate(data.remaining()).put(data).flip());
              return null;
            }
          };
      WebSocket socket =
          EngineClient.jdk(factory.sslContext())
              .newWebSocketBuilder()
              .subprotocols("mqtt")
              .buildAsync(URI.create("wss://localhost:" + broker.port()), listener)
              .get();
      socket
          .sendBinary(
              ByteBuffer.wrap(HexFormat.of().parseHex("100d00044d5154540402003c000161")), true)
          .get();
      assertThat(connack.get().array()).asHexString().isEqualTo("20020000");
      socket.abort();
    }
    assertThat(reports).map(Loopback::counts).containsExactly(List.of(3, 0, 0));
  }

  @Test
  void nettysOwnContextAgreesOnAlpn() throws Exception {
    var alpn =
        new ApplicationProtocolConfig(
            ApplicationProtocolConfig.Protocol.ALPN,
            ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
            ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
            "http/1.1");
    try (RealServer server = RealServer.nginx(dir, "server", "");
        PropagatingSocketFactory factory = device(Kind.TLS13).build()) {
      SslHandler tls =
          new JdkSslContext(
                  factory.sslContext(),
                  true,
                  null,
                  IdentityCipherSuiteFilter.INSTANCE,
                  alpn,
                  ClientAuth.NONE,
                  null,
                  false)
              .newHandler(ByteBufAllocator.DEFAULT, "localhost", server.port(), EngineClient.TASKS);
      assertThat(EngineClient.netty(tls, server.port(), "/").get()).startsWith("hello");
      assertThat(tls.applicationProtocol()).isEqualTo("http/1.1");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRealServerOfAnotherNameOrRootIsRefused(EngineClient client) throws Exception {
    Pki.save(
        dir,
        "other",
        Pki.ISSUER.server(List.of("other.example"), Pki.rsa("leaf", 65541), PKI.intermediate()));
    Pki.save(dir, "stranger", Pki.of(65537).server());
    for (var entry : Map.of("other", "not for localhost", "stranger", "trust anchors").entrySet()) {
      try (RealServer server = RealServer.nginx(dir, entry.getKey(), "");
          PropagatingSocketFactory factory = Kind.TLS13.device(honest, PKI).build()) {
        assertThatThrownBy(() -> client.get(factory.sslContext(), server.port(), "/").get())
            .hasMessageFindingMatch(entry.getValue());
      }
    }
  }

  @Test
  void theEventLoopServesOthersWhileAHandshakeWaitsForProofs() throws Exception {
    CompletableFuture<Void> asked = new CompletableFuture<>();
    CompletableFuture<Void> released = new CompletableFuture<>();
    UnaryOperator<byte[]> slow =
        proof -> {
          asked.complete(null);
          released.join();
          return proof;
        };
    try (RealServer server = RealServer.nginx(dir, "server", "");
        Tap tap = new Tap(honest, slow);
        PropagatingSocketFactory waiting =
            Kind.TLS13.device(tap.address(), PKI).requireProofs().build();
        PropagatingSocketFactory other = device(Kind.TLS13).build()) {
      CompletableFuture<String> first =
          EngineClient.NETTY.get(waiting.sslContext(), server.port(), "/");
      asked.get();
      assertThat(EngineClient.NETTY.get(other.sslContext(), server.port(), "/").get())
          .startsWith("hello");
      assertThat(first).isNotDone();
      released.complete(null);
      assertThat(first.get()).startsWith("hello");
    }
  }

  @Test
  void theTrustManagerInAnotherContextUsesProofsOrRefuses() throws Exception {
    try (RealServer server = RealServer.nginx(dir, "server", "");
        Tap tap = new Tap(honest, proof -> proof)) {
      var device = Kind.TLS13.device(tap.address(), PKI);
      assertThat(EngineClient.JDK.get(jsse(device), server.port(), "/").get()).startsWith("hello");
      assertThat(tap.proofs()).hasSize(2);
      assertThatThrownBy(
              () -> EngineClient.JDK.get(jsse(device.requireProofs()), server.port(), "/").get())
          .hasMessageContainingAll("proofs are required", "sslContext()");
      var stranger = Kind.TLS13.device(honest, Pki.of(65537));
      assertThatThrownBy(() -> EngineClient.JDK.get(jsse(stranger), server.port(), "/").get())
          .hasCauseInstanceOf(SSLHandshakeException.class);
    }
  }

  @Test
  void theContextGivesTheFactorysSocketsAndTakesNoOtherManagers() throws Exception {
    try (PropagatingSocketFactory factory = device(Kind.TLS13).build()) {
      assertThat(factory.sslContext().getSocketFactory()).isSameAs(factory);
      assertThatThrownBy(() -> factory.sslContext().init(null, null, null))
          .isInstanceOf(KeyManagementException.class);
    }
  }

  private PropagatingSocketFactory.Builder device(Kind kind) {
    return kind.device(honest, PKI).requireProofs().onHandshake(reports::add);
  }

  private static SSLContext jsse(PropagatingSocketFactory.Builder device) throws Exception {
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, new TrustManager[] {device.build().trustManager()}, null);
    return context;
  }

  private static byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    new Random(1).nextBytes(bytes);
    return bytes;
  }
}
