package org.csprop.tls.device.link;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.csprop.ops.Addresses;
import org.csprop.ops.Deadline;
import org.csprop.proof.Claim;
import org.csprop.proof.EcdsaClaim;
import org.csprop.proof.ProofSource;
import org.csprop.tls.wire.Frame;
import org.csprop.tls.wire.ProveRequest;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gets one handshake's proofs from the gateways, and knows which gateway sent each. */
public final class ProofSupply {
  private static final Logger LOG = LoggerFactory.getLogger(ProofSupply.class);

  /** An unchecked proof. It is empty where the gateway had none. */
  public static final class Reply {
    final InetSocketAddress gateway;
    final byte[] proof;

    public Reply(InetSocketAddress gateway, byte[] proof) {
      this.gateway = gateway;
      this.proof = proof;
    }
  }

  private final GatewaySet gateways;
  private final Failover failover;
  private final Map<ByteBuffer, Reply> pushed = new HashMap<>();
  private final Map<Claim, Reply> replies = new HashMap<>();
  private final Set<Claim> matchedByLabel = new HashSet<>();
  private final Set<InetSocketAddress> liars = new HashSet<>();

  /** The claims that a gateway left unanswered, since it knows only RSA. */
  private final Set<Claim> tooNew = new HashSet<>();

  private int uncounted;
  private List<InetSocketAddress> resting = List.of();

  public ProofSupply(GatewaySet gateways) {
    this.gateways = gateways;
    failover = new Failover(gateways.rotation, gateways.timeout, gateways.timeout);
  }

  public void push(ByteBuffer label, Reply reply) {
    pushed.put(label, reply);
  }

  /** Fetches the proofs that are not here yet, in one round trip. */
  void fetch(List<Claim> claims) {
    List<Claim> wanted = new ArrayList<>();
    for (Claim claim : claims) {
      Reply unasked = pushed.remove(claim.label());
      if (unasked != null) {
        replies.put(claim, unasked);
        matchedByLabel.add(claim);
      } else if (!replies.containsKey(claim) && !tooNew.contains(claim)) {
        wanted.add(claim);
      }
    }
    request(wanted);
  }

  /** Returns the gateways' part in checking one claim. */
  ProofSource sourceFor(Claim claim) {
    return new ProofSource() {
      @Override
      public boolean knowsThisKind() {
        return replyTo(claim).isPresent() || !tooNew.contains(claim);
      }

      @Override
      public @Nullable ByteBuffer proof() {
        return replyTo(claim).map(reply -> ByteBuffer.wrap(reply.proof)).orElse(null);
      }

      @Override
      public String whyMissing() {
        return outage();
      }

      @Override
      public void blame(String fault) {
        ProofSupply.this.blame(Objects.requireNonNull(replies.get(claim)).gateway, fault);
      }

      @Override
      public void signatureFailed() {
        reconnect();
      }

      @Override
      public boolean replaceGuess() {
        return replacePushed(claim);
      }

      @Override
      public boolean hasSecondOpinions() {
        return true;
      }

      @Override
      public @Nullable ByteBuffer secondOpinion() {
        return askAnother(claim) ? proof() : null;
      }
    };
  }

  /** Returns what a gateway said to a claim, and asks if none has spoken yet. */
  private Optional<Reply> replyTo(Claim claim) {
    if (!replies.containsKey(claim)) {
      fetch(List.of(claim));
    }
    return Optional.ofNullable(replies.get(claim));
  }

  /**
   * If this claim's proof was pushed, asks for every such proof outright and returns true. An
   * origin can make two labels alike, so a bad proof that was pushed shows nothing about the relay.
   */
  private boolean replacePushed(Claim claim) {
    if (!matchedByLabel.contains(claim)) {
      return false;
    }
    List<Claim> wanted = new ArrayList<>(matchedByLabel);
    matchedByLabel.clear();
    wanted.forEach(replies::remove);
    request(wanted);
    return true;
  }

  /** Asks another gateway for all that a liar sent, and tells whether one answered. */
  private boolean askAnother(Claim claim) {
    List<Claim> wanted = new ArrayList<>(List.of(claim));
    replies.forEach(
        (other, reply) -> {
          if (liars.contains(reply.gateway)
              && !other.equals(claim)
              && wanted.size() < ProveRequest.MAX_CLAIMS) {
            wanted.add(other);
          }
        });
    return request(wanted);
  }

  /** Returns the answer to a COMPLETE frame. */
  Optional<Reply> complete(Frame request) {
    return failover.ask(
        unwanted(),
        (gateway, deadline) ->
            new Reply(gateway, gateways.exchange(gateway, request, 1, deadline).get(0)));
  }

  /** Sets aside a gateway whose answer was shown to be wrong through no fault of the origin. */
  void blame(InetSocketAddress gateway, String problem) {
    liars.add(gateway);
    reconnect();
    if (gateways.rotation.setAside(gateway)) {
      LOG.warn("gateway {} is set aside: {}", Addresses.format(gateway), problem);
    }
  }

  /** Drops the side channel, whose replies may no longer match its requests. */
  private void reconnect() {
    gateways.sideChannel.reset();
  }

  /** Says why there was no reply. */
  String outage() {
    if (!failover.failures().isEmpty() || (liars.isEmpty() && resting.isEmpty())) {
      return failover.outage("gateway");
    }
    return liars.isEmpty()
        ? "gateway "
            + Addresses.format(resting.get(0))
            + " timed out before, and is left alone until it answers a probe"
        : "no other gateway is left to ask";
  }

  private List<InetSocketAddress> unwanted() {
    resting = gateways.hung.resting();
    List<InetSocketAddress> unwanted = new ArrayList<>(liars);
    unwanted.addAll(resting);
    return unwanted;
  }

  public int roundTrips() {
    return failover.turns() + uncounted;
  }

  private boolean request(List<Claim> claims) {
    Optional<Map<Claim, Reply>> answers =
        claims.isEmpty()
            ? Optional.empty()
            : failover.ask(
                unwanted(), (gateway, deadline) -> askAnyKind(gateway, claims, deadline));
    if (answers.isPresent()) {
      replies.putAll(answers.get());
      matchedByLabel.removeAll(answers.get().keySet());
      claims.stream().filter(claim -> !answers.get().containsKey(claim)).forEach(tooNew::add);
    }
    return answers.isPresent();
  }

  /** A gateway that knows only RSA is asked for that alone. */
  private Map<Claim, Reply> askAnyKind(
      InetSocketAddress gateway, List<Claim> claims, Deadline deadline) throws IOException {
    List<Claim> rsa = new ArrayList<>(claims);
    if (!rsa.removeIf(EcdsaClaim.class::isInstance)) {
      return ask(gateway, claims, deadline);
    }
    // The failover counts one request for a turn, which here may take two or none.
    uncounted += gateways.rsaOnly.contains(gateway) ? -1 : 0;
    return gateways.rsaOnly.ask(
        gateway,
        () -> ask(gateway, claims, deadline),
        () -> {
          uncounted += rsa.isEmpty() ? 0 : 1;
          return rsa.isEmpty() ? Map.of() : ask(gateway, rsa, deadline);
        });
  }

  private Map<Claim, Reply> ask(InetSocketAddress gateway, List<Claim> claims, Deadline deadline)
      throws IOException {
    Frame request = ProveRequest.toFrame(claims);
    List<byte[]> proofs = gateways.exchange(gateway, request, claims.size(), deadline);
    Map<Claim, Reply> answers = new HashMap<>();
    for (int i = 0; i < claims.size(); i++) {
      answers.put(claims.get(i), new Reply(gateway, proofs.get(i)));
    }
    return answers;
  }
}
