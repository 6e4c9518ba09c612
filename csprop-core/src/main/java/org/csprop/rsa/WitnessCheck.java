package org.csprop.rsa;

import static org.csprop.rsa.SecretPrime.LIMBS;

import java.util.Arrays;

/**
 * The witness check for one key under one secret prime: it replays x ← x·y − q·N modulo p.
 * Immutable, and as secret as the prime.
 *
 * <p>Over the integers x ≡ base^e_low (mod N) whatever the quotients are. So a false claim leaves a
 * nonzero difference of bounded size, and passes only if p happens to divide it.
 */
final class WitnessCheck {
  private static final long[] ZERO = new long[LIMBS];

  final SecretPrime prime;
  private final RsaKey key;

  /** The residue of −N. Beside a sum, which carries R², it matches two chain values with R each. */
  private final long[] negatedModulus = new long[LIMBS];

  /** The sum of the part of the encoding that every message shares. */
  private final long[] padding = new long[LIMBS];

  /** {@code padding} is a big-endian number: the encoding with its digest left at zero. */
  WitnessCheck(SecretPrime prime, RsaKey key, byte[] padding) {
    this.prime = prime;
    this.key = key;
    prime.fold(key.modulusBytes(), 0, key.length(), negatedModulus);
    prime.reduce(negatedModulus);
    for (int i = 0; i < LIMBS; i++) {
      negatedModulus[i] = -negatedModulus[i];
    }
    prime.reduce(negatedModulus);
    prime.fold(padding, 0, padding.length, this.padding);
  }

  /** Tells whether the chain ends at padding + digest. The proof's shape has been checked. */
  boolean endsAtDigest(Proof proof, byte[] digest) {
    long[] expected = new long[LIMBS];
    System.arraycopy(padding, 0, expected, 0, LIMBS);
    prime.fold(digest, 0, digest.length, expected);
    return endsAt(proof, expected);
  }

  /** Tells whether the chain ends at the proof's own result. The proof's shape has been checked. */
  boolean endsAtResult(Proof proof) {
    long[] expected = new long[LIMBS];
    prime.fold(proof.bytes, proof.resultOffset(key), key.length(), expected);
    return endsAt(proof, expected);
  }

  private boolean endsAt(Proof proof, long[] expected) {
    byte[] bytes = proof.bytes;
    int length = key.length();
    long[] base = new long[LIMBS];
    prime.fold(bytes, proof.baseOffset(), length, base);
    prime.reduce(base);

    long[] x = new long[LIMBS];
    long[] quotient = new long[LIMBS];
    long[] previous = base;
    long lowExponent = proof.lowExponent();
    int position = proof.quotientsOffset(key);
    for (long bit = Chain.firstBit(lowExponent); bit != 0; bit >>>= 1) {
      Arrays.fill(quotient, 0);
      prime.fold(bytes, position, length, quotient);
      prime.multiplyAdd(previous, previous, quotient, negatedModulus, ZERO, x);
      position += length;
      previous = x;
      if ((lowExponent & bit) != 0) {
        // e_low is odd, so the chain ends here at bit 1, and the last step takes the claim off.
        Arrays.fill(quotient, 0);
        prime.fold(bytes, position, length, quotient);
        prime.multiplyAdd(x, base, quotient, negatedModulus, bit == 1 ? expected : ZERO, x);
        position += length;
        if (bit == 1) {
          return prime.isZero(x);
        }
      }
    }
    return false;
  }
}
