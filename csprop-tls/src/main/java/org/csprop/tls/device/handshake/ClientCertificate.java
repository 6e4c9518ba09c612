package org.csprop.tls.device.handshake;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.ProviderException;
import java.security.PublicKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.tls.Certificate;
import org.bouncycastle.tls.CertificateEntry;
import org.bouncycastle.tls.CertificateRequest;
import org.bouncycastle.tls.ClientCertificateType;
import org.bouncycastle.tls.DefaultTlsCredentialedSigner;
import org.bouncycastle.tls.TlsContext;
import org.bouncycastle.tls.TlsCredentials;
import org.bouncycastle.tls.TlsUtils;
import org.bouncycastle.tls.crypto.TlsCryptoParameters;
import org.bouncycastle.tls.crypto.impl.bc.BcDefaultTlsCredentialedSigner;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsCertificate;
import org.bouncycastle.tls.crypto.impl.bc.BcTlsCrypto;
import org.bouncycastle.util.Arrays;
import org.csprop.tls.device.policy.SigningScheme;
import org.csprop.tls.pki.Credentials;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The device's own key and chain. Immutable. */
public final class ClientCertificate implements ClientIdentity {
  private static final Logger LOG = LoggerFactory.getLogger(ClientCertificate.class);
  private static final List<SigningScheme> RSA =
      List.of(
          SigningScheme.RSA_PSS_RSAE_SHA256,
          SigningScheme.RSA_PSS_RSAE_SHA384,
          SigningScheme.RSA_PSS_RSAE_SHA512,
          SigningScheme.RSA_PKCS1_SHA256,
          SigningScheme.RSA_PKCS1_SHA384,
          SigningScheme.RSA_PKCS1_SHA512);

  /** By the bits of the curve that each is tied to in TLS 1.3. */
  private static final SortedMap<Integer, SigningScheme> ECDSA =
      new TreeMap<>(
          Map.of(
              256, SigningScheme.ECDSA_SECP256R1_SHA256,
              384, SigningScheme.ECDSA_SECP384R1_SHA384,
              521, SigningScheme.ECDSA_SECP521R1_SHA512));

  final List<X509Certificate> chain;
  private final List<byte[]> encodings = new ArrayList<>();
  private final PrivateKey key;

  /**
   * Null for a key that stays with its provider. Bouncy Castle signs with any other, since its
   * ECDSA needs no randomness, and it has Ed25519 on Java 11.
   */
  private final @Nullable AsymmetricKeyParameter extracted;

  ClientCertificate(List<X509Certificate> chain, PrivateKey key) throws IOException {
    this.chain = List.copyOf(chain);
    this.key = key;
    byte[] pkcs8 = "PKCS#8".equals(key.getFormat()) ? key.getEncoded() : null;
    extracted = pkcs8 == null ? null : PrivateKeyFactory.createKey(pkcs8);
    try {
      for (X509Certificate certificate : chain) {
        encodings.add(certificate.getEncoded());
      }
    } catch (CertificateEncodingException e) {
      throw new IOException(e);
    }
  }

  /** Makes one signature, to check that the key is that of the first certificate. */
  public static ClientCertificate of(List<X509Certificate> chain, PrivateKey key) {
    if (chain.isEmpty() || !Credentials.arePair(key, chain.get(0).getPublicKey())) {
      throw new IllegalArgumentException(
          "the client's key is not the RSA, EC or Ed25519 key of its first certificate"
              + (key.getEncoded() == null
                  ? ", or its provider does not sign; install that with Security.addProvider"
                  : ""));
    }
    try {
      return new ClientCertificate(chain, key);
    } catch (IOException e) {
      throw new IllegalArgumentException("the client's key or certificate cannot be encoded", e);
    }
  }

  @Override
  public List<ClientCertificate> candidates(CertificateRequest request, Caller caller) {
    return List.of(this);
  }

  /** Picks a scheme that the key has, the policy permits and the origin takes, if there is one. */
  @Nullable TlsCredentials credentials(
      TlsContext context, CertificateRequest request, List<SigningScheme> permitted)
      throws IOException {
    BcTlsCrypto crypto = (BcTlsCrypto) context.getCrypto();
    CertificateEntry[] entries = new CertificateEntry[encodings.size()];
    for (int i = 0; i < entries.length; i++) {
      entries[i] = new CertificateEntry(new BcTlsCertificate(crypto, encodings.get(i)), null);
    }
    Certificate message = new Certificate(request.getCertificateRequestContext(), entries);
    TlsCryptoParameters parameters = new TlsCryptoParameters(context);
    for (SigningScheme scheme : schemes(TlsUtils.isTLSv13(context))) {
      if (!permitted.contains(scheme) || !isTaken(scheme, request)) {
        continue;
      }
      if (extracted != null) {
        return new BcDefaultTlsCredentialedSigner(
            parameters, crypto, extracted, message, scheme.forEngine);
      }
      try {
        return new DefaultTlsCredentialedSigner(
            parameters, new ProviderSigner(key, scheme), message, scheme.forEngine);
      } catch (GeneralSecurityException | ProviderException e) {
        LOG.debug("the provider of the client's key does not sign by {}", scheme, e);
      }
    }
    return null;
  }

  /** TLS 1.2 lists the types of key apart from the schemes. */
  private static boolean isTaken(SigningScheme scheme, CertificateRequest request) {
    short[] types = request.getCertificateTypes();
    short type =
        RSA.contains(scheme) ? ClientCertificateType.rsa_sign : ClientCertificateType.ecdsa_sign;
    return (types == null || Arrays.contains(types, type))
        && request.getSupportedSignatureAlgorithms().contains(scheme.forEngine);
  }

  /** TLS 1.3 has no PKCS#1 v1.5, and ties each curve to one hash. */
  private List<SigningScheme> schemes(boolean isTls13) {
    PublicKey own = chain.get(0).getPublicKey();
    if (own.getAlgorithm().equals("RSA")) {
      return isTls13 ? RSA.subList(0, RSA.indexOf(SigningScheme.RSA_PKCS1_SHA256)) : RSA;
    }
    if (!(own instanceof ECKey)) {
      return Credentials.isEd25519(own) ? List.of(SigningScheme.ED25519) : List.of();
    }
    int bits = ((ECKey) own).getParams().getOrder().bitLength();
    if (isTls13) {
      return ECDSA.containsKey(bits) ? List.of(ECDSA.get(bits)) : List.of();
    }
    List<SigningScheme> strongFirst = new ArrayList<>(ECDSA.tailMap(bits).values());
    strongFirst.addAll(ECDSA.headMap(bits).values());
    return strongFirst;
  }
}
