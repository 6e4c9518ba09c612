package org.csprop.proof;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.csprop.ops.Lru;
import org.csprop.rsa.ProofException;
import org.jspecify.annotations.Nullable;

/**
 * Makes each proof once: it merges identical claims that are in flight, and keeps recent proofs. A
 * proof is on probation until it is asked for again, so signatures that never repeat, such as those
 * of handshakes, cannot flush those that do. Safe for many threads.
 */
public final class ProofCache {
  /** Makes a proof, when the gateway has time for it. */
  public interface Prover<E extends Exception> {
    byte[] prove(Claim claim) throws E;
  }

  private static final int ENTRY_OVERHEAD = 160;

  // By the whole claim, never its label: nobody may plant a proof under another's signature. A
  // buffer is comparable, so claims that are made to collide cost little.
  private final Lru<ByteBuffer, byte[]> probation;
  private final Lru<ByteBuffer, byte[]> repeated;
  private final Map<ByteBuffer, CompletableFuture<byte @Nullable []>> inFlight = new HashMap<>();
  private final LongAdder fresh;
  private final LongAdder cached;
  private final LongAdder merged;

  /**
   * Holds this many bytes. With none, it only merges.
   *
   * @param counters gives the counters named fresh, cached and merged
   */
  public ProofCache(long maxBytes, Function<String, LongAdder> counters) {
    probation = new Lru<>(maxBytes / 2, ProofCache::weight, (key, proof) -> {});
    repeated = new Lru<>(maxBytes / 2, ProofCache::weight, probation::put);
    fresh = counters.apply("fresh");
    cached = counters.apply("cached");
    merged = counters.apply("merged");
  }

  /** Returns a claim's proof, or no bytes if there is none worth sending. */
  public static byte[] proofOrNothing(Claim claim) {
    try {
      return claim.prove();
    } catch (ProofException none) {
      return new byte[0];
    }
  }

  /** Returns what the prover makes of the claim, which the caller must not change. */
  public <E extends Exception> byte[] prove(Claim claim, Prover<E> prover) throws E {
    ByteBuffer key = ByteBuffer.wrap(claim.encoding());
    CompletableFuture<byte @Nullable []> mine = new CompletableFuture<>();
    while (true) {
      CompletableFuture<byte @Nullable []> theirs;
      synchronized (this) {
        byte[] known = recall(key);
        if (known != null) {
          cached.increment();
          return known;
        }
        theirs = inFlight.putIfAbsent(key, mine);
      }
      if (theirs == null) {
        return lead(key, claim, prover, mine);
      }
      merged.increment();
      byte[] proof = theirs.join();
      if (proof != null) {
        return proof;
      }
    }
  }

  /** Drops every proof. */
  public void clear() {
    repeated.clear();
    probation.clear();
  }

  /** Returns the bytes in use. */
  public long size() {
    return probation.weight() + repeated.weight();
  }

  /** If the prover throws, those who wait get null, and try for themselves. */
  private <E extends Exception> byte[] lead(
      ByteBuffer key, Claim claim, Prover<E> prover, CompletableFuture<byte @Nullable []> result)
      throws E {
    byte[] proof = null;
    try {
      proof = prover.prove(claim);
      fresh.increment();
      probation.put(key, proof);
      return proof;
    } finally {
      synchronized (this) {
        inFlight.remove(key);
      }
      result.complete(proof);
    }
  }

  private byte @Nullable [] recall(ByteBuffer key) {
    byte[] proof = repeated.get(key);
    if (proof == null) {
      proof = probation.remove(key);
      if (proof != null) {
        repeated.put(key, proof);
      }
    }
    return proof;
  }

  private static long weight(ByteBuffer key, byte[] proof) {
    return (long) ENTRY_OVERHEAD + key.capacity() + proof.length;
  }
}
