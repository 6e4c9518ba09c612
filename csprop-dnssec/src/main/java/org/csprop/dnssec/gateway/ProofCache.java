package org.csprop.dnssec.gateway;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.nio.ByteBuffer;
import java.util.List;
import org.csprop.rsa.Proof;
import org.csprop.rsa.ProofException;
import org.csprop.rsa.ProofRequest;
import org.csprop.rsa.Prover;
import org.csprop.rsa.RsaKey;
import org.jspecify.annotations.Nullable;

/** Keeps proofs by all that they depend on, so none can go stale. */
final class ProofCache {
  /** An entry also holds its signature and its key, with the key's tables. */
  private static final int KEY_WEIGHT_PER_BYTE = 10;

  private final @Nullable Cache<List<Object>, Proof> cache;

  /** With no room, every proof is made afresh. */
  ProofCache(long maxBytes) {
    cache =
        maxBytes == 0
            ? null
            : Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(maxBytes)
                .weigher(ProofCache::weight)
                .build();
  }

  Proof prove(RsaKey key, byte[] signature, ProofRequest request) throws ProofException {
    if (cache == null) {
      return Prover.prove(key, signature, request);
    }
    List<Object> id = List.of(key, ByteBuffer.wrap(signature), request);
    Proof proof = cache.getIfPresent(id);
    if (proof == null) {
      proof = Prover.prove(key, signature, request);
      cache.put(id, proof);
    }
    return proof;
  }

  private static int weight(List<Object> id, Proof proof) {
    return proof.size() + KEY_WEIGHT_PER_BYTE * ((RsaKey) id.get(0)).length();
  }
}
