package org.csprop.tls.device;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.SignatureException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.csprop.ops.Addresses;
import org.csprop.ops.Printable;
import org.csprop.rsa.Check;
import org.csprop.rsa.Premaster;
import org.csprop.rsa.Proof;
import org.csprop.rsa.ProofException;
import org.csprop.rsa.RsaKey;
import org.csprop.rsa.Verifier;
import org.csprop.tls.device.HandshakeReport.Encryption;
import org.csprop.tls.wire.Claim;
import org.csprop.tls.wire.Completion;
import org.csprop.tls.wire.Frame;
import org.csprop.tls.wire.RsaSignature;
import org.jspecify.annotations.Nullable;

/**
 * The RSA work of one handshake: it fetches proofs, checks them, falls back and keeps the count.
 * Nothing that the gateway says outlives the handshake.
 */
final class Propagation {
  /** Proofs by their claim's label, pushed or fetched. Empty where the gateway had none. */
  final Map<ByteBuffer, byte[]> proofs = new HashMap<>();

  private final PropagatingSocketFactory settings;
  private final List<Check> checks = new ArrayList<>();
  private final List<String> fallbacks = new ArrayList<>();
  private Encryption encryption = Encryption.NONE;
  private Duration patience;
  private int roundTrips;

  /** Why the gateway is not asked again in this handshake. */
  private @Nullable String outage;

  /** Why a signature was refused for want of a proof. */
  private @Nullable String unproven;

  Propagation(PropagatingSocketFactory settings) {
    this.settings = settings;
    patience = settings.gateway.timeout;
  }

  /** Fetches the proofs that are not here yet, in one round trip. */
  void fetch(List<RsaSignature> signatures) {
    List<Claim> wanted = new ArrayList<>();
    for (RsaSignature signature : signatures) {
      claim(signature).filter(claim -> !proofs.containsKey(claim.label())).ifPresent(wanted::add);
    }
    if (!wanted.isEmpty()) {
      List<byte[]> replies = ask(Claim.toFrame(wanted), wanted.size());
      for (int i = 0; i < replies.size(); i++) {
        proofs.put(wanted.get(i).label(), replies.get(i));
      }
    }
  }

  /** Returns only if the key signed the message. {@code what} names the signature in warnings. */
  void verify(RsaSignature signature, byte[] message, String what) throws SignatureException {
    Verifier verifier = settings.checker.verifier(signature.key(), signature.scheme());
    Check check = settings.checker.check();
    if (check != Check.FULL) {
      Optional<String> problem = problemWithProof(verifier, signature, message);
      if (problem.isEmpty()) {
        checks.add(check);
        return;
      }
      fallBack(what, problem.get());
    }
    verifier.verifyInFull(message, signature.bytes());
    countFull();
  }

  /** Comes before verifying in full an RSA signature that no proof covers, and may forbid it. */
  void fallBack(String what, String problem) throws SignatureException {
    if (settings.requireProofs) {
      unproven = "proofs are required, and " + what + " is unproven: " + problem;
      throw new SignatureException(unproven);
    }
    if (settings.checker.check() != Check.FULL) {
      fallbacks.add(what + " was verified in full: " + problem);
    }
  }

  /** Counts a signature that was accepted with no help. */
  void countFull() {
    checks.add(Check.FULL);
  }

  /** Counts a premaster that the caller encrypts itself. */
  void countLocalEncryption() {
    encryption = Encryption.LOCAL;
  }

  /** Returns the premaster's ordinary ciphertext. The gateway sees only its power of e_low. */
  byte[] encrypt(RsaKey key, byte[] secret) {
    Premaster premaster = settings.checker.encryptPremaster(key, secret, settings.random);
    Optional<byte[]> request = premaster.request();
    if (request.isPresent()) {
      List<byte[]> replies = ask(Completion.toFrame(key, request.get()), 1);
      String problem = outage;
      if (!replies.isEmpty()) {
        try {
          byte[] ciphertext = premaster.accept(Proof.wrap(replies.get(0)));
          encryption = Encryption.PROPAGATED;
          return ciphertext;
        } catch (ProofException e) {
          settings.gateway.reset();
          problem = e.getMessage();
        }
      }
      fallbacks.add("the premaster was encrypted locally: " + problem);
    }
    countLocalEncryption();
    return premaster.finishAlone();
  }

  Optional<String> unproven() {
    return Optional.ofNullable(unproven);
  }

  HandshakeReport report(Suite suite) {
    return new HandshakeReport(suite, checks, encryption, roundTrips, fallbacks);
  }

  private Optional<Claim> claim(RsaSignature signature) {
    return settings.checker.request().flatMap(signature::claim);
  }

  private Optional<String> problemWithProof(
      Verifier verifier, RsaSignature signature, byte[] message) {
    Optional<Claim> claim = claim(signature);
    if (claim.isEmpty()) {
      return Optional.of(
          "the " + settings.checker.check() + " check cannot help with " + signature.key());
    }
    ByteBuffer label = claim.get().label();
    if (!proofs.containsKey(label)) {
      fetch(List.of(signature));
    }
    byte[] proof = proofs.get(label);
    if (proof == null || proof.length == 0) {
      return Optional.of(outage != null ? outage : "the gateway sent no proof");
    }
    try {
      verifier.verify(message, Proof.wrap(proof));
      return Optional.empty();
    } catch (ProofException e) {
      settings.gateway.reset();
      return Optional.of(e.getMessage());
    }
  }

  /** Returns the replies, or none. All requests of a handshake share one time limit. */
  private List<byte[]> ask(Frame request, int count) {
    if (outage != null) {
      return List.of();
    }
    long start = System.nanoTime();
    roundTrips++;
    try {
      return settings.gateway.exchange(request, count, patience);
    } catch (IOException e) {
      outage = "gateway " + Addresses.format(settings.gateway.address) + ": " + Printable.of(e);
      return List.of();
    } finally {
      patience = patience.minusNanos(System.nanoTime() - start);
    }
  }
}
