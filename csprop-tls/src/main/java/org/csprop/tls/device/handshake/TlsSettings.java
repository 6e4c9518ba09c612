package org.csprop.tls.device.handshake;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.List;
import org.csprop.proof.ProofPolicy;
import org.csprop.tls.device.link.GatewaySet;
import org.csprop.tls.device.link.Propagation;
import org.csprop.tls.device.policy.AlgorithmPolicy;
import org.csprop.tls.device.policy.Suite;
import org.csprop.tls.device.trust.ChainCheck;
import org.csprop.tls.device.trust.HostName;
import org.csprop.tls.device.trust.Trust;
import org.jspecify.annotations.Nullable;

/** What all of one factory's handshakes share. */
public final class TlsSettings {
  /** Hears of each successful handshake. */
  public interface Listener {
    void succeeded(String protocol, String cipherSuite, Propagation work);
  }

  public final GatewaySet gateways;
  public final boolean relay;
  public final ProofPolicy proofs;
  public final Trust trust;
  public final List<Suite> suites;
  public final AlgorithmPolicy policy;
  public final @Nullable NameSource names;
  final @Nullable ClientIdentity identity;
  final SecureRandom random;
  private final Listener listener;

  public TlsSettings(
      GatewaySet gateways,
      boolean relay,
      ProofPolicy proofs,
      Trust trust,
      List<Suite> suites,
      @Nullable NameSource names,
      @Nullable ClientIdentity identity,
      SecureRandom random,
      Listener listener)
      throws GeneralSecurityException {
    policy = AlgorithmPolicy.ofJvm();
    this.gateways = gateways;
    this.relay = relay;
    this.proofs = proofs;
    this.trust = trust;
    this.suites = suites;
    this.names = names;
    this.identity = identity;
    this.random = random;
    this.listener = listener;
  }

  /** Returns the check of one chain, under this policy or a narrower one. */
  public ChainCheck chainCheck(AlgorithmPolicy inForce, Propagation propagation) {
    // A path is remembered as good under the JVM's policy, which says nothing of a narrower one.
    return new ChainCheck(trust, inForce, inForce.equals(policy), propagation);
  }

  /** Follows a successful handshake: it logs the fallbacks, and tells the listener. */
  public void report(HostName host, String protocol, String cipherSuite, Propagation work) {
    work.logFallbacks(host.toString());
    listener.succeeded(protocol, cipherSuite, work);
  }
}
