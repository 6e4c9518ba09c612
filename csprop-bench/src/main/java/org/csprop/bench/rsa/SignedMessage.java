package org.csprop.bench.rsa;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.X509EncodedKeySpec;
import org.csprop.rsa.RsaKey;
import org.csprop.rsa.SignaturePropagation;

/** A random 128-byte message, signed with SHA-256 and PKCS#1 v1.5 under a fresh key. */
final class SignedMessage {
  final byte[] message = new byte[128];
  final byte[] signature;
  final RsaKey key;

  /** The JDK's verifier, initialised with the JDK's own key class. */
  final Signature jdkVerifier = Signature.getInstance("SHA256withRSA", "SunRsaSign");

  SignedMessage(int bits, long exponent) throws GeneralSecurityException {
    SecureRandom random = new SecureRandom();
    random.nextBytes(message);
    KeyPair pair = SignaturePropagation.weakKeyGen(bits, BigInteger.valueOf(exponent), random);
    Signature signer = Signature.getInstance("SHA256withRSA");
    signer.initSign(pair.getPrivate());
    signer.update(message);
    signature = signer.sign();

    var encoded = new X509EncodedKeySpec(pair.getPublic().getEncoded());
    var publicKey = (RSAPublicKey) KeyFactory.getInstance("RSA").generatePublic(encoded);
    jdkVerifier.initVerify(publicKey);
    key = RsaKey.ofWeak(publicKey.getModulus(), publicKey.getPublicExponent());
  }
}
