package org.csprop.tls.device;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECKey;
import java.util.ArrayList;
import java.util.List;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.Certificate;
import org.bouncycastle.tls.CertificateEntry;
import org.bouncycastle.tls.CertificateRequest;
import org.bouncycastle.tls.SignatureAndHashAlgorithm;
import org.bouncycastle.tls.SignatureScheme;
import org.bouncycastle.tls.TlsContext;
import org.bouncycastle.tls.TlsCredentials;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.TlsUtils;
import org.bouncycastle.tls.crypto.TlsCryptoParameters;
import org.bouncycastle.tls.crypto.impl.bc.BcDefaultTlsCredentialedSigner;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsCertificate;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsCrypto;
import org.csprop.tls.wire.Credentials;

/** The device's own key and chain. Immutable. */
final class ClientCertificate {
  final List<X509Certificate> chain;
  private final List<byte[]> encodings = new ArrayList<>();
  private final AsymmetricKeyParameter key;
  private final List<Integer> schemes;

  ClientCertificate(List<X509Certificate> chain, PrivateKey key) {
    this.chain = List.copyOf(chain);
    if (chain.isEmpty() || !Credentials.arePair(key, chain.get(0).getPublicKey())) {
      throw new IllegalArgumentException(
          "the client's key is not the RSA or EC key of its first certificate");
    }
    try {
      this.key = PrivateKeyFactory.createKey(key.getEncoded());
      for (X509Certificate certificate : chain) {
        encodings.add(certificate.getEncoded());
      }
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalArgumentException("the client's key or certificate cannot be encoded", e);
    }
    schemes = schemesFor(key);
  }

  /** Picks a scheme that the origin takes. */
  TlsCredentials credentials(TlsContext context, CertificateRequest request) throws IOException {
    BcTlsCrypto crypto = (BcTlsCrypto) context.getCrypto();
    CertificateEntry[] entries = new CertificateEntry[encodings.size()];
    for (int i = 0; i < entries.length; i++) {
      entries[i] = new CertificateEntry(new BcTlsCertificate(crypto, encodings.get(i)), null);
    }
    Certificate message = new Certificate(request.getCertificateRequestContext(), entries);
    for (int scheme : schemes) {
      SignatureAndHashAlgorithm algorithm = SignatureScheme.getSignatureAndHashAlgorithm(scheme);
      boolean forbidden = TlsUtils.isTLSv13(context) && scheme == SignatureScheme.rsa_pkcs1_sha256;
      if (!forbidden && request.getSupportedSignatureAlgorithms().contains(algorithm)) {
        return new BcDefaultTlsCredentialedSigner(
            new TlsCryptoParameters(context), crypto, key, message, algorithm);
      }
    }
    throw new TlsFatalAlert(
        AlertDescription.handshake_failure, "the origin takes no signature by the client's key");
  }

  private static List<Integer> schemesFor(PrivateKey key) {
    if (!(key instanceof ECKey)) {
      return List.of(
          SignatureScheme.rsa_pss_rsae_sha256,
          SignatureScheme.rsa_pss_rsae_sha384,
          SignatureScheme.rsa_pss_rsae_sha512,
          SignatureScheme.rsa_pkcs1_sha256);
    }
    switch (((ECKey) key).getParams().getOrder().bitLength()) {
      case 256:
        return List.of(SignatureScheme.ecdsa_secp256r1_sha256);
      case 384:
        return List.of(SignatureScheme.ecdsa_secp384r1_sha384);
      default:
        return List.of(SignatureScheme.ecdsa_secp521r1_sha512);
    }
  }
}
