package org.csprop.tls.wire;

import java.math.BigInteger;
import java.security.PublicKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAPublicKey;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.RSASSAPSSparams;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.csprop.curve.EcdsaKey;
import org.csprop.proof.Claim;
import org.csprop.proof.EcdsaSigningKey;
import org.csprop.proof.EddsaSigningKey;
import org.csprop.proof.RsaSigningKey;
import org.csprop.proof.SigningKey;
import org.csprop.proof.Wanted;
import org.csprop.rsa.Hash;
import org.csprop.rsa.RsaKey;
import org.csprop.rsa.SignatureScheme;

/** A signature from a certificate or a handshake, and the table of TLS's algorithms. */
public final class TlsSignature {
  private static final String PSS = PKCSObjectIdentifiers.id_RSASSA_PSS.getId();
  private static final SignatureScheme PKCS1_SHA256 = SignatureScheme.pkcs1(Hash.SHA256);
  private static final SignatureScheme PKCS1_SHA384 = SignatureScheme.pkcs1(Hash.SHA384);
  private static final SignatureScheme PKCS1_SHA512 = SignatureScheme.pkcs1(Hash.SHA512);
  private static final Map<String, SignatureScheme> PKCS1_OIDS =
      Map.of(
          "1.2.840.113549.1.1.11", PKCS1_SHA256,
          "1.2.840.113549.1.1.12", PKCS1_SHA384,
          "1.2.840.113549.1.1.13", PKCS1_SHA512);
  private static final Map<String, Hash> HASH_OIDS =
      Map.of(
          "2.16.840.1.101.3.4.2.1", Hash.SHA256,
          "2.16.840.1.101.3.4.2.2", Hash.SHA384,
          "2.16.840.1.101.3.4.2.3", Hash.SHA512);

  /** TLS's SignatureScheme codes. */
  private static final Map<Integer, SignatureScheme> TLS_CODES =
      Map.of(
          0x0401, PKCS1_SHA256,
          0x0501, PKCS1_SHA384,
          0x0601, PKCS1_SHA512,
          0x0804, SignatureScheme.pss(Hash.SHA256, 32),
          0x0805, SignatureScheme.pss(Hash.SHA384, 48),
          0x0806, SignatureScheme.pss(Hash.SHA512, 64),
          0x0809, SignatureScheme.pss(Hash.SHA256, 32),
          0x080a, SignatureScheme.pss(Hash.SHA384, 48),
          0x080b, SignatureScheme.pss(Hash.SHA512, 64));

  private static final Map<String, Hash> ECDSA_OIDS =
      Map.of(
          "1.2.840.10045.4.3.2", Hash.SHA256,
          "1.2.840.10045.4.3.3", Hash.SHA384,
          "1.2.840.10045.4.3.4", Hash.SHA512);

  /** In TLS 1.2 these name a hash, and leave the curve to the key. */
  private static final Map<Integer, Hash> ECDSA_CODES =
      Map.of(0x0403, Hash.SHA256, 0x0503, Hash.SHA384, 0x0603, Hash.SHA512);

  /** RFC 8410's identifiers, each of which names both a key and its signatures. */
  private static final String EDWARDS_ARC = "1.3.101.";

  public final SigningKey key;
  public final byte[] bytes;

  /** Gives the bytes that were signed. */
  public final Supplier<byte[]> message;

  /** The arrays are not copied. */
  public TlsSignature(SigningKey key, byte[] bytes, Supplier<byte[]> message) {
    this.key = key;
    this.bytes = bytes;
    this.message = message;
  }

  /** Returns a certificate's signature, unless its key or algorithm is left to the JDK. */
  public static Optional<TlsSignature> onCertificate(X509Certificate subject, PublicKey issuer) {
    Hash ecdsaHash = ECDSA_OIDS.get(subject.getSigAlgOID());
    if (ecdsaHash != null && subject.getSigAlgParams() == null) {
      return ecdsa(issuer, ecdsaHash, subject.getSignature(), () -> signedPart(subject));
    }
    if (subject.getSigAlgOID().startsWith(EDWARDS_ARC) && subject.getSigAlgParams() == null) {
      return eddsa(subject, issuer);
    }
    // A key's own PSS parameters restrict its signatures, which is left to the JDK.
    if (!(issuer instanceof RSAPublicKey) || ((RSAPublicKey) issuer).getParams() != null) {
      return Optional.empty();
    }
    String oid = subject.getSigAlgOID();
    boolean isPss = oid.equals(PSS);
    try {
      RsaKey key = RsaKey.of((RSAPublicKey) issuer);
      Optional<SignatureScheme> scheme =
          isPss
              ? pss(subject.getSigAlgParams())
              : Optional.ofNullable(PKCS1_OIDS.get(oid))
                  .filter(unused -> issuer.getAlgorithm().equals("RSA"));
      return scheme.map(
          found ->
              new TlsSignature(
                  new RsaSigningKey(key, found),
                  subject.getSignature(),
                  () -> signedPart(subject)));
    } catch (IllegalArgumentException | IllegalStateException e) {
      return Optional.empty();
    }
  }

  /** Returns a handshake's signature, unless its key or TLS scheme is not propagated. */
  public static Optional<TlsSignature> inHandshake(
      int code, PublicKey signer, byte[] message, byte[] bytes) {
    Hash ecdsaHash = ECDSA_CODES.get(code);
    if (ecdsaHash != null) {
      return ecdsa(signer, ecdsaHash, bytes, () -> message);
    }
    SignatureScheme scheme = TLS_CODES.get(code);
    return scheme == null
        ? Optional.empty()
        : keyOf(signer)
            .map(key -> new TlsSignature(new RsaSigningKey(key, scheme), bytes, () -> message));
  }

  /** Returns the key, unless it is not RSA or is outside the limits. */
  public static Optional<RsaKey> keyOf(PublicKey key) {
    try {
      return key instanceof RSAPublicKey
          ? Optional.of(RsaKey.of((RSAPublicKey) key))
          : Optional.empty();
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** Returns what to ask a gateway, unless no proof would be worth having. */
  public Optional<Claim> claim(Wanted wanted) {
    return key.claim(message, bytes, wanted);
  }

  private static Optional<TlsSignature> ecdsa(
      PublicKey signer, Hash hash, byte[] bytes, Supplier<byte[]> message) {
    try {
      return EcdsaKey.of(SubjectPublicKeyInfo.getInstance(signer.getEncoded()))
          .map(key -> new TlsSignature(EcdsaSigningKey.withDer(key, hash), bytes, message));
    } catch (IllegalArgumentException notAPoint) {
      return Optional.empty();
    }
  }

  /** It has no proof, but Java 11 could not verify it at all. */
  private static Optional<TlsSignature> eddsa(X509Certificate subject, PublicKey issuer) {
    return eddsaKey(subject.getSigAlgOID(), issuer)
        .map(key -> new TlsSignature(key, subject.getSignature(), () -> signedPart(subject)));
  }

  /** Returns the signer's key, if it is EdDSA and makes signatures of this identifier. */
  public static Optional<EddsaSigningKey> eddsaKey(String oid, PublicKey signer) {
    SubjectPublicKeyInfo info = SubjectPublicKeyInfo.getInstance(signer.getEncoded());
    try {
      return info.getAlgorithm().getAlgorithm().getId().equals(oid)
          ? EddsaSigningKey.of(info)
          : Optional.empty();
    } catch (IllegalArgumentException notAPoint) {
      return Optional.empty();
    }
  }

  private static byte[] signedPart(X509Certificate certificate) {
    try {
      return certificate.getTBSCertificate();
    } catch (CertificateEncodingException e) {
      throw new IllegalStateException("a certificate that was parsed has no encoding", e);
    }
  }

  private static Optional<SignatureScheme> pss(byte[] encodedParameters) {
    RSASSAPSSparams parameters = RSASSAPSSparams.getInstance(encodedParameters);
    if (parameters == null) {
      return Optional.empty();
    }
    String hash = parameters.getHashAlgorithm().getAlgorithm().getId();
    AlgorithmIdentifier mask = parameters.getMaskGenAlgorithm();
    AlgorithmIdentifier maskHash = AlgorithmIdentifier.getInstance(mask.getParameters());
    boolean isUsual =
        mask.getAlgorithm().equals(PKCSObjectIdentifiers.id_mgf1)
            && maskHash != null
            && maskHash.getAlgorithm().getId().equals(hash)
            && parameters.getTrailerField().equals(BigInteger.ONE)
            && parameters.getSaltLength().bitLength() < Short.SIZE;
    return Optional.ofNullable(isUsual ? HASH_OIDS.get(hash) : null)
        .map(found -> SignatureScheme.pss(found, parameters.getSaltLength().intValue()));
  }
}
