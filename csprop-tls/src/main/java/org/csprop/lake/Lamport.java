package org.csprop.lake;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import javax.crypto.Cipher;
import javax.crypto.spec.SecretKeySpec;
import org.csprop.rsa.Hash;

/**
 * Lamport's one-time signatures. A key has two secrets for each bit of a digest, and publishes
 * their hashes. A signature holds, for each bit, the secret that the bit picks and the hash of the
 * other, so the public key can be rebuilt from it.
 *
 * <p>Each hash takes in the key's id and the secret's place, so a guess serves against one secret
 * only. The secrets are AES-256 in counter mode under the key's seed.
 */
final class Lamport {
  static final int ID_LENGTH = 16;
  static final int SEED_LENGTH = 32;

  /** Each secret has two blocks of the key stream to itself. */
  private static final int BLOCK = 16;

  private static final int SLOT = 2 * BLOCK;

  /** The counters are written out, so that only the secrets that a digest picks are computed. */
  private static final ThreadLocal<Cipher> AES =
      Algorithms.perThread(() -> Cipher.getInstance("AES/ECB/NoPadding"));

  private final int size;
  private final int bits;

  /** Digests, secrets and their hashes are all cut to {@code size} bytes, which is at most 32. */
  Lamport(int size) {
    this.size = size;
    bits = Byte.SIZE * size;
  }

  /** Returns the length of a public key, which is also that of a signature. */
  int length() {
    return 2 * bits * size;
  }

  byte[] publicKey(byte[] id, byte[] seed) {
    byte[] secrets = secrets(seed, 2 * bits, place -> place);
    Hasher hasher = new Hasher(id);
    byte[] key = new byte[length()];
    for (int place = 0; place < 2 * bits; place++) {
      hasher.hash(place, secrets, place * SLOT, key);
    }
    Arrays.fill(secrets, (byte) 0);
    return key;
  }

  /** Turns the public key at the start of {@code key} into the digest's signature, in place. */
  void sign(byte[] seed, byte[] digest, byte[] key) {
    byte[] secrets = secrets(seed, bits, index -> picked(digest, index));
    for (int index = 0; index < bits; index++) {
      System.arraycopy(secrets, index * SLOT, key, picked(digest, index) * size, size);
    }
  }

  /** Returns the one public key under which this is the digest's signature. */
  byte[] recoverKey(byte[] id, byte[] digest, byte[] signature) {
    Hasher hasher = new Hasher(id);
    byte[] key = signature.clone();
    for (int index = 0; index < bits; index++) {
      int place = picked(digest, index);
      hasher.hash(place, signature, place * size, key);
    }
    return key;
  }

  /** A secret's place is twice the index of its bit, plus the bit's value. */
  private static int picked(byte[] digest, int index) {
    return 2 * index + (digest[index >> 3] >> (7 - (index & 7)) & 1);
  }

  private static byte[] secrets(byte[] seed, int count, IntUnaryOperator places) {
    byte[] counters = new byte[count * SLOT];
    for (int i = 0, end = SLOT; i < count; i++, end += SLOT) {
      int first = 2 * places.applyAsInt(i);
      counters[end - BLOCK - 2] = (byte) (first >> Byte.SIZE);
      counters[end - BLOCK - 1] = (byte) first;
      counters[end - 2] = (byte) (first >> Byte.SIZE);
      counters[end - 1] = (byte) (first + 1);
    }
    try {
      Cipher aes = AES.get();
      aes.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(seed, "AES"));
      return aes.doFinal(counters);
    } catch (GeneralSecurityException e) {
      throw Algorithms.missing(e);
    }
  }

  private final class Hasher {
    private final MessageDigest sha256 = Hash.SHA256.newDigest();
    private final ByteBuffer input = ByteBuffer.allocate(ID_LENGTH + Character.BYTES + size);

    Hasher(byte[] id) {
      input.put(id);
    }

    void hash(int place, byte[] secrets, int offset, byte[] key) {
      input.position(ID_LENGTH).putChar((char) place).put(secrets, offset, size);
      System.arraycopy(sha256.digest(input.array()), 0, key, place * size, size);
    }
  }
}
