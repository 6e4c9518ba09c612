package org.csprop.lake;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.csprop.lake.LakeException.Reason;

/**
 * ChaCha20-Poly1305 for one direction of a stream. A record is a 16-bit length and that many bytes
 * with a tag. The nonce is the record's number, so none can be dropped, repeated or moved.
 */
final class RecordCipher {
  static final int MAX_DATA = 16 * 1024;
  static final int HEADER = Character.BYTES;
  static final int TAG = 16;

  private static final int NONCE = 12;

  private final Cipher cipher = Algorithms.get(() -> Cipher.getInstance("ChaCha20-Poly1305"));
  private final SecretKeySpec key;
  private long sequence;

  RecordCipher(byte[] key) {
    this.key = new SecretKeySpec(key, "ChaCha20");
  }

  /** Returns a whole record. An empty one ends the stream. */
  byte[] seal(byte[] data, int offset, int length) {
    byte[] record = ByteBuffer.allocate(HEADER + length + TAG).putChar((char) length).array();
    try {
      next(Cipher.ENCRYPT_MODE).doFinal(data, offset, length, record, HEADER);
    } catch (GeneralSecurityException e) {
      throw Algorithms.missing(e);
    }
    return record;
  }

  /** Takes a record without its header. The tag covers the length. */
  byte[] open(byte[] body) throws LakeException {
    try {
      return next(Cipher.DECRYPT_MODE).doFinal(body);
    } catch (BadPaddingException e) {
      throw new LakeException(Reason.UNAUTHENTIC, "a record was changed, moved or forged", e);
    } catch (GeneralSecurityException e) {
      throw Algorithms.missing(e);
    }
  }

  private Cipher next(int mode) throws GeneralSecurityException {
    byte[] nonce = ByteBuffer.allocate(NONCE).putLong(NONCE - Long.BYTES, sequence++).array();
    cipher.init(mode, key, new IvParameterSpec(nonce));
    return cipher;
  }
}
