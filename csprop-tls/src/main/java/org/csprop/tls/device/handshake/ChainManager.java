package org.csprop.tls.device.handshake;

import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.X509TrustManager;
import org.csprop.ops.Printable;
import org.csprop.tls.device.link.ProofSupply;
import org.csprop.tls.device.link.Propagation;

/**
 * A factory's judgement of chains, for libraries that ask for a trust manager. In another TLS
 * client it checks the chain by proof, and leaves the name to that client. It never sees the
 * handshake's signature there, so it refuses if proofs are required.
 */
public final class ChainManager implements X509TrustManager {
  private final TlsSettings settings;

  public ChainManager(TlsSettings settings) {
    this.settings = settings;
  }

  @Override
  public void checkServerTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    if (chain.length == 0) {
      throw new IllegalArgumentException("the chain is empty");
    }
    if (settings.proofs.requiresProofs) {
      throw new CertificateException(
          "proofs are required, and a trust manager cannot have the handshake's signature proven;"
              + " use the factory itself, or its sslContext()");
    }
    Propagation work = new Propagation(settings.proofs, new ProofSupply(settings.gateways));
    settings.chainCheck(settings.policy, work).runForAnyName(List.of(chain), authType);
    work.logFallbacks(Printable.of(chain[0].getSubjectX500Principal().getName()));
  }

  @Override
  public void checkClientTrusted(X509Certificate[] chain, String authType)
      throws CertificateException {
    throw new CertificateException("this trust manager judges only servers");
  }

  @Override
  public X509Certificate[] getAcceptedIssuers() {
    return settings.trust.manager().getAcceptedIssuers();
  }
}
