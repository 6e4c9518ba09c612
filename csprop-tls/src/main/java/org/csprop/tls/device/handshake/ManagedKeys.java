package org.csprop.tls.device.handshake;

import java.io.IOException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.net.ssl.X509KeyManager;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.tls.CertificateRequest;
import org.jspecify.annotations.Nullable;

/** Asks an application's key manager at each handshake, so its keys may change at any time. */
public final class ManagedKeys implements ClientIdentity {
  /** Java 11 has no EdDSA, and the providers that add it name its keys by their curve. */
  private static final List<String> KEY_TYPES = List.of("EC", "RSA", "EdDSA", "Ed25519");

  private final X509KeyManager keys;

  public ManagedKeys(X509KeyManager keys) {
    this.keys = keys;
  }

  @Override
  public List<ClientCertificate> candidates(CertificateRequest request, Caller caller)
      throws IOException {
    Principal[] issuers = issuers(request);
    Set<String> aliases = new LinkedHashSet<>();
    for (String type : KEY_TYPES) {
      String alias = caller.chooseAlias(keys, new String[] {type}, issuers);
      if (alias != null) {
        aliases.add(alias);
      }
    }
    List<ClientCertificate> candidates = new ArrayList<>();
    for (String alias : aliases) {
      X509Certificate[] chain = keys.getCertificateChain(alias);
      PrivateKey key = keys.getPrivateKey(alias);
      if (chain != null && chain.length > 0 && key != null) {
        candidates.add(new ClientCertificate(List.of(chain), key));
      }
    }
    return candidates;
  }

  /** Null means any issuer. */
  private static Principal @Nullable [] issuers(CertificateRequest request) throws IOException {
    List<?> names = request.getCertificateAuthorities();
    if (names == null || names.isEmpty()) {
      return null;
    }
    Principal[] issuers = new Principal[names.size()];
    for (int i = 0; i < issuers.length; i++) {
      issuers[i] = new X500Principal(((X500Name) names.get(i)).getEncoded());
    }
    return issuers;
  }
}
