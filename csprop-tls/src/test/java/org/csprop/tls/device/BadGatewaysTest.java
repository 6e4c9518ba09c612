package org.csprop.tls.device;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.csprop.tls.fixture.Loopback.counts;
import static org.csprop.tls.fixture.Loopback.fetch;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.SocketFactory;
import javax.net.ssl.SSLHandshakeException;
import org.csprop.ops.Deadline;
import org.csprop.rsa.Check;
import org.csprop.rsa.Checker;
import org.csprop.testkit.Daemon;
import org.csprop.testkit.Listener;
import org.csprop.tls.device.HandshakeReport.Encryption;
import org.csprop.tls.device.link.SideChannel;
import org.csprop.tls.fixture.EngineClient;
import org.csprop.tls.fixture.Kind;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.ScriptedOrigin;
import org.csprop.tls.fixture.Tap;
import org.csprop.tls.gateway.GatewayServer;
import org.csprop.tls.testbed.Identity;
import org.csprop.tls.wire.Frame;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** With a true origin, a gateway can cost the device time and nothing else. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BadGatewaysTest {
  private static final Pki PKI = Pki.of(65541);

  @AutoClose private final GatewayServer gateway = Loopback.gateway().roots(PKI.roots()).build();
  @AutoClose private ScriptedOrigin origin;
  private InetSocketAddress honest;

  /** Ways to spoil a proof. */
  enum Lie implements UnaryOperator<byte[]> {
    FLIPPED(proof -> flip(proof, proof.length - 1)),
    OTHER_BASE(proof -> flip(proof, 100)),
    CUT(proof -> Arrays.copyOf(proof, proof.length - 1)),
    LONGER(proof -> Arrays.copyOf(proof, proof.length + 256)),
    EMPTY(proof -> new byte[0]),
    EXPONENT_ONE(proof -> ByteBuffer.wrap(proof).putLong(0, (long) proof[0] << 56 | 1).array());

    private final UnaryOperator<byte[]> change;

    Lie(UnaryOperator<byte[]> change) {
      this.change = change;
    }

    @Override
    public byte[] apply(byte[] proof) {
      return change.apply(proof);
    }
  }

  @BeforeEach
  void start() throws IOException {
    honest = gateway.listen(Loopback.ANY_PORT);
    origin = new ScriptedOrigin(PKI.server());
  }

  @ParameterizedTest
  @EnumSource
  void badProofsFallBackOrAreRefused(Lie lie) throws Exception {
    try (Tap tap = new Tap(honest, lie)) {
      for (Kind kind : Kind.values()) {
        var device = kind.device(tap.address(), PKI);
        assertFinishedAlone(fetch(device, origin.port()), kind);
        assertFinishedAlone(fetch(device.relay(), origin.port()), kind);
        assertThatThrownBy(() -> fetch(device.requireProofs(), origin.port()))
            .isInstanceOf(SSLHandshakeException.class)
            .hasMessageContaining("proofs are required");
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void soTheyDoThroughAnEngine(Lie lie) throws Exception {
    try (Tap tap = new Tap(honest, lie)) {
      for (EngineClient client : EngineClient.values()) {
        for (Kind kind : Kind.values()) {
          List<HandshakeReport> reports = new CopyOnWriteArrayList<>();
          var device = kind.device(tap.address(), PKI).onHandshake(reports::add);
          try (PropagatingSocketFactory lenient = device.build();
              PropagatingSocketFactory strict = device.requireProofs().build()) {
            assertThat(client.get(lenient.sslContext(), origin.port(), "/").get())
                .isEqualTo("hello");
            assertThatThrownBy(() -> client.get(strict.sslContext(), origin.port(), "/").get())
                .hasMessageContaining("proofs are required");
          }
          assertThat(reports)
              .singleElement()
              .satisfies(report -> assertFinishedAlone(report, kind));
        }
      }
    }
  }

  @Test
  void aHungGatewayHoldsUpOneHandshakeAndIsTakenBackOnceItAnswers() throws Exception {
    CountDownLatch recovery = new CountDownLatch(1);
    List<HandshakeReport> reports = new ArrayList<>();
    UnaryOperator<byte[]> hang =
        proof -> {
          assertThatCode(recovery::await).doesNotThrowAnyException();
          return proof;
        };
    try (Tap tap = new Tap(honest, hang);
        PropagatingSocketFactory factory =
            Kind.TLS13
                .device(tap.address(), PKI)
                .gatewayTimeout(Duration.ofSeconds(1))
                .onHandshake(reports::add)
                .build()) {
      fetch(factory, origin.port());
      fetch(factory, origin.port());
      assertThat(reports).map(HandshakeReport::gatewayRoundTrips).containsExactly(1, 0);
      assertThat(reports.get(1).fallbacks()).singleElement().asString().contains("left alone");
      recovery.countDown();
      while (reports.get(reports.size() - 1).checks(Check.WITNESS) == 0) {
        Thread.sleep(100);
        fetch(factory, origin.port());
      }
    }
  }

  @Test
  void withRequiredProofsAHungGatewayIsStillAsked() throws Exception {
    try (Listener hung = new Listener(socket -> socket.getInputStream().readAllBytes());
        PropagatingSocketFactory factory =
            Kind.TLS13
                .device(hung.address(), PKI)
                .gatewayTimeout(Duration.ofMillis(100))
                .requireProofs()
                .build()) {
      for (int i = 0; i < 2; i++) {
        assertThatThrownBy(() -> fetch(factory, origin.port()))
            .hasMessageContaining("timed out after");
      }
    }
  }

  static Stream<Arguments> brokenGateways() {
    byte[] proof = new Frame(Frame.Type.PROOF, new byte[60_000]).toBytes();
    return Stream.of(
        broken("timed out", socket -> socket.getInputStream().readAllBytes()),
        broken(
            "timed out",
            socket -> {
              for (byte b : proof) {
                socket.getOutputStream().write(b);
                Thread.sleep(20);
              }
            }),
        broken("closed|reset", socket -> {}),
        broken("version 72", saying("HTTP/1.1 400 Bad Request".getBytes(US_ASCII))),
        broken("RAW frame", saying(Frame.empty(Frame.Type.RAW).toBytes())),
        broken("refused: \\\\u001b", saying(new byte[] {1, -1, 0, 2, 5, 0x1b})));
  }

  @ParameterizedTest
  @MethodSource("brokenGateways")
  void aSlowOrBrokenGatewayIsAskedOnce(String cause, Listener.Handler behaviour) throws Exception {
    try (Listener broken = new Listener(behaviour)) {
      for (Kind kind : Kind.values()) {
        Duration timeout = Duration.ofMillis(cause.equals("timed out") ? 300 : 60_000);
        var device = kind.device(broken.address(), PKI).gatewayTimeout(timeout);
        HandshakeReport report = fetch(device, origin.port());
        assertFinishedAlone(report, kind);
        assertThat(report.gatewayRoundTrips()).isEqualTo(1);
        assertThat(report.fallbacks().get(0)).containsPattern(cause);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void aGatewayThatIsDownStopsOnlyARelay(Kind kind) throws Exception {
    var device = kind.device(Loopback.at(Daemon.freePort()), PKI);
    assertFinishedAlone(fetch(device, origin.port()), kind);
    assertThatThrownBy(() -> fetch(device.relay(), origin.port()))
        .isInstanceOf(ConnectException.class);
  }

  @Test
  void aGatewayThatAnswersWithoutReadingCannotBlockAWrite() throws Exception {
    try (Listener deaf =
        new Listener(
            socket -> {
              while (true) {
                socket.getOutputStream().write(Frame.empty(Frame.Type.PROOF).toBytes());
              }
            })) {
      SideChannel channel = new SideChannel(SocketFactory.getDefault());
      Frame request = new Frame(Frame.Type.PROVE, new byte[Frame.MAX_REQUEST]);
      assertThatThrownBy(
              () -> {
                while (true) {
                  channel.exchange(
                      deaf.address(), request, 1, new Deadline(Duration.ofMillis(500)));
                }
              })
          .isInstanceOf(SocketTimeoutException.class);
    }
  }

  @Test
  void aLieDoesNotSpoilLaterConnections() throws Exception {
    List<HandshakeReport> reports = new ArrayList<>();
    try (Tap tap = new Tap(honest, Lie.FLIPPED);
        PropagatingSocketFactory factory =
            Kind.TLS13
                .device(tap.address(), PKI)
                .requireProofs()
                .onHandshake(reports::add)
                .build()) {
      assertThatThrownBy(() -> fetch(factory, origin.port())).hasMessageContaining("unproven");
      tap.lie(proof -> proof);
      fetch(factory, origin.port());
    }
    reports.add(fetch(Kind.TLS13.device(honest, PKI), origin.port()));
    assertThat(reports).map(Loopback::counts).containsExactly(List.of(3, 0, 0), List.of(3, 0, 0));
  }

  @Test
  void theSideChannelIsKeptAndReopened() throws Exception {
    List<HandshakeReport> reports = new ArrayList<>();
    try (Tap tap = new Tap(honest, proof -> proof);
        PropagatingSocketFactory factory =
            Kind.TLS13.device(tap.address(), PKI).onHandshake(reports::add).build()) {
      fetch(factory, origin.port());
      fetch(factory, origin.port());
      assertThat(tap.listener().connections()).isEqualTo(1);
      tap.listener().hangUp();
      fetch(factory, origin.port());
    }
    assertThat(reports)
        .map(Loopback::counts)
        .containsExactly(List.of(3, 0, 0), List.of(1, 0, 0), List.of(1, 0, 0));
  }

  @Test
  void underThePapersCheckAWrongCiphertextFailsTheHandshake() throws Exception {
    UnaryOperator<byte[]> onlyCompletions =
        proof -> proof[0] == 1 ? Lie.FLIPPED.apply(proof) : proof;
    try (Tap tap = new Tap(honest, onlyCompletions)) {
      var device = Kind.RSA.device(tap.address(), PKI).checker(Checker.of(Check.PAPER));
      assertThatThrownBy(() -> fetch(device, origin.port())).isInstanceOf(IOException.class);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theGatewayHearsNoSecret(Kind kind) throws Exception {
    try (Tap tap = new Tap(honest, proof -> proof)) {
      fetch(kind.device(tap.address(), PKI).relay(), origin.port());
      HexFormat hex = HexFormat.of();
      assertThat(origin.secrets).isNotEmpty();
      String heard = hex.formatHex(tap.heard());
      assertThat(heard).contains(hex.formatHex("localhost".getBytes(US_ASCII)));
      assertThat(heard).doesNotContain(hex.formatHex("GET /".getBytes(US_ASCII)));
      origin.secrets.forEach(
          secret -> assertThat(heard).doesNotContain(hex.formatHex(secret, 2, 18)));
    }
  }

  @Test
  void withAClientCertificateNoPremasterIsOffered() throws Exception {
    Identity client = PKI.client(Pki.ec("secp256r1"));
    try (Tap tap = new Tap(honest, proof -> proof)) {
      var device =
          Kind.RSA.device(tap.address(), PKI).clientCertificate(client.chain(), client.key());
      assertThat(fetch(device, origin.port()).encryption()).isEqualTo(Encryption.LOCAL);
      InputStream heard = new ByteArrayInputStream(tap.heard());
      assertThat(Frame.read(heard).type()).isEqualTo(Frame.Type.PROVE);
      assertThat(heard).isEmpty();
    }
  }

  @Test
  void theFullCheckAndAnUnhelpfulPaperCheckAskNothing() throws Exception {
    Pki prime = Pki.of(65537);
    try (ScriptedOrigin usual = new ScriptedOrigin(prime.server())) {
      for (Check check : List.of(Check.FULL, Check.PAPER)) {
        var device = Kind.TLS13.device(honest, prime).checker(Checker.of(check));
        HandshakeReport report = fetch(device, usual.port());
        assertThat(counts(report)).containsExactly(0, 0, 3);
        assertThat(report.gatewayRoundTrips()).isZero();
        assertThat(report.fallbacks()).hasSize(check == Check.FULL ? 0 : 3);
      }
    }
  }

  @Test
  void aRelayCannotPushWithoutEnd() throws Exception {
    byte[] push = new Frame(Frame.Type.PUSH, new byte[100]).toBytes();
    try (Listener flood =
        new Listener(
            socket -> {
              socket.getOutputStream().write(Frame.empty(Frame.Type.CONNECTED).toBytes());
              while (true) {
                socket.getOutputStream().write(push);
              }
            })) {
      assertThatThrownBy(
              () -> fetch(Kind.ECDHE.device(flood.address(), PKI).relay(), origin.port()))
          .hasMessageContaining("PUSH frame out of place");
    }
  }

  private static void assertFinishedAlone(HandshakeReport report, Kind kind) {
    assertThat(counts(report)).containsExactly(0, 0, kind == Kind.RSA ? 2 : 3);
    assertThat(report.encryption())
        .isEqualTo(kind == Kind.RSA ? Encryption.LOCAL : Encryption.NONE);
    assertThat(report.fallbacks()).hasSize(3);
  }

  private static Arguments broken(String cause, Listener.Handler behaviour) {
    return Arguments.of(cause, behaviour);
  }

  private static Listener.Handler saying(byte[] bytes) {
    return socket -> {
      socket.getOutputStream().write(bytes);
      socket.getInputStream().readAllBytes();
    };
  }

  private static byte[] flip(byte[] bytes, int index) {
    bytes[index] ^= 1;
    return bytes;
  }
}
