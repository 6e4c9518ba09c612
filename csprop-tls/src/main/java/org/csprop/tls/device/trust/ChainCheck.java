package org.csprop.tls.device.trust;

import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.SignatureException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.bouncycastle.asn1.oiw.OIWObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.RSASSAPSSparams;
import org.csprop.ops.Printable;
import org.csprop.tls.device.link.Propagation;
import org.csprop.tls.device.policy.AlgorithmPolicy;
import org.csprop.tls.wire.TlsSignature;
import org.jspecify.annotations.Nullable;

/**
 * Validates an origin's chain with the JDK's PKIX trust manager, which is handed certificates that
 * check their own signatures by proof. No provider is installed, and no verdict on a proof reaches
 * the JDK's cache of certificates.
 */
public final class ChainCheck {
  private static final String WHAT = "a certificate";

  /** With RSA, ECDSA and DSA. The JDK takes these under a private root; collisions are cheap. */
  private static final Set<String> SHA1_OIDS =
      Set.of("1.2.840.113549.1.1.5", "1.3.14.3.2.29", "1.2.840.10045.4.1", "1.2.840.10040.4.3");

  private final Trust trust;
  private final AlgorithmPolicy policy;
  private final boolean sharesPaths;
  private final Propagation propagation;
  private final Map<X509Certificate, PublicKey> accepted = new HashMap<>();
  private @Nullable String forbidden;

  /** Paths are remembered, and taken from memory, only if {@code sharesPaths}. */
  public ChainCheck(
      Trust trust, AlgorithmPolicy policy, boolean sharesPaths, Propagation propagation) {
    this.trust = trust;
    this.policy = policy;
    this.sharesPaths = sharesPaths;
    this.propagation = propagation;
  }

  /**
   * Returns only if the first certificate is the host's, and a trusted root vouches for it.
   *
   * @param next a signature whose proof is fetched along with those of the chain
   */
  public void run(
      List<X509Certificate> sent, HostName host, String authType, Optional<TlsSignature> next)
      throws CertificateException {
    Instant now = trust.now();
    host.check(sent.get(0));
    check(sent, authType, next, now);
  }

  /** Like {@link #run}, for a caller that checks the name itself. */
  public void runForAnyName(List<X509Certificate> sent, String authType)
      throws CertificateException {
    check(sent, authType, Optional.empty(), trust.now());
  }

  private void check(
      List<X509Certificate> sent, String authType, Optional<TlsSignature> next, Instant now)
      throws CertificateException {
    List<X509Certificate> path = trust.roots.path(sent);
    if (sharesPaths && trust.remembersPath(path, authType, now)) {
      return;
    }
    List<TlsSignature> signatures = new ArrayList<>();
    for (int i = 1; i < path.size(); i++) {
      PublicKey issuer = path.get(i).getPublicKey();
      if (!trust.remembers(path.get(i - 1), issuer)) {
        TlsSignature.onCertificate(path.get(i - 1), issuer).ifPresent(signatures::add);
      }
    }
    next.ifPresent(signatures::add);
    propagation.fetch(signatures);

    try {
      validate(path, authType, now);
      trust.rememberPath(path, authType, now);
    } catch (CertificateException likeliest) {
      String reason = forbidden != null ? forbidden : describe(likeliest, path);
      // The guess may have missed a path, as where one name has two certificates or two keys.
      try {
        validate(sent, authType, now);
      } catch (CertificateException e) {
        throw new CertificateException(reason, likeliest);
      }
    }
    accepted.forEach(trust::remember);
  }

  private void validate(List<X509Certificate> chain, String authType, Instant now)
      throws CertificateException {
    X509Certificate[] wrapped = new X509Certificate[chain.size()];
    for (int i = 0; i < wrapped.length; i++) {
      wrapped[i] =
          new InterceptedCertificate(
              chain.get(i),
              (certificate, issuer) -> {
                checkPolicy(certificate, issuer, now);
                verify(certificate, issuer);
                checkRevocation(certificate, issuer, now);
              });
    }
    trust.manager().checkServerTrusted(wrapped, authType);
  }

  /** A link that fails here is one that the JDK looks for a way around. */
  private void checkPolicy(X509Certificate certificate, PublicKey issuer, Instant now)
      throws GeneralSecurityException {
    Optional<String> rule =
        policy.against(certificate, trust.isRootKey(issuer) ? null : issuer, now);
    if (rule.isPresent()) {
      throw forbid(
          certificate,
          "has a key, a signature or an issuer's key that is disabled by " + rule.get());
    }
  }

  private void checkRevocation(X509Certificate certificate, PublicKey issuer, Instant now)
      throws SignatureException {
    Optional<String> objection =
        trust.revocations == null
            ? Optional.empty()
            : trust.revocations.against(certificate, issuer, now);
    if (objection.isPresent()) {
      throw forbid(certificate, objection.get());
    }
  }

  private SignatureException forbid(X509Certificate certificate, String why) {
    String name = Printable.of(certificate.getSubjectX500Principal().getName());
    forbidden = "the certificate " + name + " " + why;
    return new SignatureException(forbidden);
  }

  private void verify(X509Certificate certificate, PublicKey issuer)
      throws GeneralSecurityException {
    if (issuer.equals(accepted.get(certificate)) || trust.remembers(certificate, issuer)) {
      return;
    }
    if (usesSha1(certificate)) {
      throw forbid(
          certificate, "is signed with SHA-1, which can be forged; issue it again with SHA-256");
    }
    Optional<TlsSignature> signature = TlsSignature.onCertificate(certificate, issuer);
    if (signature.isPresent()) {
      propagation.verify(signature.get(), WHAT);
    } else {
      propagation.verify(
          issuer,
          () -> {
            certificate.verify(issuer);
            return true;
          },
          WHAT);
    }
    accepted.put(certificate, issuer);
  }

  private static boolean usesSha1(X509Certificate certificate) throws SignatureException {
    if (!certificate.getSigAlgOID().equals(PKCSObjectIdentifiers.id_RSASSA_PSS.getId())) {
      return SHA1_OIDS.contains(certificate.getSigAlgOID());
    }
    try {
      RSASSAPSSparams parameters = RSASSAPSSparams.getInstance(certificate.getSigAlgParams());
      return parameters == null
          || parameters.getHashAlgorithm().getAlgorithm().equals(OIWObjectIdentifiers.idSHA1);
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new SignatureException("its PSS parameters are malformed", e);
    }
  }

  /** The JDK's messages nest class names, and leave out which certificate is at fault. */
  private static String describe(CertificateException failure, List<X509Certificate> path) {
    Throwable cause = failure.getCause();
    if (cause instanceof CertPathBuilderException) {
      return "no valid path leads to a trusted root; the chain ends at the issuer "
          + Printable.of(path.get(path.size() - 1).getIssuerX500Principal().getName());
    }
    if (!(cause instanceof CertPathValidatorException)) {
      return "the certificate is not valid: " + Printable.of(failure);
    }
    int index = Math.max(0, ((CertPathValidatorException) cause).getIndex());
    Throwable detail = cause.getCause();
    return String.format(
        "the certificate %s is not valid: %s%s",
        Printable.of(
            path.get(Math.min(index, path.size() - 1)).getSubjectX500Principal().getName()),
        Printable.of(cause),
        detail == null ? "" : " (" + Printable.of(detail) + ")");
  }
}
