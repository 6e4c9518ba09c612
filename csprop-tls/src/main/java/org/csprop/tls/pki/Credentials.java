package org.csprop.tls.pki;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.ProviderException;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.jcajce.provider.asymmetric.edec.KeyFactorySpi;
import org.bouncycastle.util.io.pem.PemObject;
import org.csprop.ops.io.InputFile;
import org.csprop.ops.io.KeyFile;
import org.csprop.ops.io.KeyForm;

/** Certificates and their private keys. Files are PEM or DER, and one PEM file may hold both. */
public final class Credentials {
  private static final String ED25519 = "1.3.101.112";

  /** Some tokens refuse to sign an empty message. */
  private static final String PAIRING_TEXT = "CSProp pairing test";

  private Credentials() {}

  /** Parses one certificate. */
  public static X509Certificate certificate(byte[] der) throws CertificateException {
    return (X509Certificate)
        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
  }

  /** Returns a file's certificates in order; there is at least one. */
  public static List<X509Certificate> certificates(Path file) throws IOException {
    return certificates(file, InputFile.bytes(file, KeyFile.MAX_BYTES));
  }

  /** Likewise, for a file that has been read. */
  public static List<X509Certificate> certificates(Path file, byte[] content) throws IOException {
    List<X509Certificate> certificates = new ArrayList<>();
    for (PemObject block : KeyFile.blocks(file, content, "CERTIFICATE")) {
      try {
        certificates.add(certificate(block.getContent()));
      } catch (CertificateException e) {
        throw new IOException(
            "entry " + (certificates.size() + 1) + " of " + file + " is not a valid certificate",
            e);
      }
    }
    return certificates;
  }

  /** Returns a file's CRLs; there is at least one. */
  public static List<X509CRL> crls(Path file) throws IOException {
    List<X509CRL> crls = new ArrayList<>();
    for (PemObject block : KeyFile.blocks(file, "X509 CRL")) {
      try {
        crls.add(
            (X509CRL)
                CertificateFactory.getInstance("X.509")
                    .generateCRL(new ByteArrayInputStream(block.getContent())));
      } catch (GeneralSecurityException e) {
        throw new IOException(
            "entry " + (crls.size() + 1) + " of " + file + " is not a valid CRL", e);
      }
    }
    return crls;
  }

  /** Returns a file's first private key: RSA, EC or Ed25519, in PKCS#8 or an older format. */
  public static PrivateKey privateKey(Path file) throws IOException {
    return privateKey(KeyFile.privateKey(file), file);
  }

  /** Likewise, for a key that has been read from the file. */
  public static PrivateKey privateKey(PrivateKeyInfo info, Path file) throws IOException {
    try {
      ASN1ObjectIdentifier algorithm = info.getPrivateKeyAlgorithm().getAlgorithm();
      if (algorithm.getId().equals(ED25519)) {
        // Java 11 has no factory for these.
        return new KeyFactorySpi.Ed25519().generatePrivate(info);
      }
      return KeyFactory.getInstance(
              algorithm.equals(PKCSObjectIdentifiers.rsaEncryption) ? "RSA" : "EC")
          .generatePrivate(new PKCS8EncodedKeySpec(info.getEncoded()));
    } catch (GeneralSecurityException | IOException | RuntimeException e) {
      throw new IOException(
          file + " is not a plain RSA, EC or Ed25519 private key, or is damaged", e);
    }
  }

  public static boolean isEd25519(PublicKey key) {
    return SubjectPublicKeyInfo.getInstance(key.getEncoded())
        .getAlgorithm()
        .getAlgorithm()
        .getId()
        .equals(ED25519);
  }

  /** Tells whether an RSA, EC or Ed25519 private key belongs to a public key. */
  public static boolean arePair(PrivateKey secret, PublicKey key) {
    try {
      byte[] pkcs8 = secret.getEncoded();
      if (pkcs8 != null && isEd25519(key)) {
        // Only the points are compared, since Java 11 adds a parameter to the key's identifier.
        return KeyForm.PKCS8
            .publicKey(ASN1Sequence.getInstance(pkcs8))
            .getPublicKeyData()
            .equals(SubjectPublicKeyInfo.getInstance(key.getEncoded()).getPublicKeyData());
      }
      String algorithm = isEd25519(key) ? "Ed25519" : signingAlgorithm(secret);
      Signature signer = Signature.getInstance(algorithm);
      signer.initSign(secret);
      signer.update(PAIRING_TEXT.getBytes(US_ASCII));
      // The first is now tied to the secret's provider, which may not verify.
      Signature verifier = Signature.getInstance(algorithm);
      verifier.initVerify(key);
      verifier.update(PAIRING_TEXT.getBytes(US_ASCII));
      return verifier.verify(signer.sign());
    } catch (GeneralSecurityException | IOException | ProviderException e) {
      return false;
    }
  }

  /** Returns the JDK's own TLS, as a server with this chain and key. */
  public static SSLContext serverContext(List<X509Certificate> chain, PrivateKey key)
      throws GeneralSecurityException, IOException {
    if (chain.isEmpty() || !arePair(key, chain.get(0).getPublicKey())) {
      throw new InvalidKeyException("the TLS key is not that of the chain's first certificate");
    }
    char[] password = new char[0];
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, password);
    store.setKeyEntry("server", key, password, chain.toArray(X509Certificate[]::new));
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, password);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    return context;
  }

  /** Returns the JCA name for signing with an RSA or EC key and SHA-256. */
  public static String signingAlgorithm(PrivateKey key) {
    return key.getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA";
  }
}
