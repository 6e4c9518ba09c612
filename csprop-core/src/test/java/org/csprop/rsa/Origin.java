package org.csprop.rsa;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.interfaces.RSAPrivateCrtKey;
import java.security.spec.RSAKeyGenParameterSpec;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A key pair that is the same in every run. */
public record Origin(RSAPrivateCrtKey secret, RsaKey key) {
  private static final Map<String, Origin> MADE = new ConcurrentHashMap<>();

  public static Origin of(int bits, long exponent) {
    return of(bits, BigInteger.valueOf(exponent));
  }

  public static Origin of(int bits, BigInteger exponent) {
    return MADE.computeIfAbsent(
        bits + "/" + exponent,
        unused -> {
          var secret = (RSAPrivateCrtKey) generate(bits, exponent).getPrivate();
          return new Origin(secret, RsaKey.ofWeak(secret.getModulus(), exponent));
        });
  }

  /** Only the JDK makes keys of an odd size. */
  private static KeyPair generate(int bits, BigInteger exponent) {
    if (bits % 2 == 0) {
      return SignaturePropagation.weakKeyGen(bits, exponent, seeded(bits));
    }
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(new RSAKeyGenParameterSpec(bits, exponent), seeded(bits));
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public static SecureRandom seeded(long seed) {
    try {
      SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
      random.setSeed(BigInteger.valueOf(seed).toByteArray());
      return random;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  public byte[] sign(SignatureScheme scheme, byte[] message) throws GeneralSecurityException {
    return key.toBytes(SignaturePropagation.sign(secret, scheme, message, seeded(1)));
  }

  /** Signs any block at all, as a careless origin might. */
  public byte[] signRaw(byte[] encoded) {
    return key.toBytes(
        new BigInteger(1, encoded).modPow(secret.getPrivateExponent(), key.modulus()));
  }
}
