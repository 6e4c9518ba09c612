package org.csprop.tls.device;

import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.cert.CertificateException;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.net.ssl.CertPathTrustManagerParameters;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.csprop.tls.wire.Roots;
import org.jspecify.annotations.Nullable;

/** What a device trusts: its roots, its clock, and the signatures that it has checked before. */
final class Trust {
  final Roots roots;
  private final X509TrustManager manager;
  private final Instant floor;
  private final int capacity;

  /** Only successes, so a lie is never remembered. A path is still validated every time. */
  private final Map<X509Certificate, PublicKey> signers = new LinkedHashMap<>(16, 0.75f, true);

  /** Null stands for the JVM's roots, and for the system's clock. */
  Trust(
      @Nullable List<X509Certificate> anchors, @Nullable Instant time, Instant floor, int capacity)
      throws GeneralSecurityException {
    List<X509Certificate> trusted = anchors != null ? anchors : Roots.ofJvm();
    if (trusted.isEmpty()) {
      throw new CertificateException("there are no trusted roots; name a file of them");
    }
    roots = new Roots(trusted);
    manager = newManager(trusted, time);
    this.floor = time == null ? floor : Instant.MIN;
    this.capacity = capacity;
  }

  X509TrustManager manager() {
    return manager;
  }

  void checkClock() throws CertificateException {
    Instant now = Instant.now();
    if (now.isBefore(floor)) {
      throw new CertificateException(
          String.format(
              "the clock reads %s, which is before %s and so is wrong; set it",
              now.truncatedTo(ChronoUnit.SECONDS), floor));
    }
  }

  synchronized boolean remembers(X509Certificate certificate, PublicKey signer) {
    return !signers.isEmpty() && signer.equals(signers.get(certificate));
  }

  synchronized void remember(X509Certificate certificate, PublicKey signer) {
    if (capacity > 0) {
      signers.put(certificate, signer);
    }
    if (signers.size() > capacity) {
      signers.remove(signers.keySet().iterator().next());
    }
  }

  private static X509TrustManager newManager(List<X509Certificate> trusted, @Nullable Instant time)
      throws GeneralSecurityException {
    Set<TrustAnchor> anchors =
        trusted.stream().map(root -> new TrustAnchor(root, null)).collect(Collectors.toSet());
    PKIXBuilderParameters parameters = new PKIXBuilderParameters(anchors, null);
    // As in JSSE, revocation is off unless this property is set.
    parameters.setRevocationEnabled(Boolean.getBoolean("com.sun.net.ssl.checkRevocation"));
    parameters.setDate(time == null ? null : Date.from(time));
    TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX", "SunJSSE");
    factory.init(new CertPathTrustManagerParameters(parameters));
    return (X509TrustManager) factory.getTrustManagers()[0];
  }
}
