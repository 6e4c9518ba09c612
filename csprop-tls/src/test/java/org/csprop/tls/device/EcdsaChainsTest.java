package org.csprop.tls.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.tls.fixture.Loopback.counts;
import static org.csprop.tls.fixture.Loopback.fetch;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.csprop.proof.Claim;
import org.csprop.rsa.Check;
import org.csprop.rsa.Checker;
import org.csprop.tls.device.BadGatewaysTest.Lie;
import org.csprop.tls.fixture.Kind;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.RealServer;
import org.csprop.tls.fixture.RsaOnlyGateway;
import org.csprop.tls.fixture.ScriptedOrigin;
import org.csprop.tls.fixture.Tap;
import org.csprop.tls.gateway.GatewayServer;
import org.csprop.tls.wire.Frame;
import org.csprop.tls.wire.ProveRequest;
import org.csprop.tls.wire.Refusal;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A P-256 leaf under a P-384 intermediate and an RSA-4096 root, as Let's Encrypt has them. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EcdsaChainsTest {
  private static final Pki PKI = Pki.mixed();
  private static final List<Kind> KINDS = List.of(Kind.TLS13, Kind.ECDHE);

  @TempDir Path dir;
  @AutoClose private final GatewayServer gateway = Loopback.gateway().roots(PKI.roots()).build();
  @AutoClose private ScriptedOrigin origin;
  private InetSocketAddress honest;

  @BeforeEach
  void start() throws IOException {
    honest = gateway.listen(Loopback.ANY_PORT);
    origin = new ScriptedOrigin(PKI.server());
  }

  @ParameterizedTest
  @ValueSource(strings = {"openssl", "nginx"})
  void everySignatureIsProvenInOneRoundTrip(String name) throws Exception {
    try (RealServer server = RealServer.named(name, PKI.saveIn(dir))) {
      for (Kind kind : KINDS) {
        var device = kind.device(honest, PKI).requireProofs();
        HandshakeReport beside = fetch(device, server.port());
        assertThat(counts(beside)).containsExactly(3, 0, 0);
        assertThat(beside.gatewayRoundTrips()).isOne();
        HandshakeReport relayed = fetch(device.relay(), server.port());
        assertThat(counts(relayed)).containsExactly(3, 0, 0);
        assertThat(relayed.gatewayRoundTrips()).isIn(kind.roundTripsByRelay(0));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"ECDSA+SHA384", "ECDSA+SHA512 -max_send_frag 512"})
  void tls12LeavesTheHashToTheScheme(String options) throws Exception {
    try (RealServer server = RealServer.openssl(PKI.saveIn(dir), "-sigalgs", options.split(" "))) {
      HandshakeReport report = fetch(Kind.ECDHE.device(honest, PKI).relay(), server.port());
      assertThat(counts(report)).containsExactly(3, 0, 0);
    }
  }

  @ParameterizedTest
  @EnumSource
  void badProofsFallBackEvenWhereProofsAreRequired(Lie lie) throws Exception {
    try (Tap tap = new Tap(honest, proof -> proof[0] == 4 ? lie.apply(proof) : proof)) {
      for (Kind kind : KINDS) {
        var device = kind.device(tap.address(), PKI).requireProofs();
        for (HandshakeReport report :
            List.of(fetch(device, origin.port()), fetch(device.relay(), origin.port()))) {
          assertThat(counts(report)).containsExactly(1, 0, 2);
          assertThat(report.fallbacks()).hasSize(2);
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"FLIPPED, 1", "EMPTY, 0"})
  void aFalseProofSetsAGatewayAsideAndAnEmptyOneDoesNot(Lie lie, int laterWitnesses)
      throws Exception {
    try (Tap tap = new Tap(honest, proof -> proof[0] == 4 ? lie.apply(proof) : proof)) {
      List<HandshakeReport> reports =
          twice(Kind.TLS13.device(() -> List.of(tap.address(), honest), PKI));
      assertThat(reports.get(1).checks(Check.WITNESS)).isEqualTo(laterWitnesses);
    }
  }

  @ParameterizedTest
  @CsvSource({"TLS13, false, 4", "ECDHE, false, 4", "TLS13, true, 5", "ECDHE, true, 5"})
  void aGatewayThatKnowsOnlyRsaIsAskedForEcdsaOnceAndKeepsItsPlace(
      Kind kind, boolean relays, int refusedType) throws Exception {
    try (RsaOnlyGateway old = new RsaOnlyGateway(honest, Refusal.Reason.MALFORMED)) {
      var device = kind.device(() -> List.of(old.address(), honest), PKI).requireProofs();
      List<HandshakeReport> reports = twice(relays ? device.relay() : device);
      assertThat(reports).map(Loopback::counts).containsExactly(List.of(1, 0, 2), List.of(0, 0, 1));
      assertThat(reports).flatMap(HandshakeReport::fallbacks).isEmpty();
      assertThat(reports.get(1).gatewayRoundTrips()).isZero();
      assertThat(old.refused).containsExactly(refusedType);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PAPER", "FULL"})
  void onlyTheWitnessCheckAsksForThem(Check check) throws Exception {
    HandshakeReport report =
        fetch(Kind.TLS13.device(honest, PKI).checker(Checker.of(check)), origin.port());
    assertThat(counts(report)).containsExactly(0, 0, 3);
    assertThat(report.gatewayRoundTrips()).isZero();
  }

  @Test
  void aClaimHoldsTheDigestAndNothingOfWhatWasSigned() throws Exception {
    try (Tap tap = new Tap(honest, proof -> proof)) {
      fetch(Kind.TLS13.device(tap.address(), PKI), origin.port());
      InputStream heard = new ByteArrayInputStream(tap.heard());
      List<Claim> claims = ProveRequest.parse(Frame.read(heard).expect(Frame.Type.PROVE_ECDSA));
      assertThat(heard).isEmpty();
      assertThat(claims)
          .filteredOn(claim -> claim.encoding()[0] == 4)
          .map(claim -> claim.encoding().length)
          .containsExactlyInAnyOrder(8 + 5 * 32, 8 + 5 * 48);
      assertThat(HexFormat.of().formatHex(tap.heard())).doesNotContain("20".repeat(8));
    }
  }

  private List<HandshakeReport> twice(PropagatingSocketFactory.Builder device) throws Exception {
    List<HandshakeReport> reports = new ArrayList<>();
    try (PropagatingSocketFactory factory = device.onHandshake(reports::add).build()) {
      fetch(factory, origin.port());
      fetch(factory, origin.port());
    }
    return reports;
  }
}
