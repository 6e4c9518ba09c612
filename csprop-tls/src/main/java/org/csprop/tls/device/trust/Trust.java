package org.csprop.tls.device.trust;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.net.ssl.CertPathTrustManagerParameters;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.csprop.ops.Lru;
import org.csprop.tls.pki.Revocations;
import org.csprop.tls.pki.Roots;
import org.jspecify.annotations.Nullable;

/** What a device trusts: its roots, its clock, and what it has checked before. */
public final class Trust {
  /** A parsed certificate takes many times its length on the heap. Nearly all are shorter. */
  static final int MAX_PARSE_KEPT = 4096;

  private static final int TAG_BYTES = 16;

  public final Roots roots;
  final @Nullable Revocations revocations;
  private final List<PublicKey> rootKeys;
  private final X509TrustManager manager;
  private final Instant floor;
  private final @Nullable Instant time;

  // Only successes are kept, so a lie is never remembered.
  private final Lru<X509Certificate, PublicKey> signers;
  private final Lru<List<X509Certificate>, String> paths;
  private final Lru<ByteBuffer, ParsedCertificate> parses;

  /** Null stands for the JVM's roots, for no CRLs, and for the system's clock. */
  public Trust(
      @Nullable List<X509Certificate> anchors,
      @Nullable Revocations revocations,
      @Nullable Instant time,
      Instant floor,
      int capacity)
      throws GeneralSecurityException {
    List<X509Certificate> trusted = anchors != null ? anchors : Roots.ofJvm();
    if (trusted.isEmpty()) {
      throw new CertificateException("there are no trusted roots; name a file of them");
    }
    roots = new Roots(trusted);
    rootKeys = trusted.stream().map(X509Certificate::getPublicKey).collect(Collectors.toList());
    manager = newManager(trusted, time);
    this.revocations = revocations;
    this.floor = floor;
    this.time = time;
    signers = new Lru<>(capacity);
    paths = new Lru<>(revocations != null || checksRevocation() ? 0 : capacity);
    parses = new Lru<>(capacity);
  }

  /** Returns the JDK's validator of paths, which on its own knows nothing of proofs or CRLs. */
  public X509TrustManager manager() {
    return manager;
  }

  boolean isRootKey(PublicKey key) {
    return rootKeys.contains(key);
  }

  /** Returns the time to judge by. */
  public Instant now() throws CertificateException {
    if (time != null) {
      return time;
    }
    Instant now = Instant.now();
    if (now.isBefore(floor)) {
      throw new CertificateException(
          String.format(
              "the clock reads %s, which is before %s and so is wrong; set it",
              now.truncatedTo(ChronoUnit.SECONDS), floor));
    }
    return now;
  }

  public boolean remembers(X509Certificate certificate, PublicKey signer) {
    return signer.equals(signers.get(certificate));
  }

  void remember(X509Certificate certificate, PublicKey signer) {
    signers.put(certificate, signer);
  }

  /** Tells whether this path was validated for this use today, and is still within its dates. */
  public boolean remembersPath(List<X509Certificate> path, String authType, Instant now) {
    for (X509Certificate certificate : path) {
      if (now.isBefore(certificate.getNotBefore().toInstant())
          || now.isAfter(certificate.getNotAfter().toInstant())) {
        return false;
      }
    }
    return useOn(authType, now).equals(paths.get(path));
  }

  public void rememberPath(List<X509Certificate> path, String authType, Instant now) {
    paths.put(path, useOn(authType, now));
  }

  /** A verdict ends with its day, since a policy's denyAfter takes effect at midnight UTC. */
  private static String useOn(String authType, Instant now) {
    return authType + ' ' + ChronoUnit.DAYS.between(Instant.EPOCH, now);
  }

  /** Parses a certificate, unless these very bytes are remembered. That says nothing of trust. */
  public ParsedCertificate parse(byte[] encoding) throws IOException {
    ParsedCertificate known = parses.get(tag(encoding));
    return known != null && Arrays.equals(known.encoding, encoding)
        ? known
        : new ParsedCertificate(encoding);
  }

  /** Passes over the certificates that an origin may send beside its path. */
  public void rememberParse(ParsedCertificate certificate) {
    if (certificate.encoding.length <= MAX_PARSE_KEPT && signers.get(certificate.forPkix) != null) {
      parses.put(tag(certificate.encoding), certificate);
    }
  }

  /** Returns the end of the signature, which is quick to hash. Anyone can copy it. */
  private static ByteBuffer tag(byte[] encoding) {
    int length = Math.min(encoding.length, TAG_BYTES);
    return ByteBuffer.wrap(encoding, encoding.length - length, length);
  }

  /** As in JSSE, revocation is off unless this property is set. */
  private static boolean checksRevocation() {
    return Boolean.getBoolean("com.sun.net.ssl.checkRevocation");
  }

  private static X509TrustManager newManager(List<X509Certificate> trusted, @Nullable Instant time)
      throws GeneralSecurityException {
    Set<TrustAnchor> anchors =
        trusted.stream().map(root -> new TrustAnchor(root, null)).collect(Collectors.toSet());
    PKIXBuilderParameters parameters = new PKIXBuilderParameters(anchors, null);
    parameters.setRevocationEnabled(checksRevocation());
    parameters.setDate(time == null ? null : Date.from(time));
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX", "SunJSSE");
    factory.init(new CertPathTrustManagerParameters(parameters));
    return (X509TrustManager) factory.getTrustManagers()[0];
  }
}
