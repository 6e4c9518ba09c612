package org.csprop.tls.device.policy;

import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.bouncycastle.tls.SignatureAndHashAlgorithm;
import org.bouncycastle.tls.SignatureScheme;
import org.jspecify.annotations.Nullable;

/**
 * The signature schemes in order of preference, with the names that JSSE gives them. None uses
 * SHA-1.
 */
public enum SigningScheme {
  RSA_PSS_RSAE_SHA256(SignatureScheme.rsa_pss_rsae_sha256, SigningScheme.PSS, "RSA", null),
  RSA_PSS_RSAE_SHA384(SignatureScheme.rsa_pss_rsae_sha384, SigningScheme.PSS, "RSA", null),
  RSA_PSS_RSAE_SHA512(SignatureScheme.rsa_pss_rsae_sha512, SigningScheme.PSS, "RSA", null),
  RSA_PSS_PSS_SHA256(
      SignatureScheme.rsa_pss_pss_sha256, SigningScheme.PSS, SigningScheme.PSS, null),
  RSA_PSS_PSS_SHA384(
      SignatureScheme.rsa_pss_pss_sha384, SigningScheme.PSS, SigningScheme.PSS, null),
  RSA_PSS_PSS_SHA512(
      SignatureScheme.rsa_pss_pss_sha512, SigningScheme.PSS, SigningScheme.PSS, null),
  RSA_PKCS1_SHA256(SignatureScheme.rsa_pkcs1_sha256, "SHA256withRSA", "RSA", null),
  RSA_PKCS1_SHA384(SignatureScheme.rsa_pkcs1_sha384, "SHA384withRSA", "RSA", null),
  RSA_PKCS1_SHA512(SignatureScheme.rsa_pkcs1_sha512, "SHA512withRSA", "RSA", null),
  ED25519(SignatureScheme.ed25519, "Ed25519", "EdDSA", null),
  ECDSA_SECP256R1_SHA256(
      SignatureScheme.ecdsa_secp256r1_sha256, "SHA256withECDSA", "EC", KeyExchangeGroup.SECP256R1),
  ECDSA_SECP384R1_SHA384(
      SignatureScheme.ecdsa_secp384r1_sha384, "SHA384withECDSA", "EC", KeyExchangeGroup.SECP384R1),
  ECDSA_SECP521R1_SHA512(
      SignatureScheme.ecdsa_secp521r1_sha512, "SHA512withECDSA", "EC", KeyExchangeGroup.SECP521R1),

  // These are never offered, but a certificate may be signed with one, and a policy may name it.
  ED448(SignatureScheme.ed448, "Ed448", "EdDSA", null),
  DSA_SHA256(0x0402, "SHA256withDSA", "DSA", null),
  ECDSA_SHA224(0x0303, "SHA224withECDSA", "EC", null),
  RSA_SHA224(0x0301, "SHA224withRSA", "RSA", null),
  DSA_SHA224(0x0302, "SHA224withDSA", "DSA", null);

  static final Set<String> ALGORITHMS =
      Arrays.stream(values())
          .map(scheme -> scheme.algorithm)
          .collect(Collectors.toUnmodifiableSet());

  private static final String PSS = "RSASSA-PSS";

  @SuppressWarnings("ImmutableEnumChecker") // It has two final fields, and no annotation.
  public final SignatureAndHashAlgorithm forEngine;

  /** The name of its {@link java.security.Signature}. */
  public final String algorithm;

  final String standardName = name().toLowerCase(Locale.ROOT);
  final String keyAlgorithm;
  final @Nullable KeyExchangeGroup group;

  SigningScheme(int code, String algorithm, String keyAlgorithm, @Nullable KeyExchangeGroup group) {
    forEngine = SignatureScheme.getSignatureAndHashAlgorithm(code);
    this.algorithm = algorithm;
    this.keyAlgorithm = keyAlgorithm;
    this.group = group;
  }

  public boolean isOffered() {
    return compareTo(ED448) < 0;
  }

  /** Returns the name of a certificate's signature. Java 11 knows EdDSA only by number. */
  static String algorithmOf(X509Certificate certificate) {
    switch (certificate.getSigAlgOID()) {
      case "1.3.101.112":
        return ED25519.algorithm;
      case "1.3.101.113":
        return ED448.algorithm;
      default:
        return certificate.getSigAlgName();
    }
  }

  /** Returns every name by which a policy can disable this scheme. */
  List<String> names() {
    return List.of(standardName, keyAlgorithm, algorithm);
  }

  /** Returns the parameters of a PSS scheme. The others have none. */
  public @Nullable PSSParameterSpec pss() {
    if (!algorithm.equals(PSS)) {
      return null;
    }
    int bits = Integer.parseInt(name().substring(name().indexOf("SHA") + "SHA".length()));
    String hash = "SHA-" + bits;
    return new PSSParameterSpec(hash, "MGF1", new MGF1ParameterSpec(hash), bits / Byte.SIZE, 1);
  }

  /** Returns those parameters as constraints take them. */
  @Nullable AlgorithmParameters parameters() throws GeneralSecurityException {
    PSSParameterSpec pss = pss();
    if (pss == null) {
      return null;
    }
    AlgorithmParameters parameters = AlgorithmParameters.getInstance(PSS);
    parameters.init(pss);
    return parameters;
  }
}
