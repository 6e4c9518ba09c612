package org.csprop.lake;

import java.io.IOException;
import java.util.Arrays;

/** A Lamport key with its offline signature. It signs once, on the thread that took it. */
final class OneTimeKey {
  final Voucher voucher;
  final byte[] offlineSignature;
  final byte[] seed;
  final byte[] publicKey;

  private boolean used;

  /** Takes over the seed and the public key. Signing overwrites both. */
  OneTimeKey(Voucher voucher, byte[] offlineSignature, byte[] seed, byte[] publicKey) {
    this.voucher = voucher;
    this.offlineSignature = offlineSignature;
    this.seed = seed;
    this.publicKey = publicKey;
  }

  /** Hands out each key once. */
  interface Source {
    OneTimeKey take() throws IOException;
  }

  byte[] sign(Lamport lamport, byte[] digest) {
    if (used) {
      throw new IllegalStateException("a one-time key was asked for a second signature");
    }
    used = true;
    lamport.sign(seed, digest, publicKey);
    Arrays.fill(seed, (byte) 0);
    return publicKey;
  }
}
