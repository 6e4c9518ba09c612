package org.csprop.tls.device;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.x509.CRLNumber;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.IssuingDistributionPoint;
import org.bouncycastle.cert.jcajce.JcaX509v2CRLBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.csprop.ops.Pem;
import org.csprop.tls.fixture.Kind;
import org.csprop.tls.fixture.Loopback;
import org.csprop.tls.fixture.Pki;
import org.csprop.tls.fixture.ScriptedOrigin;
import org.csprop.tls.gateway.GatewayServer;
import org.csprop.tls.testbed.Identity;
import org.csprop.tls.testbed.Issuer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** With CRLs, a chain passes only if each issuer's current list leaves it out. */
@Timeout(120)
class RevocationTest {
  private static final Pki PKI = Pki.of(65541);
  private static final X509Certificate LEAF = PKI.server().certificate();

  @TempDir Path dir;
  @AutoClose private final GatewayServer gateway = Loopback.gateway().build();

  static Stream<Arguments> refusals() throws Exception {
    X509CRL root = crl(Pki.ISSUER, PKI.root());
    X509CRL clean = crl(Pki.ISSUER, PKI.intermediate());
    X509CRL listing = crl(Pki.ISSUER, PKI.intermediate(), LEAF);
    return Stream.of(
        Arguments.of(List.of(root, listing), "CN=localhost was revoked"),
        Arguments.of(List.of(root, clean, listing), "CN=localhost was revoked"),
        Arguments.of(
            List.of(root, clean, crl(Pki.issuer(-9, -1), PKI.intermediate(), LEAF)),
            "CN=localhost was revoked"),
        Arguments.of(
            List.of(crl(Pki.ISSUER, PKI.root(), PKI.intermediate().certificate()), clean),
            "CN=intermediate was revoked"),
        Arguments.of(List.of(root), "signed by CN=intermediate, and none was given"),
        Arguments.of(List.of(clean), "signed by CN=root, and none was given"),
        Arguments.of(
            List.of(root, crl(Pki.ISSUER, Pki.of(65537).intermediate())), "none was given"),
        Arguments.of(List.of(root, crl(Pki.issuer(-9, -1), PKI.intermediate())), "expired at"),
        Arguments.of(List.of(root, crl(Pki.issuer(1, 9), PKI.intermediate())), "starts at"),
        Arguments.of(
            List.of(root, with(Extension.deltaCRLIndicator, false, new CRLNumber(BigInteger.ONE))),
            "is a delta"),
        Arguments.of(
            List.of(
                root,
                with(
                    Extension.issuingDistributionPoint,
                    false,
                    new IssuingDistributionPoint(null, false, true))),
            "only a part"),
        Arguments.of(
            List.of(root, with(new ASN1ObjectIdentifier("2.999.1"), true, DERNull.INSTANCE)),
            "only a part"));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("refusals")
  void failsClosedOnATidyChainAndOnOneWhosePathMustBeBuilt(List<X509CRL> crls, String cause)
      throws Exception {
    X509Certificate expired =
        Pki.issuer(-9, -1)
            .authority("intermediate", Pki.rsa("middle", 65541), PKI.root())
            .certificate();
    Identity untidy =
        new Identity(PKI.server().key(), List.of(LEAF, expired, PKI.intermediate().certificate()));
    var device = Kind.TLS13.device(gateway.listen(Loopback.ANY_PORT), PKI).crls(crls);
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        ScriptedOrigin other = new ScriptedOrigin(untidy)) {
      assertThatThrownBy(() -> Loopback.fetch(device, origin.port()))
          .hasMessageContaining(cause)
          .hasCauseInstanceOf(CertificateException.class);
      assertThatThrownBy(() -> Loopback.fetch(device, other.port()))
          .hasCauseInstanceOf(CertificateException.class);
      X509Certificate[] chain = PKI.server().chain().toArray(X509Certificate[]::new);
      assertThatThrownBy(() -> device.build().trustManager().checkServerTrusted(chain, "UNKNOWN"))
          .hasMessageContaining(cause);
      Loopback.fetch(
          device.crls(List.of(crl(Pki.ISSUER, PKI.root()), crl(Pki.ISSUER, PKI.intermediate()))),
          other.port());
    }
  }

  @Test
  void aFactoryTakesUpAChangedFileWhateverItRemembers() throws Exception {
    Path file = save(crl(Pki.ISSUER, PKI.intermediate()));
    try (ScriptedOrigin origin = new ScriptedOrigin(PKI.server());
        PropagatingSocketFactory factory =
            Kind.TLS13
                .device(gateway.listen(Loopback.ANY_PORT), PKI)
                .requireProofs()
                .crls(file)
                .build()) {
      Loopback.fetch(factory, origin.port());
      Files.writeString(file, "damaged");
      assertThatThrownBy(() -> Loopback.fetch(factory, origin.port()))
          .hasMessageContaining("cannot be read");
      save(crl(Pki.ISSUER, PKI.intermediate(), LEAF));
      assertThatThrownBy(() -> Loopback.fetch(factory, origin.port()))
          .hasMessageContaining("was revoked");
    }
  }

  private Path save(X509CRL crl) throws Exception {
    Path file = Files.write(dir.resolve("crls.pem"), Pem.write("X509 CRL", crl.getEncoded()));
    return Files.write(
        file,
        Pem.write("X509 CRL", crl(Pki.ISSUER, PKI.root()).getEncoded()),
        StandardOpenOption.APPEND);
  }

  private static X509CRL crl(Issuer dates, Identity signer, X509Certificate... listed)
      throws Exception {
    return parse(dates.crl(signer, List.of(), List.of(listed)));
  }

  private static X509CRL with(
      ASN1ObjectIdentifier extension, boolean isCritical, ASN1Encodable value) throws Exception {
    return parse(
        new JcaX509v2CRLBuilder(PKI.intermediate().certificate(), LEAF.getNotBefore())
            .setNextUpdate(LEAF.getNotAfter())
            .addExtension(extension, isCritical, value)
            .build(new JcaContentSignerBuilder("SHA256withRSA").build(PKI.intermediate().key()))
            .getEncoded());
  }

  private static X509CRL parse(byte[] der) throws Exception {
    return (X509CRL)
        CertificateFactory.getInstance("X.509").generateCRL(new ByteArrayInputStream(der));
  }
}
