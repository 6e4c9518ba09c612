package org.csprop.tls.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.csprop.tls.fixture.Loopback.counts;
import static org.csprop.tls.fixture.Loopback.fetch;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.List;
import java.util.stream.Stream;
import org.csprop.rsa.Check;
import org.csprop.rsa.Checker;
import org.csprop.testkit.Run;
import org.csprop.tls.device.HandshakeReport.Encryption;
import org.csprop.tls.fixture.Kind;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.RealServer;
import org.csprop.tls.fixture.ScriptedOrigin;
import org.csprop.tls.gateway.GatewayServer;
import org.csprop.tls.pki.Credentials;
import org.csprop.tls.testbed.Identity;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RealServersTest {
  @TempDir Path dir;

  static Stream<Arguments> serversAndExponents() {
    return Stream.of("openssl", "nginx", "gnutls")
        .flatMap(name -> Stream.of(65537, 65541, 65463).map(e -> Arguments.of(name, e)));
  }

  @ParameterizedTest
  @MethodSource("serversAndExponents")
  void everyHandshakeIsProvenBySideChannelAndByRelay(String name, int exponent) throws Exception {
    Pki pki = Pki.of(exponent);
    try (RealServer server = RealServer.named(name, pki.saveIn(dir));
        GatewayServer gateway = Loopback.gateway().roots(pki.roots()).build()) {
      InetSocketAddress address = gateway.listen(Loopback.ANY_PORT);
      for (Kind kind : Kind.values()) {
        for (Check check :
            exponent == 65537 ? List.of(Check.WITNESS) : List.of(Check.WITNESS, Check.PAPER)) {
          var device = kind.device(address, pki).checker(Checker.of(check)).requireProofs();
          int premasters = kind == Kind.RSA && exponent != 65537 ? 1 : 0;

          HandshakeReport beside = fetch(device, server.port());
          assertProven(beside, kind, check, premasters);
          assertThat(beside.gatewayRoundTrips()).isEqualTo(1 + premasters);

          HandshakeReport relayed = fetch(device.relay(), server.port());
          assertProven(relayed, kind, check, premasters);
          assertThat(relayed.gatewayRoundTrips()).isIn(kind.roundTripsByRelay(premasters));
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"TLS13,1", "ECDHE,1", "RSA,2"})
  void aRelayThatLacksTheRootIsAskedOnce(Kind kind, int roundTrips) throws Exception {
    Pki pki = Pki.of(65541);
    try (RealServer server = RealServer.openssl(pki.saveIn(dir));
        GatewayServer gateway = Loopback.gateway().build()) {
      var device = kind.device(gateway.listen(Loopback.ANY_PORT), pki).relay().requireProofs();
      assertThat(fetch(device, server.port()).gatewayRoundTrips())
          .isIn(kind.roundTripsByRelay(roundTrips));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "ECDHE, -sigalgs RSA+SHA256",
    "ECDHE, -sigalgs RSA+SHA384",
    "ECDHE, -sigalgs RSA+SHA512 -groups P-384",
    "ECDHE, -sigalgs rsa_pss_rsae_sha384 -max_send_frag 512",
    "TLS13, -sigalgs rsa_pss_rsae_sha512 -groups P-256"
  })
  void otherSchemesSplitRecordsAndHelloRetriesAreProven(Kind kind, String options)
      throws Exception {
    Pki pki = Pki.of(65537);
    try (RealServer server = RealServer.openssl(pki.saveIn(dir), (Object[]) options.split(" "));
        GatewayServer gateway = Loopback.gateway().roots(pki.roots()).build()) {
      var device = kind.device(gateway.listen(Loopback.ANY_PORT), pki).relay();
      HandshakeReport report = fetch(device, server.port());
      assertThat(counts(report)).containsExactly(3, 0, 0);
      assertThat(report.gatewayRoundTrips()).isIn(kind.roundTripsByRelay(0));
    }
  }

  @ParameterizedTest
  @CsvSource({"rsa,rsa,ec", "rsa,ec,rsa", "ec,rsa,ec", "ec,ec,ec"})
  void anyMixOfRsaAndEcdsaIsProvenInOneRoundTrip(String root, String middle, String leaf)
      throws Exception {
    Pki pki = Pki.of(key("root", root), key("middle", middle), key("leaf", leaf));
    try (RealServer server = RealServer.openssl(pki.saveIn(dir));
        GatewayServer gateway = Loopback.gateway().build()) {
      InetSocketAddress address = gateway.listen(Loopback.ANY_PORT);
      for (Kind kind : List.of(Kind.TLS13, Kind.ECDHE)) {
        HandshakeReport report = fetch(kind.device(address, pki).requireProofs(), server.port());
        assertThat(counts(report)).containsExactly(3, 0, 0);
        assertThat(report.gatewayRoundTrips()).isOne();
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "rsa:2048, -sha384 -sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:20, 2, 0",
    "rsa-pss, -sha256, 2, 0",
    "rsa:2048, -sha256 -sigopt rsa_padding_mode:pss -sigopt rsa_mgf1_md:sha512, 1, 1",
    "ed25519, -sha512, 1, 1"
  })
  void certificatesFromOpensslWork(String key, String signing, int witness, int full)
      throws Exception {
    Pki pki = Pki.of(65537);
    issueByOpenssl(pki, key, signing);
    try (RealServer server = RealServer.openssl(dir);
        GatewayServer gateway = Loopback.gateway().build()) {
      InetSocketAddress address = gateway.listen(Loopback.ANY_PORT);
      for (Kind kind : List.of(Kind.TLS13, Kind.ECDHE)) {
        assertThat(counts(fetch(kind.device(address, pki), server.port())))
            .containsExactly(witness, 0, full);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "-sha1, SHA-1",
    "-sha1 -sigopt rsa_padding_mode:pss, SHA-1",
    "-sha256 -sigopt rsa_padding_mode:pss -sigopt rsa_mgf1_md:sha512, proofs are required",
    "'-addext keyUsage=keyEncipherment', KeyUsage"
  })
  void weakOrUnprovableCertificatesAreRefused(String signing, String cause) throws Exception {
    Pki pki = Pki.of(65537);
    issueByOpenssl(pki, "rsa:2048", signing);
    try (RealServer server = RealServer.openssl(dir, "-cipher", "ALL:@SECLEVEL=0");
        GatewayServer gateway = Loopback.gateway().build()) {
      var device = Kind.ECDHE.device(gateway.listen(Loopback.ANY_PORT), pki).requireProofs();
      assertThatThrownBy(() -> fetch(device, server.port())).hasMessageContaining(cause);
    }
  }

  @ParameterizedTest
  @CsvSource({"TLS13,rsa", "ECDHE,rsa", "RSA,rsa", "TLS13,ec", "ECDHE,ec", "RSA,ec"})
  void aClientCertificateIsSentAndKeepsThePremasterLocal(Kind kind, String type) throws Exception {
    Pki pki = Pki.of(65541);
    Identity client = pki.client(key("client", type));
    try (RealServer server =
            RealServer.openssl(
                pki.saveIn(dir), "-Verify", 3, "-verify_return_error", "-CAfile", "root.pem");
        GatewayServer gateway = Loopback.gateway().build()) {
      var device = kind.device(gateway.listen(Loopback.ANY_PORT), pki);
      assertThatThrownBy(() -> fetch(device, server.port())).isInstanceOf(IOException.class);

      HandshakeReport report =
          fetch(device.clientCertificate(client.chain(), client.key()), server.port());
      assertThat(report.encryption())
          .isEqualTo(kind == Kind.RSA ? Encryption.LOCAL : Encryption.NONE);
      assertThat(report.gatewayRoundTrips()).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "nameConstraints=critical,permitted;DNS:example.com | name constraints",
        "basicConstraints=critical,CA:TRUE,pathlen:0 | pathLenConstraint"
      })
  void aCasConstraintsHold(String extension, String cause) throws Exception {
    Pki pki = Pki.of(65537);
    Files.writeString(pki.saveIn(dir).resolve("empty.cnf"), "");
    String make =
        "req -config empty.cnf -x509 -CA root.pem -CAkey root.key -key rest.key -out ca.pem -subj"
            + " /CN=ca -addext";
    List<String> isCa =
        extension.startsWith("basic") ? List.of() : List.of("-addext", "basicConstraints=CA:TRUE");
    Run.program(dir, "openssl", make.split(" "), extension, isCa).ok();
    Identity limited =
        new Identity(pki.intermediate().key(), Credentials.certificates(dir.resolve("ca.pem")));
    Identity below = Pki.ISSUER.authority("below", Pki.rsa("client", 65537), limited);
    try (ScriptedOrigin origin =
            new ScriptedOrigin(Pki.ISSUER.server(Pki.NAMES, Pki.rsa("leaf", 65537), below));
        GatewayServer gateway = Loopback.gateway().build()) {
      var device = Kind.TLS13.device(gateway.listen(Loopback.ANY_PORT), pki);
      assertThatThrownBy(() -> fetch(device, origin.port())).hasMessageContaining(cause);
    }
  }

  private void issueByOpenssl(Pki pki, String key, String signing) throws Exception {
    String command =
        "req -x509 -CA root.pem -CAkey root.key -noenc -keyout server.key -out server.pem -subj"
            + " /CN=leaf -addext subjectAltName=DNS:localhost -newkey ";
    Run.program(pki.saveIn(dir), "openssl", (Object[]) (command + key + " " + signing).split(" "))
        .ok();
  }

  private static void assertProven(HandshakeReport report, Kind kind, Check check, int premasters) {
    assertThat(report.protocol()).isEqualTo(kind.protocol);
    assertThat(report.cipherSuite()).matches(kind.suites);
    assertThat(report.checks(check)).isEqualTo(kind == Kind.RSA ? 2 : 3);
    assertThat(report.checks(Check.FULL)).isZero();
    assertThat(report.fallbacks()).isEmpty();
    Encryption encryption = premasters == 1 ? Encryption.PROPAGATED : Encryption.LOCAL;
    assertThat(report.encryption()).isEqualTo(kind == Kind.RSA ? encryption : Encryption.NONE);
  }

  private static KeyPair key(String name, String type) throws Exception {
    return type.equals("ec") ? Pki.ec("secp256r1") : Pki.rsa(name, 65537);
  }
}
