package org.csprop.lake;

import java.security.MessageDigest;
import java.util.Arrays;
import org.csprop.lake.LakeException.Reason;

/** The key schedule: HKDF with SHA-256, salted with the transcript's hash. */
final class Secrets {
  static final int LENGTH = 32;

  private static final byte[] FIRST_BLOCK = {1};

  /** Whose Finished message or stream is meant. */
  enum Side {
    CLIENT("client"),
    SERVER("server");

    private final String word;

    Side(String word) {
      this.word = word;
    }

    Side other() {
      return this == CLIENT ? SERVER : CLIENT;
    }
  }

  private final byte[] transcript;
  private final byte[] key;

  /** Wipes the secret. */
  Secrets(byte[] secret, byte[] transcript) {
    this.transcript = transcript;
    key = Algorithms.hmac(transcript, secret);
    Arrays.fill(secret, (byte) 0);
  }

  byte[] finished(Side sender) {
    return expand(sender.word + " finished");
  }

  /** Returns only if the sender has shown that it has the secret and the same transcript. */
  void confirm(Side sender, byte[] finished) throws LakeException {
    if (!MessageDigest.isEqual(finished(sender), finished)) {
      throw new LakeException(Reason.UNAUTHENTIC, "the " + sender.word + "'s Finished is false");
    }
  }

  /** Returns the protection of one direction. Each is asked for once, since it counts from 0. */
  RecordCipher stream(Side sender) {
    return new RecordCipher(expand(sender.word + " stream"));
  }

  private byte[] expand(String purpose) {
    return Algorithms.hmac(key, FieldWriter.labelled(purpose).toBytes(), transcript, FIRST_BLOCK);
  }
}
