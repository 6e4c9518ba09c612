package org.csprop.tls.pki;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.security.cert.X509CRL;
import java.security.cert.X509CRLEntry;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.Extension;
import org.csprop.ops.Printable;
import org.csprop.proof.EddsaSigningKey;
import org.csprop.tls.wire.TlsSignature;
import org.jspecify.annotations.Nullable;

/**
 * The CRLs that a device was given. A certificate passes only if its issuer signed a current one,
 * and listed it in none. The JDK's checker is not used, since of two lists by one issuer it reads
 * whichever comes first. Safe for many threads.
 */
public final class Revocations {
  private final @Nullable Path file;
  private @Nullable List<Object> version;
  private List<Entry> lists = List.of();

  private Revocations(@Nullable Path file) {
    this.file = file;
  }

  public static Revocations of(Collection<X509CRL> crls) {
    if (crls.isEmpty()) {
      throw new IllegalArgumentException("the list of CRLs is empty");
    }
    Revocations revocations = new Revocations(null);
    revocations.take(crls);
    return revocations;
  }

  /** Reads a file now, and again whenever it has changed. */
  public static Revocations in(Path file) throws IOException {
    // A pipe can be read only once.
    if (!Files.isRegularFile(file)) {
      return of(Credentials.crls(file));
    }
    Revocations revocations = new Revocations(file);
    revocations.current();
    return revocations;
  }

  /** Returns why a certificate that this key signed must be refused, if it must. */
  public Optional<String> against(X509Certificate certificate, PublicKey issuer, Instant now) {
    List<Entry> known;
    try {
      known = current();
    } catch (IOException e) {
      return Optional.of("cannot be checked, since the CRLs cannot be read: " + Printable.of(e));
    }
    X500Principal name = certificate.getIssuerX500Principal();
    String lack = "none was given";
    boolean isCovered = false;
    for (Entry list : known) {
      if (list.crl.getIssuerX500Principal().equals(name) && list.isSignedBy(issuer)) {
        X509CRLEntry listed = list.crl.getRevokedCertificate(certificate.getSerialNumber());
        if (listed != null) {
          return Optional.of("was revoked at " + listed.getRevocationDate().toInstant());
        }
        Optional<String> flaw = list.flaw(now);
        isCovered |= flaw.isEmpty();
        lack = flaw.orElse(lack);
      }
    }
    return isCovered
        ? Optional.empty()
        : Optional.of(
            "needs a current CRL signed by " + Printable.of(name.getName()) + ", and " + lack);
  }

  private synchronized List<Entry> current() throws IOException {
    if (file != null) {
      BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
      List<Object> seen = Arrays.asList(now.lastModifiedTime(), now.size(), now.fileKey());
      if (!seen.equals(version)) {
        take(Credentials.crls(file));
        version = seen;
      }
    }
    return lists;
  }

  private synchronized void take(Collection<X509CRL> crls) {
    lists = crls.stream().map(Entry::new).collect(Collectors.toUnmodifiableList());
  }

  private static final class Entry {
    final X509CRL crl;
    private volatile @Nullable PublicKey signer;

    Entry(X509CRL crl) {
      this.crl = crl;
    }

    /** A list is verified in full, but only once. */
    boolean isSignedBy(PublicKey key) {
      if (key.equals(signer)) {
        return true;
      }
      try {
        Optional<EddsaSigningKey> edwards = TlsSignature.eddsaKey(crl.getSigAlgOID(), key);
        if (edwards.isPresent()) {
          edwards.get().verifyInFull(crl.getTBSCertList(), crl.getSignature());
        } else {
          crl.verify(key);
        }
      } catch (GeneralSecurityException e) {
        return false;
      }
      signer = key;
      return true;
    }

    /** Returns why its silence about a certificate shows nothing. */
    Optional<String> flaw(Instant now) {
      Set<String> critical = crl.getCriticalExtensionOIDs();
      if ((critical != null && !critical.isEmpty())
          || crl.getExtensionValue(Extension.deltaCRLIndicator.getId()) != null
          || crl.getExtensionValue(Extension.issuingDistributionPoint.getId()) != null) {
        return Optional.of("the one given is a delta or covers only a part; give a whole one");
      }
      if (now.isBefore(crl.getThisUpdate().toInstant())) {
        return Optional.of("the one given starts at " + crl.getThisUpdate().toInstant());
      }
      return Optional.ofNullable(crl.getNextUpdate())
          .map(Date::toInstant)
          .filter(now::isAfter)
          .map(end -> "the one given expired at " + end);
    }
  }
}
