package org.csprop.dnssec.gateway;

import java.io.IOException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;
import org.csprop.ops.Meters;
import org.csprop.proof.Claim;
import org.csprop.proof.ProofCache;

/** The gateway's proofs: from the cache, or else made in their turn. */
final class ProofService {
  private final boolean caches;
  private final ProofCache cache;
  private final ProofQueue queue;
  private final LongAdder shed;

  /** With no room, every proof is made afresh. */
  ProofService(long maxBytes, ProofQueue queue, Meters meters) {
    this.queue = queue;
    Function<String, LongAdder> counters =
        how ->
            meters.counter(
                "dns_proofs",
                "Proofs wanted for replies that were not cached. A busy gateway sheds them.",
                "result",
                how);
    caches = maxBytes > 0;
    cache = new ProofCache(maxBytes, counters);
    shed = counters.apply("shed");
    meters.gauge("dns_proof_queue_full", "1 while proofs are shed.", () -> queue.isFull() ? 1 : 0);
  }

  boolean caches() {
    return caches;
  }

  /**
   * Returns the proof, or no bytes if this signature can have none.
   *
   * @throws IOException if it is not cached, and the gateway is too busy to make it
   */
  byte[] prove(Claim claim) throws IOException {
    return cache.prove(claim, fresh -> queued(() -> ProofCache.proofOrNothing(fresh)));
  }

  /** Does other arithmetic in the same queue, or throws if the gateway is too busy. */
  <T> T queued(Supplier<T> arithmetic) throws IOException {
    try {
      return queue.run(arithmetic);
    } catch (IOException full) {
      shed.increment();
      throw full;
    }
  }
}
