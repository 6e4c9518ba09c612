package org.csprop.tls.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.csprop.tls.fixture.Loopback.fetch;
import static org.csprop.tls.fixture.Pki.ISSUER;
import static org.csprop.tls.fixture.Pki.NAMES;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.security.KeyPair;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import org.bouncycastle.tls.Certificate;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.crypto.TlsCertificate;
import org.csprop.rsa.Check;
import org.csprop.rsa.Checker;
import org.csprop.tls.device.handshake.Caller;
import org.csprop.tls.device.handshake.Handshake;
import org.csprop.tls.device.handshake.Offer;
import org.csprop.tls.device.handshake.Origin;
import org.csprop.tls.device.handshake.OriginCrypto;
import org.csprop.tls.device.link.ProofSupply;
import org.csprop.tls.device.link.Propagation;
import org.csprop.tls.device.policy.Suite;
import org.csprop.tls.device.trust.HostName;
import org.csprop.tls.device.trust.Trust;
import org.csprop.tls.fixture.EngineClient;
import org.csprop.tls.fixture.Kind;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.ScriptedOrigin;
import org.csprop.tls.fixture.Tap;
import org.csprop.tls.gateway.GatewayServer;
import org.csprop.tls.testbed.Identity;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** No proof makes a false origin pass. */
class ImpostorsTest {
  private static final Pki PKI = Pki.of(65541);
  private static final KeyPair THIEF = Pki.rsa("thief", 65541);

  @AutoClose private static GatewayServer gateway;
  private static InetSocketAddress honest;
  private static List<byte[]> genuineProofs;

  @BeforeAll
  static void recordGenuineProofs() throws Exception {
    gateway = Loopback.gateway().roots(PKI.roots()).build();
    honest = gateway.listen(Loopback.ANY_PORT);
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        Tap tap = new Tap(honest, proof -> proof)) {
      fetch(Kind.TLS13.device(tap.address(), PKI), origin.port());
      genuineProofs = tap.proofs();
    }
  }

  static Stream<Arguments> impostors() throws Exception {
    Identity ca = PKI.intermediate();
    Identity ownLeaf = ISSUER.server(List.of("thief.example"), THIEF, ca);
    Identity oldCa = Pki.issuer(-30, -1).authority("intermediate", THIEF, PKI.root());
    return Stream.of(
        Arguments.of("a wrong name", ownLeaf, "not for localhost"),
        Arguments.of(
            "a wrong root",
            ISSUER.server(NAMES, THIEF, ISSUER.authority("other", THIEF, null)),
            "trusted root"),
        Arguments.of(
            "a root of the same name, sent along",
            withRoot(Pki.of(65463)),
            "certificate|trusted root"),
        Arguments.of("expiry", Pki.issuer(-30, -1).server(NAMES, THIEF, ca), "NotAfter"),
        Arguments.of("a future start", Pki.issuer(1, 30).server(NAMES, THIEF, ca), "NotBefore"),
        Arguments.of("an expired CA", ISSUER.server(NAMES, THIEF, oldCa), "NotAfter"),
        Arguments.of("a leaf as CA", ISSUER.server(NAMES, THIEF, ownLeaf), "not a CA|keyCertSign"),
        Arguments.of("a client's certificate", ISSUER.client(NAMES, THIEF, ca), "key usage"),
        Arguments.of("a forged certificate", forgedUnder(ca), "signature"),
        Arguments.of(
            "a stolen chain without its key",
            new Identity(THIEF.getPrivate(), PKI.server().chain()),
            "handshake's signature|origin ended the handshake|closed|reset|pipe"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("impostors")
  void failsInEveryModeWhateverTheProofs(String what, Identity impostor, String cause)
      throws Exception {
    AtomicInteger next = new AtomicInteger();
    List<UnaryOperator<byte[]>> gateways =
        List.of(
            proof -> proof,
            proof -> new byte[0],
            proof -> genuineProofs.get(next.getAndIncrement() % genuineProofs.size()));
    try (ScriptedOrigin origin = new ScriptedOrigin(impostor);
        Tap tap = new Tap(honest, proof -> proof)) {
      for (Check check : Check.values()) {
        Checker checker = Checker.of(check);
        for (Kind kind : Kind.values()) {
          for (UnaryOperator<byte[]> lie : gateways) {
            tap.lie(lie);
            next.set(0);
            var device = kind.device(tap.address(), PKI).checker(checker);
            assertNoHandshake(device, origin, cause);
            assertNoHandshake(device.relay(), origin, cause);
          }
        }
      }
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("impostors")
  void andThroughAnEngine(String what, Identity impostor, String cause) throws Exception {
    AtomicInteger next = new AtomicInteger();
    try (ScriptedOrigin origin = new ScriptedOrigin(impostor);
        Tap tap =
            new Tap(
                honest,
                proof -> genuineProofs.get(next.getAndIncrement() % genuineProofs.size()))) {
      for (EngineClient client : EngineClient.values()) {
        for (Kind kind : Kind.values()) {
          for (InetSocketAddress through : List.of(honest, tap.address())) {
            next.set(0);
            try (PropagatingSocketFactory factory = kind.device(through, PKI).build()) {
              assertThatThrownBy(() -> client.get(factory.sslContext(), origin.port(), "/").get())
                  .hasMessageFindingMatch(cause);
            }
          }
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TLS13", "ECDHE"})
  void aChainCheckedAheadStillNeedsItsKeyAndItsName(Kind kind) throws Exception {
    for (Arguments each : impostors().toList()) {
      Identity impostor = (Identity) each.get()[1];
      Semaphore heard = new Semaphore(0);
      try (ScriptedOrigin origin =
              new ScriptedOrigin(impostor)
                  .pausingFor(() -> heard.tryAcquire(20, TimeUnit.SECONDS));
          Tap tap =
              new Tap(
                  honest,
                  proof -> {
                    heard.release();
                    return proof;
                  })) {
        assertNoHandshake(kind.device(tap.address(), PKI), origin, (String) each.get()[2]);
        heard.release();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"TLS13", "ECDHE"})
  void forgedEcdsaSignaturesFailWhateverTheProofs(Kind kind) throws Exception {
    Pki curves = Pki.mixed();
    KeyPair thief = Pki.ec("secp256r1");
    Identity fakeCa = new Identity(Pki.ec("secp384r1").getPrivate(), curves.intermediate().chain());
    try (ScriptedOrigin real = new ScriptedOrigin(curves.server());
        Tap tap = new Tap(honest, proof -> proof)) {
      fetch(kind.device(tap.address(), curves), real.port());
      List<byte[]> genuine = List.copyOf(tap.proofs());
      for (Identity impostor :
          List.of(
              new Identity(thief.getPrivate(), curves.server().chain()),
              ISSUER.server(NAMES, thief, fakeCa))) {
        try (ScriptedOrigin origin = new ScriptedOrigin(impostor)) {
          assertNoHandshake(kind.device(honest, curves), origin, "signature");
          for (byte[] replayed : genuine) {
            tap.lieWhereThereIsNoProof(replayed);
            assertNoHandshake(kind.device(tap.address(), curves), origin, "signature");
            assertNoHandshake(kind.device(tap.address(), curves).relay(), origin, "signature");
          }
        }
      }
    }
  }

  @Test
  void aSchemeMustSuitTheVersionAndTheKey() throws Exception {
    TlsCertificate leaf =
        new OriginCrypto(Pki.RANDOM, new Trust(PKI.roots(), null, null, Instant.EPOCH, 0), null)
            .createCertificate(PKI.server().certificate().getEncoded());
    assertThatThrownBy(() -> leaf.createVerifier(SignatureScheme.rsa_pkcs1_sha256))
        .hasMessageContaining("forbids PKCS#1");
    try (ScriptedOrigin origin =
        new ScriptedOrigin(PKI.server()).signingWith(SignatureScheme.rsa_pss_pss_sha256)) {
      assertNoHandshake(Kind.TLS13.device(honest, PKI), origin, "No support for rsa_pss_pss");
      assertNoHandshake(Kind.ECDHE.device(honest, PKI), origin, "No support for rsa_pss_pss");
    }
  }

  @Test
  void aRememberedCertificateVouchesForNoOtherSigner() throws Exception {
    Identity rogueCa = ISSUER.authority("intermediate", THIEF, PKI.root());
    Identity swapped =
        new Identity(
            PKI.server().key(), List.of(PKI.server().certificate(), rogueCa.certificate()));
    try (ScriptedOrigin real = new ScriptedOrigin(PKI.server());
        ScriptedOrigin other = new ScriptedOrigin(swapped);
        PropagatingSocketFactory factory = Kind.TLS13.device(honest, PKI).build()) {
      fetch(factory, real.port());
      assertThatThrownBy(() -> fetch(factory, other.port()))
          .isInstanceOf(SSLHandshakeException.class);
      assertThat(factory.settings.trust.remembers(PKI.server().certificate(), THIEF.getPublic()))
          .isFalse();
    }
  }

  @Test
  void aRememberedPathHoldsOnlyForItsNamesUseAndDates() throws Exception {
    Instant now = Instant.now();
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        PropagatingSocketFactory factory = Kind.TLS13.device(honest, PKI).at(now).build()) {
      fetch(factory, origin.port());
      try (Socket again = new Socket("127.0.0.1", origin.port())) {
        assertThatThrownBy(
                () -> Loopback.request(factory.createSocket(again, "bank.example", 443, true)))
            .hasMessageContaining("not for bank.example");
      }
      List<X509Certificate> path = factory.settings.trust.roots.path(PKI.server().chain());
      assertThat(factory.settings.trust.remembersPath(path, "UNKNOWN", now)).isTrue();
      assertThat(factory.settings.trust.remembersPath(path, "RSA", now)).isFalse();
      assertThat(
              factory.settings.trust.remembersPath(path, "UNKNOWN", now.plus(Duration.ofDays(1))))
          .isFalse();
      for (int days : new int[] {31, -2}) {
        Instant outside = now.plus(Duration.ofDays(days));
        factory.settings.trust.rememberPath(path, "UNKNOWN", outside);
        assertThat(factory.settings.trust.remembersPath(path, "UNKNOWN", outside)).isFalse();
      }
    }
  }

  @Test
  void aClockBelowTheFloorIsWrongUnlessATimeIsGiven() throws Exception {
    Instant now = Instant.now();
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server())) {
      var device = Kind.TLS13.device(honest, PKI).earliest(now.plus(Duration.ofDays(1)));
      assertNoHandshake(device, origin, "the clock reads");
      assertThat(fetch(device.at(now), origin.port()).checks(Check.WITNESS)).isEqualTo(3);
      assertNoHandshake(device.at(now.plus(Duration.ofDays(99))), origin, "NotAfter");
    }
  }

  @Test
  void aChainWhoseCheckWasDeferredCountsForNothing() throws Exception {
    try (PropagatingSocketFactory factory = Kind.TLS13.device(honest, PKI).build()) {
      Propagation propagation =
          new Propagation(factory.settings.proofs, new ProofSupply(factory.settings.gateways));
      Origin origin =
          new Origin(
              factory.settings, factory.settings.policy, HostName.of("localhost"), propagation);
      var leaf =
          new OriginCrypto(Pki.RANDOM, factory.settings.trust, origin)
              .createCertificate(PKI.server().certificate().getEncoded());
      origin.present(new Certificate(new TlsCertificate[] {leaf}), Suite.TLS_AES_128_GCM_SHA256);

      assertThatThrownBy(origin::authenticatedChain).hasMessageContaining("unauthenticated");
      assertThatThrownBy(() -> origin.encrypt(new byte[48], null))
          .hasMessageContaining("unauthenticated");
      Handshake handshake =
          new Handshake(
              factory.settings,
              new Offer(factory.settings.suites, factory.settings.policy),
              (Caller) factory.sslContext().createSSLEngine("localhost", 443),
              propagation.supply);
      assertThatThrownBy(() -> handshake.getClientCredentials(null))
          .hasMessageContaining("unauthenticated");
    }
  }

  private static void assertNoHandshake(
      PropagatingSocketFactory.Builder device, ScriptedOrigin origin, String cause)
      throws Exception {
    try (PropagatingSocketFactory factory = device.build();
        SSLSocket socket = (SSLSocket) factory.createSocket("localhost", origin.port())) {
      assertThatThrownBy(socket::startHandshake).hasMessageFindingMatch(cause);
      assertThatThrownBy(() -> socket.getOutputStream().write(1)).isInstanceOf(IOException.class);
      assertThatThrownBy(() -> socket.getSession().getPeerCertificates())
          .isInstanceOf(SSLPeerUnverifiedException.class);
    }
  }

  private static Identity forgedUnder(Identity ca) throws Exception {
    return ISSUER.server(NAMES, THIEF, new Identity(THIEF.getPrivate(), ca.chain()));
  }

  private static Identity withRoot(Pki pki) {
    List<X509Certificate> chain = new ArrayList<>(pki.server().chain());
    chain.addAll(pki.roots());
    return new Identity(pki.server().key(), chain);
  }
}
