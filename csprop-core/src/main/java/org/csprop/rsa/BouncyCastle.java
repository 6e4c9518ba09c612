package org.csprop.rsa;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.RSAKeyGenParameterSpec;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.encodings.OAEPEncoding;
import org.bouncycastle.crypto.engines.RSABlindedEngine;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.params.RSAPrivateCrtKeyParameters;
import org.bouncycastle.jcajce.provider.digest.SHA256;
import org.bouncycastle.jcajce.provider.util.DigestFactory;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/** What is left to Bouncy Castle: key generation, private-key operations and their padding. */
final class BouncyCastle {
  /** Bouncy Castle's primality test of each new modulus costs more than the operation. */
  private static final boolean SKIP_MODULUS_TEST = true;

  private BouncyCastle() {}

  /** The JDK's own generator refuses a long exponent once the key passes 3072 bits. */
  static KeyPair generate(int bits, BigInteger exponent, SecureRandom random) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA", new BouncyCastleProvider());
      generator.initialize(new RSAKeyGenParameterSpec(bits, exponent), random);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Bouncy Castle cannot make RSA keys", e);
    }
  }

  static Digest digest(Hash hash) {
    return DigestFactory.getDigest(hash.oid);
  }

  static MessageDigest sha256() {
    return new SHA256.Digest();
  }

  static OAEPEncoding oaep() {
    return new OAEPEncoding(new RSABlindedEngine(), new SHA256Digest());
  }

  static RSAKeyParameters privateKey(RSAPrivateCrtKey key) {
    return new RSAPrivateCrtKeyParameters(
        key.getModulus(),
        key.getPublicExponent(),
        key.getPrivateExponent(),
        key.getPrimeP(),
        key.getPrimeQ(),
        key.getPrimeExponentP(),
        key.getPrimeExponentQ(),
        key.getCrtCoefficient(),
        SKIP_MODULUS_TEST);
  }
}
