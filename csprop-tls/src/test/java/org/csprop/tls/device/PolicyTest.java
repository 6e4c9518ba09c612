package org.csprop.tls.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.csprop.tls.fixture.Loopback.fetch;

import java.nio.file.Files;
import java.nio.file.Path;
import java.security.AlgorithmConstraints;
import java.security.AlgorithmParameters;
import java.security.CryptoPrimitive;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.security.Security;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.assertj.core.api.SoftAssertions;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.TlsServerProtocol;
import org.csprop.testkit.Run;
import org.csprop.tls.device.policy.AlgorithmPolicy;
import org.csprop.tls.device.policy.KeyExchangeGroup;
import org.csprop.tls.fixture.JvmPolicy;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.RealServer;
import org.csprop.tls.fixture.ScriptedOrigin;
import org.csprop.tls.pki.Credentials;
import org.csprop.tls.testbed.Identity;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** jdk.tls.disabledAlgorithms and a socket's own constraints, with JSSE as the oracle. */
@Timeout(300)
class PolicyTest {
  private static final Pki PKI = Pki.of(65541);
  private static final KeyPair SHORT = shortKey("RSA");

  private static final String ON_OFFERS =
      """
      SSLv3; TLSv1.2; tlsv1.3; TLSv1.2, TLSv1.3; "RC4, TLSv1.2"; ECDH, anon, NULL, DES,,
      TLS_AES_128_GCM_SHA256; AES; GCM; NoPadding; AES_128_GCM; AES_256_GCM; ChaCha20-Poly1305
      CHACHA20_POLY1305; SHA256; SHA-384; SHA512; HmacSHA256; RSA; ECDSA; ECDHE; ECDHE_RSA; EC
      x25519; XDH; secp256r1; x25519, secp256r1; XDH, EC; include jdk.disabled.namedCurves
      EC keySize < 384; EC keySize <= 384; EC keySize == 384; EC keySize != 384; EC keySize > 384
      EC keySize >= 384; EC keySize < 384 & usage TLSServer; EC jdkCA & keySize < 384
      rsa_pss_rsae_sha256; RSASSA-PSS; SHA256withRSA; ed25519; EdDSA; ecdsa_secp384r1_sha384
      CBC; AES_128_CBC; AES_256_CBC; SHA1; SHA-1; HmacSHA1; HmacSHA384
      """;

  /** Each policy, and which of the origins it leaves. */
  private static final String ON_CHAINS =
      """
      SSLv3 = +++++++
      RSA keySize < 2048 = +--++++
      TLSv1.3, RSA keySize < 2048 = +--++++
      RSA keySize < 2048 & denyAfter 2020-01-01 = +--++++
      RSA keySize < 2048 & denyAfter 2999-01-01 = +++++++
      RSA keySize < 2048 & usage TLSServer, RSA keySize < 2048 & jdkCA = +++++++
      RSA keySize > 1024 = ------+
      EC keySize < 384 = ++++--+
      NIST P-384 = +++++-+
      SHA256withECDSA = ++++--+
      rsa_pkcs1_sha256 = ------+
      rsa_pss_rsae_sha256 = ----+--
      """;

  @TempDir Path dir;

  @BeforeAll
  static void letJsseReadTheRealPolicy() throws Exception {
    SSLContext.getDefault().createSSLEngine();
  }

  @Test
  void offersAndVerdictsAreThoseOfJsse() throws Exception {
    List<Identity> roots = new ArrayList<>(List.of(PKI.root()));
    roots.add(Pki.ISSUER.authority("short root", SHORT, null));
    KeyPair leaf = Pki.rsa("leaf", 65541);
    List<Identity> identities = new ArrayList<>(List.of(PKI.server()));
    identities.add(server(SHORT, PKI.intermediate()));
    identities.add(server(leaf, Pki.ISSUER.authority("short", SHORT, PKI.root())));
    identities.add(server(leaf, roots.get(1)));
    identities.add(server(Pki.ec("secp256r1"), PKI.intermediate()));
    identities.add(server(leaf, Pki.ISSUER.authority("curve", Pki.ec("secp384r1"), PKI.root())));
    // Like the short root, a certificate that is itself trusted is exempt.
    identities.add(server(SHORT, PKI.root()));
    roots.add(identities.get(identities.size() - 1));
    Pki.save(
        dir,
        "roots",
        new Identity(leaf.getPrivate(), roots.stream().map(Identity::certificate).toList()));

    List<ScriptedOrigin> origins = new ArrayList<>();
    try {
      for (Identity identity : identities) {
        origins.add(new ScriptedOrigin(identity, TlsServerProtocol::close));
      }
      List<String> onChains = ON_CHAINS.lines().toList();
      List<List<String>> seen =
          ask(
              "SSLv3",
              Stream.of(ON_OFFERS.split("[;\n]")).map(String::trim).toList(),
              origins.stream().map(ScriptedOrigin::port).toList(),
              onChains.stream().map(line -> line.split(" = ")[0]).toList());
      assertThat(seen.stream().map(line -> line.get(0) + " = " + line.get(1)))
          .containsAll(onChains);
    } finally {
      for (ScriptedOrigin origin : origins) {
        origin.close();
      }
    }
  }

  @Test
  void soAreTheyUnderAPolicyFromAFile() throws Exception {
    Pki.save(dir, "roots", PKI.root());
    assertThat(ask("TLSv1.3, AES_128_GCM, x25519", PolicyOracle.OWN).get(0).get(1))
        .contains("TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384", "SECP256R1")
        .doesNotContain("TLS_AES", "AES_128_GCM", "X25519");
  }

  @Test
  void rsaKeyExchangeUnderTheDefaultOfNewerJdksNamesTheRule() throws Exception {
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        var factory = under("SSLv3, TLS_RSA_*", alone().rsaKeyExchange())) {
      assertThatThrownBy(() -> fetch(factory, origin.port()))
          .isInstanceOf(SSLHandshakeException.class)
          .hasMessageContainingAll(
              "RSA key exchange is disabled by 'TLS_RSA_*' in jdk.tls.disabledAlgorithms",
              "-Djava.security.properties");
    }
  }

  @Test
  void whatIsDisabledIsNotListedAndCannotBeEnabled() throws Exception {
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        var factory = under("TLSv1.2, TLS_*_256_*", alone());
        SSLSocket socket = (SSLSocket) factory.createSocket("localhost", origin.port())) {
      assertThat(socket.getEnabledProtocols()).containsExactly("TLSv1.3");
      assertThat(socket.getEnabledCipherSuites())
          .containsExactly("TLS_CHACHA20_POLY1305_SHA256", "TLS_AES_128_GCM_SHA256")
          .isEqualTo(factory.getDefaultCipherSuites());
      socket.setEnabledProtocols(new String[] {"TLSv1.2"});
      assertThatThrownBy(socket::startHandshake).hasMessageContaining("disabled by 'TLSv1.2'");
    }
  }

  @Test
  void includeBringsInTheDisabledCurves() throws Exception {
    String property = "jdk.disabled.namedCurves";
    String before = Security.getProperty(property);
    Security.setProperty(property, "X9.62 c2tnb191v1, secp384r1");
    try {
      assertThat(JvmPolicy.under("include " + property, AlgorithmPolicy::ofJvm).groups)
          .containsExactly(
              KeyExchangeGroup.X25519, KeyExchangeGroup.SECP256R1, KeyExchangeGroup.SECP521R1);
    } finally {
      Security.setProperty(property, before == null ? "" : before);
    }
  }

  /** JSSE offers such a group, and then refuses the origin's share. */
  @Test
  void aGroupWhoseKeysAreDisabledIsNotOffered() throws Exception {
    assertThat(JvmPolicy.under("XDH keySize < 256, NIST P-256", AlgorithmPolicy::ofJvm).groups)
        .containsExactly(KeyExchangeGroup.SECP384R1, KeyExchangeGroup.SECP521R1);
    assertThat(AlgorithmPolicy.ofJvm().and(new NoKeys("EC")).groups)
        .containsExactly(KeyExchangeGroup.X25519);
  }

  @ParameterizedTest
  @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
  void aUsageSeparatesHandshakesFromCertificates(String protocol) throws Exception {
    var device = alone().protocols(protocol);
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server())) {
      fetch(under("rsa_pkcs1_sha256 usage HandshakeSignature", device), origin.port());
      fetch(under("RSASSA-PSS usage CertificateSignature", device), origin.port());
      assertThatThrownBy(
              () ->
                  fetch(
                      under("rsa_pkcs1_sha256 usage CertificateSignature", device), origin.port()))
          .hasMessageContaining("disabled by 'rsa_pkcs1_sha256 usage CertificateSignature'");
      var factory = under("rsa_pss_rsae_sha256 usage HandshakeSignature", device);
      assertThatThrownBy(() -> fetch(factory, origin.port()))
          .isInstanceOf(SSLHandshakeException.class);
      fetch(factory, origin.signingWith(SignatureScheme.rsa_pss_rsae_sha384).port());
    }
  }

  @Test
  void theDeviceSignsWithNoDisabledScheme() throws Exception {
    Identity client = PKI.client(Pki.ec("secp256r1"));
    var device = alone().clientCertificate(client.chain(), client.key());
    try (RealServer server =
        RealServer.openssl(PKI.saveIn(dir), "-Verify", "2", "-CAfile", "root.pem")) {
      fetch(device.build(), server.port());
      assertThatThrownBy(() -> fetch(under("ecdsa_secp256r1_sha256", device), server.port()))
          .hasMessageContaining(
              "no signature that the client's key can make and the policy permits");
    }
  }

  @Test
  void aRememberedPathIsJudgedAgainUnderASocketsConstraints() throws Exception {
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        var factory = alone().build()) {
      fetch(factory, origin.port());
      try (SSLSocket socket = (SSLSocket) factory.createSocket("localhost", origin.port())) {
        SSLParameters parameters = new SSLParameters();
        parameters.setAlgorithmConstraints(new NoKeys("RSA"));
        socket.setSSLParameters(parameters);
        // Paho does this, and it must not lift them.
        socket.setSSLParameters(new SSLParameters());
        assertThat(socket.getSSLParameters().getAlgorithmConstraints()).isInstanceOf(NoKeys.class);
        assertThatThrownBy(() -> Loopback.request(socket))
            .hasMessageContaining("disabled by the socket's AlgorithmConstraints")
            .hasCauseInstanceOf(CertificateException.class);
      }
      fetch(factory, origin.port());
    }
  }

  @Test
  void aPathAroundADisabledKeyIsFound() throws Exception {
    Identity weakCa = Pki.ISSUER.authority("short", SHORT, PKI.root());
    Identity crossSigned = Pki.ISSUER.authority("intermediate", Pki.rsa("middle", 65541), weakCa);
    var chain =
        Stream.of(PKI.server(), crossSigned, weakCa, PKI.intermediate()).map(Identity::certificate);
    try (var origin = new ScriptedOrigin(new Identity(PKI.server().key(), chain.toList()))) {
      fetch(under("RSA keySize < 2048", alone()), origin.port());
    }
  }

  @Test
  void aKeyMarkedForPssIsAnRsaKey() throws Exception {
    var certificate = server(shortKey("RSASSA-PSS"), PKI.root()).certificate();
    AlgorithmPolicy policy = JvmPolicy.under("RSA keySize < 2048", AlgorithmPolicy::ofJvm);
    assertThat(policy.against(certificate, PKI.root().certificate().getPublicKey(), Instant.now()))
        .contains("'RSA keySize < 2048' in jdk.tls.disabledAlgorithms");
  }

  @Test
  void anAlgorithmThatNoSchemeHasIsJudgedByItsParts() throws Exception {
    X509Certificate model = PKI.server().certificate();
    var signer = new JcaContentSignerBuilder("SHA3-256withRSA").build(PKI.intermediate().key());
    X509Certificate certificate =
        Credentials.certificate(new JcaX509v3CertificateBuilder(model).build(signer).getEncoded());
    assertThat(AlgorithmPolicy.ofJvm().against(certificate, null, Instant.now())).isEmpty();
    assertThat(
            JvmPolicy.under("SHA3-256", AlgorithmPolicy::ofJvm)
                .against(certificate, null, Instant.now()))
        .contains("'SHA3-256' in jdk.tls.disabledAlgorithms");
  }

  @Test
  void aChainForAnotherProtocolIsHeldToThePolicyToo() throws Exception {
    OriginCheck check = new OriginCheck(under("RSA keySize < 3072", alone()), "localhost");
    assertThatThrownBy(() -> check.verify(PKI.server().chain(), new byte[1], new byte[256]))
        .isInstanceOf(CertificateException.class)
        .hasMessageContaining("disabled by 'RSA keySize < 3072'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"RSA keysize < 2048", "RSA keySize <2048", "RSA keySize ~ 1", "EC denyAfter 2020"})
  void aRuleThatCannotBeReadIsNotPassedOver(String rule) {
    assertThatThrownBy(() -> under(rule, alone()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("cannot read '" + rule + "' in jdk.tls.disabledAlgorithms");
  }

  /** Returns each policy with what JSSE did under it, having checked that our client agrees. */
  private List<List<String>> ask(String own, Object... args) throws Exception {
    Files.writeString(
        dir.resolve("rules"),
        JvmPolicy.PROPERTY
            + "="
            + own
            + "\njdk.disabled.namedCurves=secp521r1\njdk.certpath.disabledAlgorithms=MD5");
    Run run =
        Run.program(
            dir,
            Run.java(),
            List.of("-XX:TieredStopAtLevel=1", "-Djava.security.properties=rules"),
            "--add-opens=java.base/sun.security.ssl=ALL-UNNAMED",
            "--add-opens=java.base/sun.security.util=ALL-UNNAMED",
            List.of("-cp", System.getProperty("java.class.path"), PolicyOracle.class.getName()),
            args);
    List<List<String>> lines = run.ok().out().lines().map(s -> List.of(s.split("\\|"))).toList();
    SoftAssertions.assertSoftly(
        softly ->
            lines.forEach(
                line ->
                    softly
                        .assertThat(line.subList(2, line.size()))
                        .as(line.get(0))
                        .containsOnly(line.get(1))));
    return lines;
  }

  private static KeyPair shortKey(String algorithm) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
      generator.initialize(1024);
      return generator.generateKeyPair();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Identity server(KeyPair key, Identity parent) throws Exception {
    return Pki.ISSUER.server(Pki.NAMES, key, parent);
  }

  private static PropagatingSocketFactory.Builder alone() {
    return PropagatingSocketFactory.alone().trust(PKI.roots());
  }

  private static PropagatingSocketFactory under(
      String rules, PropagatingSocketFactory.Builder device) throws Exception {
    return JvmPolicy.under(rules, device::build);
  }

  /** Objects to every key of one algorithm, and to no name. */
  private record NoKeys(String algorithm) implements AlgorithmConstraints {
    @Override
    public boolean permits(Set<CryptoPrimitive> uses, String name, AlgorithmParameters parameters) {
      return true;
    }

    @Override
    public boolean permits(Set<CryptoPrimitive> uses, Key key) {
      return !key.getAlgorithm().equals(algorithm);
    }

    @Override
    public boolean permits(
        Set<CryptoPrimitive> uses, String name, Key key, AlgorithmParameters parameters) {
      return permits(uses, key);
    }
  }
}
