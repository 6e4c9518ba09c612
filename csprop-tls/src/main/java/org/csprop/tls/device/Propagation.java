package org.csprop.tls.device;

import java.security.SignatureException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.csprop.rsa.Check;
import org.csprop.rsa.Premaster;
import org.csprop.rsa.Proof;
import org.csprop.rsa.ProofException;
import org.csprop.rsa.RsaKey;
import org.csprop.rsa.Verifier;
import org.csprop.tls.device.HandshakeReport.Encryption;
import org.csprop.tls.device.ProofSupply.Reply;
import org.csprop.tls.wire.Claim;
import org.csprop.tls.wire.Completion;
import org.csprop.tls.wire.RsaSignature;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The RSA work of one handshake: it fetches proofs, checks them, falls back and keeps the count.
 * Nothing that a gateway says outlives the handshake, but for its place in the rotation.
 */
final class Propagation {
  private static final Logger LOG = LoggerFactory.getLogger(Propagation.class);

  private final PropagatingSocketFactory settings;
  private final ProofSupply supply;
  private final List<Check> checks = new ArrayList<>();
  private final List<String> fallbacks = new ArrayList<>();
  private Encryption encryption = Encryption.NONE;
  private Runnable audit = () -> {};

  /** Why a signature was refused for want of a proof. */
  private @Nullable String unproven;

  Propagation(PropagatingSocketFactory settings, ProofSupply supply) {
    this.settings = settings;
    this.supply = supply;
  }

  /** Fetches the proofs that are not here yet, in one round trip. */
  void fetch(List<RsaSignature> signatures) {
    List<Claim> claims = new ArrayList<>();
    signatures.forEach(signature -> claim(signature).ifPresent(claims::add));
    supply.fetch(claims);
  }

  /** Returns only if the key signed the message. {@code what} names the signature in warnings. */
  void verify(RsaSignature signature, byte[] message, String what) throws SignatureException {
    Verifier verifier = settings.checker.verifier(signature.key(), signature.scheme());
    Check check = settings.checker.check();
    Optional<Claim> claim = claim(signature);
    Optional<Reply> reply = claim.flatMap(supply::replyTo);
    if (reply.isEmpty()) {
      fallBack(
          what,
          claim.isPresent()
              ? supply.outage()
              : "the " + check + " check cannot help with " + signature.key());
      verifier.verifyInFull(message, signature.bytes());
      countFull();
      return;
    }
    Optional<String> problem = problemWith(reply.get(), verifier, message);
    if (problem.isEmpty()) {
      checks.add(check);
      return;
    }
    if (supply.replacePushed(claim.get())) {
      verify(signature, message, what);
      return;
    }
    // A false signature has no good proof, so only the full check can tell who is at fault.
    try {
      verifier.verifyInFull(message, signature.bytes());
    } catch (SignatureException e) {
      settings.sideChannel.reset();
      fallBack(what, problem.get());
      throw e;
    }
    supply.blame(reply.get().gateway, problem.get());
    if (settings.requireProofs && anotherProves(claim.get(), verifier, message)) {
      checks.add(check);
    } else {
      fallBack(what, problem.get());
      countFull();
    }
  }

  /** Comes before accepting an RSA signature that no proof covers, and may forbid it. */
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
      Optional<Reply> reply = supply.complete(Completion.toFrame(key, request.get()));
      String problem;
      try {
        if (reply.isPresent()) {
          return accept(premaster, reply.get());
        }
        problem = supply.outage();
      } catch (ProofException e) {
        problem = String.valueOf(e.getMessage());
        // An honest gateway sends nothing if the completion would not fit a frame.
        if (reply.get().proof.length > 0) {
          supply.blame(reply.get().gateway, problem);
        }
      }
      fallbacks.add("the premaster was encrypted locally: " + problem);
    }
    countLocalEncryption();
    return premaster.finishAlone();
  }

  /** Follows a failed handshake: under the paper's check, a wrong ciphertext shows only then. */
  void auditCompletion() {
    audit.run();
  }

  Optional<String> unproven() {
    return Optional.ofNullable(unproven);
  }

  /** Follows a successful handshake: it logs the fallbacks, and tells the factory's listener. */
  void report(HostName host, String protocol, String cipherSuite) {
    fallbacks.stream().distinct().forEach(text -> LOG.warn("{}: {}", host, text));
    settings.listener.accept(
        new HandshakeReport(
            protocol, cipherSuite, checks, encryption, supply.roundTrips(), fallbacks));
  }

  private Optional<Claim> claim(RsaSignature signature) {
    return settings.checker.request().flatMap(signature::claim);
  }

  /** Asks the other gateways in turn about a signature that is known to be good. */
  private boolean anotherProves(Claim claim, Verifier verifier, byte[] message) {
    for (Optional<Reply> reply = supply.secondOpinion(claim);
        reply.isPresent();
        reply = supply.secondOpinion(claim)) {
      Optional<String> problem = problemWith(reply.get(), verifier, message);
      if (problem.isEmpty()) {
        return true;
      }
      supply.blame(reply.get().gateway, problem.get());
    }
    return false;
  }

  private byte[] accept(Premaster premaster, Reply reply) throws ProofException {
    byte[] ciphertext = premaster.accept(Proof.wrap(reply.proof));
    encryption = Encryption.PROPAGATED;
    audit =
        () -> {
          if (!Arrays.equals(ciphertext, premaster.finishAlone())) {
            supply.blame(reply.gateway, "its ciphertext of the premaster was wrong");
          }
        };
    return ciphertext;
  }

  private static Optional<String> problemWith(Reply reply, Verifier verifier, byte[] message) {
    if (reply.proof.length == 0) {
      return Optional.of("the gateway sent no proof");
    }
    try {
      verifier.verify(message, Proof.wrap(reply.proof));
      return Optional.empty();
    } catch (ProofException e) {
      return Optional.of(e.getMessage());
    }
  }
}
