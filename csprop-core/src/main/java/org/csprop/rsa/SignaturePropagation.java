package org.csprop.rsa;

import java.math.BigInteger;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.SignatureException;
import java.security.interfaces.RSAPrivateCrtKey;
import org.bouncycastle.crypto.CryptoException;
import org.bouncycastle.crypto.Signer;
import org.bouncycastle.crypto.params.ParametersWithRandom;

/**
 * The paper's five signature algorithms (section 3.2.1), for any odd exponent: KeyGen, Sign,
 * Verify, Prop and VerifyProp. {@link Prover} and {@link Verifier} are the tuned form.
 *
 * <p>A method that takes e_low throws {@link IllegalArgumentException} unless it is at least 3 and
 * divides e.
 */
public final class SignaturePropagation {
  /** 65541 = 3·7·3121: the least exponent above FIPS 186's floor of 2^16 that 3 divides. */
  public static final BigInteger DEFAULT_EXPONENT = BigInteger.valueOf(65541);

  private static final int MIN_NEW_KEY_BITS = 2048;

  private SignaturePropagation() {}

  /** KeyGen: makes an ordinary RSA key pair of 2048 to 8192 bits. */
  public static KeyPair keyGen(int bits, BigInteger exponent, SecureRandom random) {
    return generate(bits, MIN_NEW_KEY_BITS, exponent, random);
  }

  /** Like {@link #keyGen}, from 512 bits. For measurements only. */
  public static KeyPair weakKeyGen(int bits, BigInteger exponent, SecureRandom random) {
    return generate(bits, RsaKey.WEAK_MIN_BITS, exponent, random);
  }

  /** Sign, at the origin: returns the ordinary signature σ. */
  public static BigInteger sign(
      RSAPrivateCrtKey key, SignatureScheme scheme, byte[] message, SecureRandom random)
      throws SignatureException {
    if (!scheme.fits(RsaKey.ofWeak(key.getModulus(), key.getPublicExponent()))) {
      throw new SignatureException("the key is too short for " + scheme.hash.jcaName());
    }
    try {
      Signer signer = scheme.newSigner();
      signer.init(true, new ParametersWithRandom(BouncyCastle.privateKey(key), random));
      signer.update(message, 0, message.length);
      return new BigInteger(1, signer.generateSignature());
    } catch (CryptoException | IllegalArgumentException e) {
      throw new SignatureException("cannot sign: " + e.getMessage(), e);
    }
  }

  /** Verify, with no gateway: returns only if σ^e mod N encodes the message. */
  public static void verify(
      RsaKey key, SignatureScheme scheme, byte[] message, BigInteger signature)
      throws SignatureException {
    verifyPower(key, key.exponent(), scheme, scheme.hash.digest(message), signature);
  }

  /** Prop, at the gateway: returns σ′ = σ^(e/e_low) mod N. */
  public static BigInteger prop(RsaKey key, BigInteger lowExponent, BigInteger signature) {
    if (!key.exceeds(signature)) {
      throw new IllegalArgumentException("the number to propagate is not in 0 to N-1");
    }
    key.checkLowExponent(lowExponent);
    BigInteger share = key.exponent().divide(lowExponent);
    return share.equals(BigInteger.ONE) ? signature : signature.modPow(share, key.modulus());
  }

  /** VerifyProp, at the device: returns only if σ′^e_low mod N encodes the message. */
  public static void verifyProp(
      RsaKey key,
      BigInteger lowExponent,
      SignatureScheme scheme,
      byte[] message,
      BigInteger propagated)
      throws SignatureException {
    key.checkLowExponent(lowExponent);
    verifyPower(key, lowExponent, scheme, scheme.hash.digest(message), propagated);
  }

  static void verifyPower(
      RsaKey key, BigInteger exponent, SignatureScheme scheme, byte[] digest, BigInteger base)
      throws SignatureException {
    if (!key.exceeds(base) || !scheme.fits(key)) {
      throw new SignatureException("the signature does not fit the key");
    }
    byte[] encoded = key.power(key.toBytes(base), 0, exponent);
    if (!scheme.encodes(key, encoded, digest)) {
      throw new SignatureException("the signature does not match the message and key");
    }
  }

  private static KeyPair generate(int bits, int minBits, BigInteger exponent, SecureRandom random) {
    if (bits < minBits || bits > RsaKey.MAX_BITS) {
      throw new IllegalArgumentException(
          "a new key needs " + minBits + " to " + RsaKey.MAX_BITS + " bits, not " + bits);
    }
    if (bits % 2 != 0) {
      // Bouncy Castle would search for many seconds and then give up.
      throw new IllegalArgumentException("a new key needs an even number of bits, not " + bits);
    }
    RsaKey.checkExponent(exponent, bits - 1);
    return BouncyCastle.generate(bits, exponent, random);
  }
}
