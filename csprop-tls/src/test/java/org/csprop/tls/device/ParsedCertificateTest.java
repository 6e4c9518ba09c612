package org.csprop.tls.device;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.csprop.tls.fixture.Loopback.fetch;
import static org.csprop.tls.fixture.Pki.ISSUER;
import static org.csprop.tls.fixture.Pki.NAMES;

import java.net.InetSocketAddress;
import java.security.KeyPair;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import javax.net.ssl.SSLHandshakeException;
import org.csprop.tls.fixture.Kind;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.ScriptedOrigin;
import org.csprop.tls.gateway.GatewayServer;
import org.csprop.tls.testbed.Identity;
import org.csprop.tls.wire.Credentials;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Which certificates a device keeps parsed, and that none of them stands in for another. */
class ParsedCertificateTest {
  private static final Pki PKI = Pki.of(65541);
  private static final KeyPair KEY = Pki.rsa("thief", 65541);

  @AutoClose private static GatewayServer gateway;
  private static InetSocketAddress address;

  @AutoClose
  private final PropagatingSocketFactory device = Kind.TLS13.device(address, PKI).build();

  ParsedCertificateTest() throws Exception {}

  @BeforeAll
  static void startGateway() throws Exception {
    gateway = Loopback.gateway().roots(PKI.roots()).build();
    address = gateway.listen(Loopback.ANY_PORT);
  }

  @Test
  void onlyThePathIsKept() throws Exception {
    X509Certificate stray = ISSUER.authority("stray", KEY, null).certificate();
    List<X509Certificate> sent = new ArrayList<>(PKI.server().chain());
    sent.add(stray);
    visit(device, new Identity(PKI.server().key(), sent));

    assertThat(keeps(device, PKI.server().certificate())).isTrue();
    assertThat(keeps(device, PKI.intermediate().certificate())).isTrue();
    assertThat(keeps(device, stray)).isFalse();
  }

  @Test
  void anAlteredCertificateWithTheSameSignatureIsParsedAndRefused() throws Exception {
    visit(device, PKI.server());
    String genuine = new String(PKI.server().certificate().getEncoded(), ISO_8859_1);
    byte[] altered = genuine.replace("intermediate", "Intermediate").getBytes(ISO_8859_1);
    X509Certificate forged = Credentials.certificate(altered);
    List<X509Certificate> sent = List.of(forged, PKI.intermediate().certificate());

    assertThat(device.trust.parse(altered).forPkix).isEqualTo(forged);
    assertThatThrownBy(() -> visit(device, new Identity(PKI.server().key(), sent)))
        .isInstanceOf(SSLHandshakeException.class)
        .hasCauseInstanceOf(CertificateException.class);
    assertThat(keeps(device, forged)).isFalse();
    assertThat(keeps(device, PKI.server().certificate())).isTrue();
  }

  @Test
  void aLongCertificateIsNotKept() throws Exception {
    List<String> names = new ArrayList<>(NAMES);
    IntStream.range(0, 300).forEach(i -> names.add("host" + i + ".example"));
    Identity server = ISSUER.server(names, KEY, PKI.intermediate());
    visit(device, server);

    assertThat(server.certificate().getEncoded()).hasSizeGreaterThan(Trust.MAX_PARSE_KEPT);
    assertThat(keeps(device, server.certificate())).isFalse();
  }

  @Test
  void noneIsKeptWithTheCacheOff() throws Exception {
    try (var forgetful = Kind.TLS13.device(address, PKI).cachedCertificates(0).build()) {
      visit(forgetful, PKI.server());
      assertThat(keeps(forgetful, PKI.server().certificate())).isFalse();
    }
  }

  private static void visit(PropagatingSocketFactory factory, Identity server) throws Exception {
    try (ScriptedOrigin origin = new ScriptedOrigin(server)) {
      fetch(factory, origin.port());
    }
  }

  private static boolean keeps(PropagatingSocketFactory factory, X509Certificate certificate)
      throws Exception {
    return factory.trust.parse(certificate.getEncoded())
        == factory.trust.parse(certificate.getEncoded());
  }
}
