package org.csprop.tls.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Lan;
import org.csprop.testkit.Listener;
import org.csprop.testkit.Run;
import org.csprop.tls.fixture.Kind;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.ScriptedOrigin;
import org.csprop.tls.fixture.Wire;
import org.csprop.tls.wire.Frame;
import org.csprop.tls.wire.ProveRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The gateway's jar, as an operator would leave it running. */
@Timeout(300)
class ServiceIT {
  private static final Path JAR = Path.of("target", "csprop-tls.jar").toAbsolutePath();
  private static final String QUICK = "-XX:TieredStopAtLevel=1";
  private static final Pki PKI = Pki.of(65541);

  /** More than the default limit on connections. */
  private static final int CROWD = 1100;

  @TempDir Path dir;
  private InetSocketAddress address;
  private int statusPort;

  @Test
  void crowdsOfSlowConnectionsStarveNobodyInASmallHeap() throws Exception {
    address = Loopback.at(Daemon.freePort());
    statusPort = Daemon.freePort();
    Files.writeString(
        dir.resolve("gateway.conf"),
        "listen = 127.0.0.1:%d%nmetrics = %d%nallow-destination = 127.0.0.1%n"
            .formatted(address.getPort(), statusPort));
    byte[] almostWhole = ByteBuffer.allocate(Frame.MAX_REQUEST).putInt(0x01018000).array();
    byte[] largeReply =
        ProveRequest.toFrame(
                Collections.nCopies(ProveRequest.MAX_CLAIMS, Wire.claim(Wire.LARGE_KEY, 1)))
            .toBytes();
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        ServerSocket silent = new ServerSocket(0, 2 * CROWD, address.getAddress());
        Daemon gateway =
            new Daemon(
                dir,
                log -> log.contains("listening on"),
                Run.java(),
                List.of(QUICK, "-Xmx64m", "-XX:+ExitOnOutOfMemoryError", "-jar", JAR),
                List.of("gateway", "--config", "gateway.conf"))) {
      assertServedAmong(socket -> socket.getOutputStream().write(1), origin);
      assertServedAmong(socket -> Wire.relay(socket, silent.getLocalPort()), origin);
      assertThat(figure("tls_evictions_total{limit=\"connections\"}")).isPositive();
      assertServedAmong(socket -> socket.getOutputStream().write(almostWhole), origin);
      assertThat(figure("tls_evictions_total{limit=\"bytes\"}")).isPositive();
      assertServedAmong(socket -> socket.getOutputStream().write(largeReply), origin);

      try (Socket socket = Wire.connect(address)) {
        socket.getOutputStream().write(new byte[] {1, 1, (byte) 0x80, 1});
        assertThatThrownBy(() -> Frame.read(socket.getInputStream())).hasMessageContaining("32768");
      }
      assertThat(status("health")).startsWith("ok");
      gateway.signal("TERM");
      assertThat(gateway.exit()).isZero();
      assertThat(gateway.log()).doesNotContain("Exception", "Error", "WARN");
    }
  }

  @Test
  void getFindsAGatewayThatAnnouncesItself() throws Exception {
    try (Lan lan = new Lan(dir)) {
      Daemon announcing =
          lan.host("10.9.0.1/24")
              .start(
                  log -> log.contains("listening on"),
                  Run.java(),
                  List.of(QUICK, "-jar", JAR, "gateway", "--announce"),
                  List.of("--listen=10.9.0.1:4433", "--allow=10.9.0.0/24"));
      Lan.Host device = lan.host("10.9.0.2/24");
      List<String> get = List.of("get", "https://10.9.0.2/", "--discover", "--relay");
      AtomicReference<Run> run = new AtomicReference<>();
      // A new gateway first probes for its name, which can outlast one command's wait.
      announcing.await(
          log -> {
            run.set(device.run(Run.java(), QUICK, "-jar", JAR, get));
            return !run.get().err().contains("no gateway is known");
          });
      assertThat(run.get().err()).contains("through 10.9.0.1:4433", "not an allowed destination");
    }
  }

  @Test
  void sighupReloadsTheClientsAndABadFileLeavesThem() throws Exception {
    address = Loopback.at(Daemon.freePort());
    String listen = "listen = 127.0.0.1:" + address.getPort() + "\nallow-destination = 127.0.0.1\n";
    Path config = Files.writeString(dir.resolve("gateway.conf"), listen + "allow = 192.0.2.0/24");
    List<Object> command = List.of(QUICK, "-jar", JAR, "gateway", "--config", config);
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        Daemon gateway =
            new Daemon(dir, log -> log.contains("listening on"), Run.java(), command)) {
      Files.writeString(config, listen + "max-connections = 0");
      gateway.signal("HUP");
      gateway.await(log -> log.contains("not reloaded") && log.contains("line 3"));
      assertThat(Loopback.counts(Loopback.fetch(Kind.TLS13.device(address, PKI), origin.port())))
          .containsExactly(0, 0, 3);
      Files.writeString(config, listen);
      gateway.signal("HUP");
      gateway.await(log -> log.contains("INFO reloaded"));
      assertThat(Loopback.counts(Loopback.fetch(Kind.TLS13.device(address, PKI), origin.port())))
          .containsExactly(3, 0, 0);
    }
  }

  @Test
  void aServiceUnderNohupSaysThatItCannotReload() throws Exception {
    String listen = "--listen=127.0.0.1:" + Daemon.freePort();
    List<Object> command = List.of(Run.java(), QUICK, "-jar", JAR, "gateway", listen);
    try (Daemon gateway = new Daemon(dir, log -> log.contains("listening on"), "nohup", command)) {
      assertThat(gateway.log()).contains("SIGHUP is ignored");
    }
  }

  /** Each of the crowd comes from the good client's own address, does this, and then nothing. */
  private void assertServedAmong(Listener.Handler behaviour, ScriptedOrigin origin)
      throws Exception {
    List<Socket> crowd = new ArrayList<>();
    try {
      for (int i = 0; i < CROWD; i++) {
        Socket socket = new Socket();
        crowd.add(socket);
        socket.setReceiveBufferSize(4096);
        socket.connect(address);
        try {
          behaviour.serve(socket);
        } catch (SocketException evicted) {
          socket.close();
        }
      }
      var device = Kind.TLS13.device(address, PKI).requireProofs().relay();
      assertThat(Loopback.counts(Loopback.fetch(device, origin.port()))).containsExactly(3, 0, 0);
      assertThat(figure("tls_connections")).isLessThanOrEqualTo(1024);
    } finally {
      for (Socket socket : crowd) {
        socket.close();
      }
    }
  }

  private double figure(String name) throws IOException {
    String start = "csprop_" + name + " ";
    String line =
        status("metrics").lines().filter(each -> each.startsWith(start)).findAny().orElseThrow();
    return Double.parseDouble(line.substring(start.length()));
  }

  private String status(String page) throws IOException {
    try (InputStream in = new URL("http", "127.0.0.1", statusPort, "/" + page).openStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
