package org.csprop.tls.device;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.csprop.tls.fixture.Loopback.fetch;

import java.io.IOException;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URL;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.Response;
import org.csprop.rsa.Check;
import org.csprop.testkit.Listener;
import org.csprop.testkit.Run;
import org.csprop.tls.fixture.Kind;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.RealServer;
import org.csprop.tls.fixture.ScriptedOrigin;
import org.csprop.tls.gateway.GatewayServer;
import org.csprop.tls.testbed.Identity;
import org.csprop.tls.testbed.StockServer;
import org.eclipse.paho.client.mqttv3.MqttClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The socket factory under unchanged clients, and the parts of JSSE's contract that they use. */
@Timeout(120)
class ApplicationsTest {
  private static final Pki PKI = Pki.of(65541);

  @TempDir Path dir;
  @AutoClose private final GatewayServer gateway = Loopback.gateway().build();
  private final List<HandshakeReport> reports = new CopyOnWriteArrayList<>();
  private PropagatingSocketFactory.Builder device;

  @BeforeEach
  void start() throws Exception {
    PKI.saveIn(dir);
    device =
        PropagatingSocketFactory.through(gateway.listen(Loopback.ANY_PORT))
            .trust(dir.resolve("root.pem"))
            .gatewayTimeout(Duration.ofMinutes(1))
            .requireProofs()
            .onHandshake(reports::add);
  }

  @Test
  void httpsUrlConnectionReachesAStockJsseServer() throws Exception {
    try (StockServer server = new StockServer(PKI.server());
        PropagatingSocketFactory factory = device.build()) {
      URL url = new URL("https://localhost:" + server.listen(Loopback.ANY_PORT).getPort());
      HttpsURLConnection connection = (HttpsURLConnection) url.openConnection(Proxy.NO_PROXY);
      connection.setSSLSocketFactory(factory);
      assertThat(connection.getResponseCode()).isEqualTo(200);
      assertThat(connection.getServerCertificates()[0]).isEqualTo(PKI.server().certificate());
      assertThat(connection.getInputStream()).hasContent("Hello from a stock JSSE server.");
    }
    assertThat(reports).map(Loopback::counts).containsExactly(List.of(3, 0, 0));
  }

  @Test
  void okHttpSpeaksHttp2AndReusesTheConnection() throws Exception {
    try (RealServer server = RealServer.nginx(dir, "server", "");
        PropagatingSocketFactory factory = device.build()) {
      OkHttpClient client =
          new OkHttpClient.Builder()
              .sslSocketFactory(factory, factory.trustManager())
              .proxy(Proxy.NO_PROXY)
              .build();
      Request request = new Request.Builder().url("https://127.0.0.1:" + server.port()).build();
      for (int i = 0; i < 2; i++) {
        try (Response response = client.newCall(request).execute()) {
          assertThat(response.protocol()).isEqualTo(Protocol.HTTP_2);
          assertThat(response.body().string()).startsWith("hello");
        }
      }
      client.connectionPool().evictAll();
    }
    assertThat(reports).map(Loopback::counts).containsExactly(List.of(3, 0, 0));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void pahoPublishesToMosquittoOverMutualTls(boolean byRelay) throws Exception {
    Path chain = Pki.save(dir, "client", PKI.client(Pki.rsa("client", 65537)));
    device.clientCertificate(chain, dir.resolve("client.key"));
    try (RealServer broker = RealServer.mosquitto(dir);
        PropagatingSocketFactory factory = (byRelay ? device.relay() : device).build();
        MqttClient client =
            new MqttClient("ssl://localhost:" + broker.port(), "sensor", new MemoryPersistence())) {
      MqttConnectOptions options = new MqttConnectOptions();
      options.setSocketFactory(factory);
      client.connect(options);
      client.publish("room/temperature", "21.5".getBytes(UTF_8), 1, true);
      client.disconnect();

      String read =
          "-C 1 -W 30 -t room/# --cafile root.pem --cert client.pem --key client.key -h 127.0.0.1"
              + " -p";
      assertThat(Run.program(dir, "mosquitto_sub", read.split(" "), broker.port()).ok().out())
          .isEqualTo("21.5\n");
    }
    assertThat(reports).map(Loopback::counts).containsExactly(List.of(3, 0, 0));
  }

  @ParameterizedTest
  @CsvSource({"localhost,localhost", "127.0.0.1,"})
  void sniCarriesNamesOnlyAndAlpnIsAgreed(String host, String sni) throws Exception {
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        PropagatingSocketFactory factory = device.build();
        SSLSocket socket = (SSLSocket) factory.createSocket(host, origin.port())) {
      SSLParameters parameters = socket.getSSLParameters();
      parameters.setApplicationProtocols(new String[] {"h2", "http/1.1"});
      parameters.setProtocols(new String[] {"TLSv1.1", "TLSv1.2"});
      socket.setSSLParameters(parameters);
      Loopback.request(socket);
      assertThat(socket.getApplicationProtocol()).isEqualTo("http/1.1");
      assertThat(socket.getSession().getProtocol()).isEqualTo("TLSv1.2");
      assertThat(origin.serverNames).isEqualTo(Stream.ofNullable(sni).toList());
    }
  }

  @Test
  void theNameThatAnApplicationSetsIsTheOneChecked() throws Exception {
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        PropagatingSocketFactory factory = device.build();
        SSLSocket socket = (SSLSocket) factory.createSocket("localhost", origin.port())) {
      SSLParameters parameters = new SSLParameters();
      parameters.setServerNames(List.of(new SNIHostName("bank.example")));
      socket.setSSLParameters(parameters);
      assertThatThrownBy(socket::startHandshake)
          .hasMessageContaining("not for bank.example")
          .hasCauseInstanceOf(CertificateException.class);
    }
  }

  @Test
  void aProtocolThatWasNotOfferedIsRefused() throws Exception {
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        PropagatingSocketFactory factory = device.build();
        SSLSocket socket = (SSLSocket) factory.createSocket("localhost", origin.port())) {
      SSLParameters parameters = new SSLParameters();
      parameters.setApplicationProtocols(new String[] {"mqtt"});
      socket.setSSLParameters(parameters);
      assertThatThrownBy(socket::startHandshake)
          .isInstanceOf(SSLHandshakeException.class)
          .hasMessageFindingMatch("ALPN|illegal_parameter");
    }
  }

  @Test
  void aListenerThatThrowsLetsNoDataPass() throws Exception {
    device.onHandshake(
        report -> {
          throw new IllegalStateException("not this suite");
        });
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        PropagatingSocketFactory factory = device.build();
        SSLSocket socket = (SSLSocket) factory.createSocket("localhost", origin.port())) {
      assertThatThrownBy(socket::startHandshake).hasRootCauseMessage("not this suite");
      assertThatThrownBy(() -> socket.getOutputStream().write(1)).isInstanceOf(IOException.class);
      assertThat(socket.getSession().getCipherSuite()).isEqualTo("SSL_NULL_WITH_NULL_NULL");
    }
  }

  @Test
  void anErrorInAListenerClosesTheSocket() throws Exception {
    device.onHandshake(
        report -> {
          throw new NoClassDefFoundError();
        });
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        PropagatingSocketFactory factory = device.build();
        SSLSocket socket = (SSLSocket) factory.createSocket("localhost", origin.port())) {
      assertThatThrownBy(socket::startHandshake).isInstanceOf(NoClassDefFoundError.class);
      assertThatThrownBy(socket::startHandshake).hasMessage("Socket is closed");
      assertThat(socket.getSession().getCipherSuite()).isEqualTo("SSL_NULL_WITH_NULL_NULL");
    }
  }

  @Test
  void aListenerMayReadItsSocketsSessionButSendNothing() throws Exception {
    AtomicReference<SSLSocket> own = new AtomicReference<>();
    AtomicReference<String> suite = new AtomicReference<>();
    device.onHandshake(
        report -> {
          suite.set(own.get().getSession().getCipherSuite());
          assertThatThrownBy(() -> own.get().getOutputStream().write(1))
              .hasMessageContaining("callback");
        });
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        PropagatingSocketFactory factory = device.build();
        SSLSocket socket = (SSLSocket) factory.createSocket("localhost", origin.port())) {
      own.set(socket);
      socket.startHandshake();
      assertThat(suite.get()).startsWith("TLS_").isEqualTo(socket.getSession().getCipherSuite());
    }
  }

  @Test
  void rsaKeyExchangeCannotBeEnabledWithoutOptingIn() throws Exception {
    try (PropagatingSocketFactory factory = device.build();
        SSLSocket socket = (SSLSocket) factory.createSocket()) {
      assertThat(socket.getEnabledCipherSuites()).noneMatch(name -> name.matches(Kind.RSA.suites));
      assertThatThrownBy(
              () -> socket.setEnabledCipherSuites(new String[] {"TLS_RSA_WITH_AES_128_GCM_SHA256"}))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void aReadCanTimeOutAndGoOnOrBeEndedByClose() throws Exception {
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        PropagatingSocketFactory factory = device.relay().build();
        SSLSocket socket = (SSLSocket) factory.createSocket("localhost", origin.port())) {
      socket.startHandshake();
      socket.setSoTimeout(20);
      assertThatThrownBy(() -> socket.getInputStream().read())
          .isInstanceOf(SocketTimeoutException.class);
      Loopback.request(socket);

      SSLSocket second = (SSLSocket) factory.createSocket("localhost", origin.port());
      second.startHandshake();
      Future<Integer> read = Listener.background(() -> second.getInputStream().read());
      second.close();
      assertThatThrownBy(read::get).hasCauseInstanceOf(IOException.class);
    }
  }

  @Test
  void aLayeredSocketIsClosedOnlyIfAsked() throws Exception {
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        PropagatingSocketFactory factory = device.build()) {
      for (boolean autoClose : new boolean[] {true, false}) {
        try (Socket plain = new Socket("127.0.0.1", origin.port())) {
          try (Socket tls = factory.createSocket(plain, "localhost", origin.port(), autoClose)) {
            Loopback.request(tls);
          }
          assertThat(plain.isClosed()).isEqualTo(autoClose);
        }
      }
    }
  }

  @Test
  void manyThreadsShareAFactory() throws Exception {
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        PropagatingSocketFactory factory = device.cachedCertificates(1).build()) {
      Callable<Boolean> connect =
          () -> {
            fetch(factory, origin.port());
            return true;
          };
      for (Future<Boolean> done :
          Stream.generate(() -> Listener.background(connect)).limit(24).toList()) {
        done.get();
      }
    }
    assertThat(reports).hasSize(24).allMatch(report -> report.fallbacks().isEmpty());
  }

  @Test
  void untidyChainsAndRolledOverCasAreValidated() throws Exception {
    X509Certificate leaf = PKI.server().certificate();
    X509Certificate ca = PKI.intermediate().certificate();
    KeyPair caKey = Pki.rsa("middle", 65541);
    X509Certificate expired =
        Pki.issuer(-9, -1).authority("intermediate", caKey, PKI.root()).certificate();
    X509Certificate otherKey = Pki.of(65537).intermediate().certificate();
    X509Certificate root = PKI.root().certificate();
    for (List<X509Certificate> chain :
        List.of(List.of(leaf, root, ca), List.of(leaf, otherKey, ca), List.of(leaf, expired, ca))) {
      try (ScriptedOrigin origin = new ScriptedOrigin(new Identity(PKI.server().key(), chain))) {
        HandshakeReport report = fetch(device, origin.port());
        assertThat(report.checks(Check.FULL)).isZero();
        assertThat(report.gatewayRoundTrips()).isEqualTo(chain.contains(expired) ? 2 : 1);
      }
    }
  }
}
