package org.csprop.tls.device.handshake;

import java.io.IOException;
import java.security.PublicKey;
import java.security.SignatureException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.Certificate;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.crypto.TlsCertificate;
import org.bouncycastle.tls.crypto.TlsEncryptor;
import org.csprop.rsa.RsaKey;
import org.csprop.tls.device.link.Propagation;
import org.csprop.tls.device.policy.AlgorithmPolicy;
import org.csprop.tls.device.policy.Suite;
import org.csprop.tls.device.trust.HostName;
import org.csprop.tls.device.trust.ParsedCertificate;
import org.csprop.tls.wire.TlsSignature;

/**
 * Decides whether the other end of one handshake is the origin. Its chain is judged while it is
 * busy signing, or if the signature is here already, along with that in one round trip. A session
 * and the device's credentials need {@link #authenticatedChain}, so no path skips either check.
 */
public final class Origin {
  public static final String WHAT = "the handshake's signature";

  final AlgorithmPolicy policy;
  final HostName host;
  final Propagation propagation;
  private final TlsSettings settings;
  private final List<ParsedCertificate> sent = new ArrayList<>();
  private final List<X509Certificate> chain = new ArrayList<>();
  private String authType = "";
  private boolean isChainGood;
  private boolean authenticated;

  public Origin(
      TlsSettings settings, AlgorithmPolicy policy, HostName host, Propagation propagation) {
    this.settings = settings;
    this.policy = policy;
    this.host = host;
    this.propagation = propagation;
  }

  /** Takes the Certificate message. With RSA key exchange no signature follows, so it is judged. */
  public void present(Certificate message, Suite suite) throws IOException {
    take(message, suite);
    if (suite.keyExchange == Suite.KeyExchange.RSA) {
      checkChain(Optional.empty());
      authenticated = true;
    }
  }

  /** Judges the chain before its signature has come. That alone authenticates nobody. */
  void checkAhead(Certificate message, Suite suite) throws TlsFatalAlert {
    take(message, suite);
    checkChain(Optional.empty());
  }

  /** A handshake has one Certificate message, which may come here twice. */
  private void take(Certificate message, Suite suite) {
    if (sent.isEmpty()) {
      for (TlsCertificate certificate : message.getCertificateList()) {
        ParsedCertificate parsed = ((OriginCertificate) certificate).parsed;
        sent.add(parsed);
        chain.add(parsed.forPkix);
      }
      authType = suite.authType();
    }
  }

  /** Returns only if the chain is good and its key signed the message. */
  void verify(int scheme, byte[] message, byte[] signature, Propagation.StockCheck stock)
      throws IOException {
    PublicKey key = chain.get(0).getPublicKey();
    Optional<TlsSignature> known = TlsSignature.inHandshake(scheme, key, message, signature);
    checkChain(known);
    try {
      if (known.isPresent()) {
        propagation.verify(known.get(), WHAT);
      } else {
        propagation.verify(key, stock, WHAT);
      }
    } catch (SignatureException e) {
      throw new TlsFatalAlert(AlertDescription.decrypt_error, WHAT + " is not the origin's", e);
    }
    authenticated = true;
  }

  /** Encrypts the premaster to the authenticated key. */
  public byte[] encrypt(byte[] secret, TlsEncryptor stock) throws IOException {
    Optional<RsaKey> key = TlsSignature.keyOf(authenticatedChain().get(0).getPublicKey());
    // A gateway could return the ciphertext of a premaster that it knows, get the device's
    // CertificateVerify over that, and carry on as the device.
    if (settings.identity != null || key.isEmpty()) {
      propagation.countLocalEncryption();
      return stock.encrypt(secret, 0, secret.length);
    }
    return propagation.encrypt(key.get(), secret, settings.random);
  }

  /** Returns the chain as it was sent, and throws unless it has been judged good. */
  public List<X509Certificate> authenticatedChain() throws TlsFatalAlert {
    if (!authenticated) {
      throw new TlsFatalAlert(AlertDescription.handshake_failure, "the origin is unauthenticated");
    }
    return chain;
  }

  private void checkChain(Optional<TlsSignature> next) throws TlsFatalAlert {
    if (isChainGood) {
      return;
    }
    try {
      settings.chainCheck(policy, propagation).run(chain, host, authType, next);
    } catch (CertificateException e) {
      throw new TlsFatalAlert(AlertDescription.bad_certificate, e);
    }
    sent.forEach(settings.trust::rememberParse);
    isChainGood = true;
  }
}
