package org.csprop.lake;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** The JDK's symmetric algorithms, which every Java 11 has. */
final class Algorithms {
  private static final String HMAC = "HmacSHA256";
  private static final ThreadLocal<Mac> MACS = perThread(() -> Mac.getInstance(HMAC));

  private Algorithms() {}

  /** Looks an algorithm up. */
  interface Lookup<T> {
    T get() throws GeneralSecurityException;
  }

  /** A lookup costs more than a short message does, so each thread keeps its own. */
  static <T> ThreadLocal<T> perThread(Lookup<T> lookup) {
    return ThreadLocal.withInitial(() -> get(lookup));
  }

  static <T> T get(Lookup<T> lookup) {
    try {
      return lookup.get();
    } catch (GeneralSecurityException e) {
      throw missing(e);
    }
  }

  static byte[] hmac(byte[] key, byte[]... parts) {
    Mac mac = MACS.get();
    try {
      mac.init(new SecretKeySpec(key, HMAC));
    } catch (GeneralSecurityException e) {
      throw missing(e);
    }
    for (byte[] part : parts) {
      mac.update(part);
    }
    return mac.doFinal();
  }

  static byte[] randomBytes(SecureRandom random, int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  static IllegalStateException missing(GeneralSecurityException cause) {
    return new IllegalStateException("this Java runtime lacks an algorithm of LAKE's", cause);
  }
}
