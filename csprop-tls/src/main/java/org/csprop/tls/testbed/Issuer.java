package org.csprop.tls.testbed;

import java.io.IOException;
import java.math.BigInteger;
import java.net.IDN;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509CRL;
import java.security.cert.X509CRLEntry;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.CRLNumber;
import org.bouncycastle.asn1.x509.CRLReason;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v2CRLBuilder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v2CRLBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.csprop.tls.pki.Credentials;
import org.jspecify.annotations.Nullable;

/** Makes certificates and CRLs that are valid for one span of time, for RSA or EC keys. */
public final class Issuer {
  private static final int SERIAL_BITS = 127;
  private static final int MAX_COMMON_NAME = 64;
  private static final Pattern DNS_NAME =
      Pattern.compile(
          "(?=.{1,253}$)(\\*\\.(?=.*\\.))?([a-z0-9_-]{1,63}\\.)*(?![0-9]+$)[a-z0-9_-]{1,63}");

  private final Instant from;
  private final Instant until;
  private final SecureRandom random;

  /** Sets the span, and the source of serial numbers. */
  public Issuer(Instant from, Instant until, SecureRandom random) {
    this.from = from;
    this.until = until;
    this.random = random;
  }

  /**
   * Returns a name or address as a certificate holds it.
   *
   * @throws IllegalArgumentException if it is neither
   */
  public static String canonical(String name) {
    if (IPAddress.isValid(name)) {
      return name;
    }
    String problem = "'" + name + "' is not a name like a.home or *.a.home, or an IP address";
    String ascii;
    try {
      ascii = IDN.toASCII(name).toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(problem, e);
    }
    if (!DNS_NAME.matcher(ascii).matches()) {
      throw new IllegalArgumentException(problem);
    }
    return ascii;
  }

  /** Makes a CA under a parent, or with none, a root. */
  public Identity authority(String name, KeyPair key, @Nullable Identity parent)
      throws GeneralSecurityException, IOException {
    X509v3CertificateBuilder builder =
        start(name, key, parent)
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
            .addExtension(
                Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
    return finish(builder, key, parent);
  }

  /** Makes a server's certificate for these names and addresses. */
  public Identity server(List<String> names, KeyPair key, Identity parent)
      throws GeneralSecurityException, IOException {
    return leaf(names, KeyPurposeId.id_kp_serverAuth, key, parent);
  }

  /** Makes a client's certificate. */
  public Identity client(List<String> names, KeyPair key, Identity parent)
      throws GeneralSecurityException, IOException {
    return leaf(names, KeyPurposeId.id_kp_clientAuth, key, parent);
  }

  /** Returns a CRL in DER, with all that the earlier ones list and these certificates. */
  public byte[] crl(Identity authority, List<X509CRL> earlier, List<X509Certificate> revoked)
      throws GeneralSecurityException, IOException {
    Map<BigInteger, Date> entries = new TreeMap<>();
    revoked.forEach(certificate -> entries.put(certificate.getSerialNumber(), Date.from(from)));
    BigInteger number = BigInteger.ZERO;
    for (X509CRL crl : earlier) {
      for (X509CRLEntry entry :
          Objects.requireNonNullElse(crl.getRevokedCertificates(), Set.<X509CRLEntry>of())) {
        entries.put(entry.getSerialNumber(), entry.getRevocationDate());
      }
      byte[] old = crl.getExtensionValue(Extension.cRLNumber.getId());
      if (old != null) {
        number =
            number.max(
                CRLNumber.getInstance(JcaX509ExtensionUtils.parseExtensionValue(old))
                    .getCRLNumber());
      }
    }
    X509v2CRLBuilder builder =
        new JcaX509v2CRLBuilder(authority.certificate(), Date.from(from))
            .setNextUpdate(Date.from(until))
            .addExtension(Extension.cRLNumber, false, new CRLNumber(number.add(BigInteger.ONE)))
            .addExtension(
                Extension.authorityKeyIdentifier,
                false,
                new JcaX509ExtensionUtils()
                    .createAuthorityKeyIdentifier(authority.certificate().getPublicKey()));
    entries.forEach((serial, date) -> builder.addCRLEntry(serial, date, CRLReason.unspecified));
    return builder.build(signer(authority.key())).getEncoded();
  }

  private Identity leaf(List<String> names, KeyPurposeId purpose, KeyPair key, Identity parent)
      throws GeneralSecurityException, IOException {
    GeneralName[] alternatives =
        names.stream()
            .map(Issuer::canonical)
            .map(
                name ->
                    new GeneralName(
                        IPAddress.isValid(name) ? GeneralName.iPAddress : GeneralName.dNSName,
                        name))
            .toArray(GeneralName[]::new);
    boolean isRsa = key.getPublic().getAlgorithm().equals("RSA");
    int usage = KeyUsage.digitalSignature | (isRsa ? KeyUsage.keyEncipherment : 0);
    X509v3CertificateBuilder builder =
        start(canonical(names.get(0)), key, parent)
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
            .addExtension(Extension.keyUsage, true, new KeyUsage(usage))
            .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(purpose))
            .addExtension(Extension.subjectAlternativeName, false, new GeneralNames(alternatives));
    return finish(builder, key, parent);
  }

  private X509v3CertificateBuilder start(String name, KeyPair key, @Nullable Identity parent)
      throws GeneralSecurityException, IOException {
    String commonName = name.substring(0, Math.min(name.length(), MAX_COMMON_NAME));
    X500Name subject = new X500NameBuilder().addRDN(BCStyle.CN, commonName).build();
    X500Name issuer =
        parent == null
            ? subject
            : X500Name.getInstance(parent.certificate().getSubjectX500Principal().getEncoded());
    JcaX509ExtensionUtils ids = new JcaX509ExtensionUtils();
    return new JcaX509v3CertificateBuilder(
            issuer,
            new BigInteger(SERIAL_BITS, random).setBit(0),
            Date.from(from),
            Date.from(until),
            subject,
            key.getPublic())
        .addExtension(
            Extension.subjectKeyIdentifier, false, ids.createSubjectKeyIdentifier(key.getPublic()))
        .addExtension(
            Extension.authorityKeyIdentifier,
            false,
            ids.createAuthorityKeyIdentifier(
                parent == null ? key.getPublic() : parent.certificate().getPublicKey()));
  }

  private static Identity finish(
      X509v3CertificateBuilder builder, KeyPair key, @Nullable Identity parent)
      throws GeneralSecurityException, IOException {
    PrivateKey signer = parent == null ? key.getPrivate() : parent.key();
    List<X509Certificate> chain = new ArrayList<>(parent == null ? List.of() : parent.chain());
    // A root is not sent.
    chain.removeIf(ca -> ca.getSubjectX500Principal().equals(ca.getIssuerX500Principal()));
    chain.add(0, Credentials.certificate(builder.build(signer(signer)).getEncoded()));
    return new Identity(key.getPrivate(), chain);
  }

  private static ContentSigner signer(PrivateKey key) throws GeneralSecurityException {
    try {
      return new JcaContentSignerBuilder(Credentials.signingAlgorithm(key)).build(key);
    } catch (OperatorCreationException e) {
      throw new GeneralSecurityException("the CA's key cannot sign", e);
    }
  }
}
