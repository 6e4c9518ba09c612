package org.csprop.bench.rsa;

import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.X509EncodedKeySpec;
import java.util.HashMap;
import java.util.Map;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.csprop.bench.rig.StoredKeys;
import org.csprop.rsa.RsaKey;

/** A random 128-byte message, signed with SHA-256 and PKCS#1 v1.5. */
final class SignedMessage {
  /** One signature under a long key takes a small board many seconds. */
  private static final Map<String, SignedMessage> MADE = new HashMap<>();

  final byte[] message = new byte[128];
  final byte[] signature;
  final RSAPublicKey jdkKey;
  final RsaKey key;

  private SignedMessage(int bits, long exponent) throws GeneralSecurityException {
    new SecureRandom().nextBytes(message);
    KeyPair pair = StoredKeys.rsa(bits, exponent).get();
    Signature signer = Signature.getInstance("SHA256withRSA");
    signer.initSign(pair.getPrivate());
    signer.update(message);
    signature = signer.sign();
    var encoded = new X509EncodedKeySpec(pair.getPublic().getEncoded());
    jdkKey = (RSAPublicKey) KeyFactory.getInstance("RSA").generatePublic(encoded);
    key = RsaKey.ofWeak(jdkKey.getModulus(), jdkKey.getPublicExponent());
  }

  static synchronized SignedMessage of(int bits, long exponent) throws GeneralSecurityException {
    SignedMessage made = MADE.get(bits + " " + exponent);
    if (made == null) {
      made = new SignedMessage(bits, exponent);
      MADE.put(bits + " " + exponent, made);
    }
    return made;
  }

  /** Returns Bouncy Castle's form of the key, without its primality test. */
  RSAKeyParameters bouncyCastleKey() {
    return new RSAKeyParameters(false, key.modulus(), key.exponent(), true);
  }
}
