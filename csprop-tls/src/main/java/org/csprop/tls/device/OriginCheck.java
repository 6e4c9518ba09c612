package org.csprop.tls.device;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.SignatureException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.csprop.tls.device.handshake.Origin;
import org.csprop.tls.device.handshake.TlsSettings;
import org.csprop.tls.device.link.ProofSupply;
import org.csprop.tls.device.link.Propagation;
import org.csprop.tls.device.trust.HostName;
import org.csprop.tls.wire.TlsSignature;

/**
 * Authenticates one origin for a protocol other than TLS, just as a factory's handshakes do: by its
 * roots, clock and policy, and with one request to its gateways. For one thread and one origin.
 */
public final class OriginCheck {
  /** TLS's rsa_pss_rsae_sha256. */
  private static final int PSS_SHA256 = 0x0804;

  private final TlsSettings settings;
  private final HostName host;
  private final Propagation propagation;
  private final List<InetAddress> addresses;
  private boolean verified;

  /**
   * Starts the check of a host name or address, and throws if the factory's resolver refuses it.
   */
  public OriginCheck(PropagatingSocketFactory factory, String host) throws UnknownHostException {
    settings = factory.settings;
    this.host = HostName.of(host);
    addresses =
        settings.names == null || this.host.isAddress()
            ? List.of()
            : settings.names.addresses(this.host);
    propagation = new Propagation(settings.proofs, new ProofSupply(settings.gateways));
  }

  /** Returns the host in ASCII and lower case. */
  public String host() {
    return host.toString();
  }

  /** Returns the first address from the factory's resolver, if that was asked. */
  public Optional<InetAddress> address() {
    return addresses.stream().findFirst();
  }

  /** Returns the time to judge by, and throws if the clock is plainly wrong. */
  public Instant now() throws CertificateException {
    return settings.trust.now();
  }

  /**
   * Returns only if a trusted root vouches for the first certificate as a server's of this name,
   * and its key signed the message by RSA-PSS, with SHA-256 and a 32-byte salt.
   */
  public void verify(List<X509Certificate> chain, byte[] message, byte[] signature)
      throws CertificateException, SignatureException {
    Optional<TlsSignature> rsa =
        TlsSignature.inHandshake(PSS_SHA256, chain.get(0).getPublicKey(), message, signature);
    if (rsa.isEmpty()) {
      throw new CertificateException("the certificate's key is not RSA of 1024 to 8192 bits");
    }
    try {
      settings.chainCheck(settings.policy, propagation).run(chain, host, "ECDHE_RSA", rsa);
      propagation.verify(rsa.get(), Origin.WHAT);
    } catch (CertificateException e) {
      if (propagation.unproven().isPresent()) {
        throw new SignatureException(propagation.unproven().get(), e);
      }
      throw e;
    } catch (SignatureException e) {
      throw new SignatureException(
          propagation.unproven().orElse(Origin.WHAT + " is not the origin's"), e);
    }
    verified = true;
  }

  /** Tells the factory's listener that the handshake has succeeded, and logs its fallbacks. */
  public void report(String protocol, String cipherSuite) {
    if (!verified) {
      throw new IllegalStateException("the origin has not been verified");
    }
    settings.report(host, protocol, cipherSuite, propagation);
  }
}
