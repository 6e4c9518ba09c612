package org.csprop.names;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLSocket;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.csprop.dnssec.device.TrustAnchors;
import org.csprop.dnssec.device.Validator;
import org.csprop.dnssec.testbed.LyingGateway;
import org.csprop.dnssec.testbed.Testbed;
import org.csprop.dnssec.wire.Transport;
import org.csprop.lake.LakeClient;
import org.csprop.ops.Pem;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Listener;
import org.csprop.testkit.Run;
import org.csprop.tls.device.PropagatingSocketFactory;
import org.csprop.tls.gateway.GatewayServer;
import org.csprop.tls.testbed.Identity;
import org.csprop.tls.testbed.Issuer;
import org.csprop.tls.testbed.StockServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's recipes: a name is validated, and then connected to with that name checked. */
@Timeout(120)
class ValidatedNamesTest {
  /** In the testbed, this name alone has the address 127.0.0.1. */
  private static final String NAME = "ns.example.com";

  private static Testbed zones;
  private static Identity root;
  private static Identity leaf;

  @AutoClose
  private final GatewayServer proofs =
      GatewayServer.builder().allowDestinations(List.of("127.0.0.0/8")).build();

  @AutoClose private final Validator validator = through(zones.inMemory());
  @TempDir Path dir;

  @BeforeAll
  static void sign() throws Exception {
    KeyPairGenerator keys = KeyPairGenerator.getInstance("EC");
    keys.initialize(256);
    Instant now = Instant.now();
    zones = new Testbed(keys::generateKeyPair, now);
    Issuer issuer = new Issuer(now.minusSeconds(3600), now.plusSeconds(86_400), new SecureRandom());
    root = issuer.authority("root", keys.generateKeyPair(), null);
    leaf = issuer.server(List.of(NAME), keys.generateKeyPair(), root);
  }

  @Test
  void addressesCarryTheNameThatWasAskedFor() throws Exception {
    assertThat(validator.addresses("alias.example.com"))
        .map(InetAddress::toString)
        .containsExactly("alias.example.com/192.0.2.1", "alias.example.com/2001:db8:0:0:0:0:0:1");
    assertThat(validator.addresses("[::1]")).containsExactly(InetAddress.getByName("::1"));
    Map.of("nope.example.com", "does not exist", "com", "no address", "a..b", "not a host name")
        .forEach(
            (name, cause) ->
                assertThatThrownBy(() -> validator.addresses(name))
                    .isInstanceOf(UnknownHostException.class)
                    .hasMessageContaining(cause));
  }

  /** The liar changes only A records, so the name's IPv6 address is secure. */
  @Test
  void oneBogusFamilySpoilsTheNameAndSilenceIsNoAnswer() {
    assertThatThrownBy(() -> lying().addresses("www.example.com")).hasMessageContaining("bogus");
    Validator unheard =
        through(
            query -> {
              throw new IOException("no route");
            });
    assertThatThrownBy(() -> unheard.addresses(NAME))
        .isInstanceOf(UnknownHostException.class)
        .hasMessageContaining("no route");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSocketGoesToTheResolversAddressesInTurn(boolean byRelay) throws Exception {
    List<InetAddress> addresses =
        List.of(InetAddress.getByName("127.0.0.2"), InetAddress.getByName("127.0.0.1"));
    var device = device().resolver(name -> addresses);
    try (StockServer server = new StockServer(leaf);
        PropagatingSocketFactory factory = (byRelay ? device.relay() : device).build()) {
      int port = server.listen(new InetSocketAddress("127.0.0.1", 0)).getPort();
      try (SSLSocket socket = (SSLSocket) factory.createSocket()) {
        socket.connect(
            new InetSocketAddress(InetAddress.getByAddress(NAME, new byte[] {127, 0, 0, 3}), port),
            60_000);
        socket.startHandshake();
      }
      try (SSLSocket socket =
          (SSLSocket)
              factory.createSocket(
                  InetAddress.getByAddress(NAME, new byte[] {127, 0, 0, 3}), port)) {
        socket.startHandshake();
      }
      try (SSLSocket socket = (SSLSocket) factory.createSocket("www.example.com", port)) {
        assertThatThrownBy(socket::startHandshake).hasMessageContaining("not for www.example.com");
      }
    }
  }

  @Test
  void okHttpTakesTheValidatorAsItsDns() throws Exception {
    try (StockServer server = new StockServer(leaf);
        PropagatingSocketFactory factory = device().build()) {
      int port = server.listen(new InetSocketAddress("127.0.0.1", 0)).getPort();
      Request request = new Request.Builder().url("https://" + NAME + ":" + port).build();
      OkHttpClient.Builder client =
          new OkHttpClient.Builder()
              .sslSocketFactory(factory, factory.trustManager())
              .proxy(Proxy.NO_PROXY);
      try (Response response =
          client.dns(validator::addresses).build().newCall(request).execute()) {
        assertThat(response.body().string()).startsWith("Hello");
      }
      assertThatThrownBy(() -> client.dns(lying()::addresses).build().newCall(request).execute())
          .hasMessageContaining("bogus");
    }
  }

  @Test
  void whereTheApplicationConnectsABogusNameFailsTheHandshake() throws Exception {
    try (StockServer server = new StockServer(leaf);
        PropagatingSocketFactory honest = device().resolver(validator::addresses).build();
        PropagatingSocketFactory deceived = device().resolver(lying()::addresses).build()) {
      int port = server.listen(new InetSocketAddress("127.0.0.1", 0)).getPort();
      try (SSLSocket good =
              (SSLSocket) honest.createSocket(new Socket("127.0.0.1", port), NAME, port, true);
          SSLSocket bad =
              (SSLSocket) deceived.createSocket(new Socket("127.0.0.1", port), NAME, port, true)) {
        good.startHandshake();
        assertThatThrownBy(bad::startHandshake).hasMessageContaining("bogus");
      }
    }
  }

  @Test
  void aLakeClientObeysItsFactorysResolver() throws Exception {
    try (Listener server = new Listener(socket -> {});
        PropagatingSocketFactory honest = device().resolver(validator::addresses).build();
        PropagatingSocketFactory deceived = device().resolver(lying()::addresses).build()) {
      assertThatThrownBy(
              () -> LakeClient.trusting(deceived).build().connect(NAME, server.address()))
          .hasMessageContaining("bogus");
      assertThat(server.connections()).isZero();
      assertThatThrownBy(() -> LakeClient.trusting(honest).build().connect(NAME, server.port()))
          .isInstanceOf(IOException.class);
      assertThat(server.connections()).isPositive();
    }
  }

  /** These libraries ask the system too, so they run where a file stands in for it. */
  @ParameterizedTest
  @ValueSource(strings = {"", "127.0.0.9 " + NAME})
  void httpsUrlConnectionAndPahoIgnoreWhatTheSystemSays(String hosts) throws Exception {
    Files.writeString(dir.resolve("hosts"), hosts + "\n");
    Files.write(dir.resolve("root.pem"), Pem.write("CERTIFICATE", root.certificate().getEncoded()));
    Files.write(dir.resolve("leaf.pem"), Pem.write("CERTIFICATE", leaf.certificate().getEncoded()));
    Files.write(dir.resolve("leaf.key"), Pem.write("PRIVATE KEY", leaf.key().getEncoded()));
    int mqtt = Daemon.freePort();
    Files.writeString(
        dir.resolve("mqtt.conf"),
        "user %s%nlistener %d 127.0.0.1%ncertfile leaf.pem%nkeyfile leaf.key%nallow_anonymous true%n"
            .formatted(System.getProperty("user.name"), mqtt));
    try (StockServer server = new StockServer(leaf);
        Daemon broker =
            new Daemon(dir, log -> log.contains("running"), "mosquitto", "-c", "mqtt.conf")) {
      int https = server.listen(new InetSocketAddress("127.0.0.1", 0)).getPort();
      List<String> jvm =
          List.of(
              "-XX:TieredStopAtLevel=1",
              "-Djdk.net.hosts.file=hosts",
              "-cp",
              System.getProperty("java.class.path"));
      Run run = Run.program(dir, Run.java(), jvm, NamedClients.class.getName(), NAME, https, mqtt);
      assertThat(run.ok().out().lines())
          .satisfiesExactly(
              line -> assertThat(line).isEqualTo("200"),
              line -> assertThat(line).isEqualTo("connected"),
              line -> assertThat(line).contains("bogus"),
              line -> assertThat(line).contains("bogus"));
      assertThat(broker.log().lines().filter(line -> line.contains("New connection"))).hasSize(1);
    }
  }

  private PropagatingSocketFactory.Builder device() throws IOException {
    return PropagatingSocketFactory.through(proofs.listen(new InetSocketAddress("127.0.0.1", 0)))
        .trust(root.chain())
        .gatewayTimeout(Duration.ofMinutes(1))
        .requireProofs();
  }

  private static Validator lying() {
    return through(new LyingGateway(zones.inMemory()).inMemory());
  }

  private static Validator through(Transport gateway) {
    return Validator.through(gateway).anchors(TrustAnchors.of(List.of(zones.anchor()))).build();
  }
}
