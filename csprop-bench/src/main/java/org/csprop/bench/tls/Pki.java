package org.csprop.bench.tls;

import static org.csprop.bench.rig.Exponents.CURVES;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.csprop.bench.rig.Exponents;
import org.csprop.bench.rig.StoredKeys;
import org.csprop.tls.testbed.Identity;
import org.csprop.tls.testbed.Issuer;

/** A leaf with its chain. Every host makes one that the others trust. */
final class Pki {
  static final String NAME = "www.example.com";
  static final int BITS = 2048;

  private static final Map<Long, Pki> MADE = new HashMap<>();

  final X509Certificate root;
  final Identity leaf;

  /** Takes the keys from the root down. */
  private Pki(Supplier<KeyPair> keys, List<String> intermediates)
      throws IOException, GeneralSecurityException {
    Instant now = Instant.now();
    Issuer issuer =
        new Issuer(
            now.minus(Duration.ofDays(1)), now.plus(Duration.ofDays(365)), new SecureRandom());
    Identity top = issuer.authority("Example Root CA", keys.get(), null);
    Identity lower = top;
    for (String name : intermediates) {
      lower = issuer.authority(name, keys.get(), lower);
    }
    leaf = issuer.server(List.of(NAME), keys.get(), lower);
    root = top.certificate();
  }

  /**
   * Returns the one with two intermediates and RSA keys of this exponent, or P-256 keys. The
   * internet's has an RSA-4096 root, a P-384 intermediate and a P-256 leaf.
   */
  static synchronized Pki of(long exponent) throws IOException, GeneralSecurityException {
    Pki made = MADE.get(exponent);
    if (made == null) {
      made =
          exponent == Exponents.INTERNET
              ? new Pki(
                  List.of(
                              StoredKeys.rsa(4096, Exponents.USUAL).get(),
                              StoredKeys.ec(384).get(),
                              StoredKeys.ec(256).get())
                          .iterator()
                      ::next,
                  List.of("Example Issuing CA"))
              : new Pki(
                  exponent == CURVES ? StoredKeys.ec(256) : StoredKeys.rsa(BITS, exponent),
                  List.of("Example Policy CA", "Example Issuing CA"));
      MADE.put(exponent, made);
    }
    return made;
  }

  /** The JDK keeps parsed certificates with their verdicts, and drops them on a null stream. */
  static void forgetCertificates() throws CertificateException {
    CertificateFactory factory = CertificateFactory.getInstance("X.509");
    try {
      factory.generateCertificate(null);
    } catch (CertificateException expected) {
      return;
    }
    throw new IllegalStateException("this JDK's cache of certificates cannot be emptied");
  }
}
