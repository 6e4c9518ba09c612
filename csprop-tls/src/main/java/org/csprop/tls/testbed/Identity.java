package org.csprop.tls.testbed;

import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;

/**
 * A private key and the chain that a TLS peer sends for it, its own certificate first. Immutable.
 */
public final class Identity {
  private final PrivateKey key;
  private final List<X509Certificate> chain;

  /** Pairs a key with a chain of at least one certificate. */
  public Identity(PrivateKey key, List<X509Certificate> chain) {
    this.key = key;
    this.chain = List.copyOf(chain);
  }

  /** Returns the private key. */
  public PrivateKey key() {
    return key;
  }

  /** Returns the key's own certificate. */
  public X509Certificate certificate() {
    return chain.get(0);
  }

  /** Returns the chain. */
  public List<X509Certificate> chain() {
    return chain;
  }
}
