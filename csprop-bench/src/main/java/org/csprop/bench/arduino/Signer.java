package org.csprop.bench.arduino;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.security.interfaces.RSAPrivateCrtKey;
import org.bouncycastle.util.BigIntegers;
import org.csprop.rsa.Hash;
import org.csprop.rsa.ProofRequest;
import org.csprop.rsa.Prover;
import org.csprop.rsa.RsaKey;
import org.csprop.rsa.SignaturePropagation;
import org.csprop.rsa.SignatureScheme;

/** A key pair that is the same in every run, and so is no secret. */
final class Signer {
  final RsaKey key;
  private final RSAPrivateCrtKey secret;

  Signer(int bits, long exponent) throws GeneralSecurityException {
    BigInteger e = BigInteger.valueOf(exponent);
    SecureRandom random = seeded(bits + "/" + exponent);
    secret = (RSAPrivateCrtKey) SignaturePropagation.weakKeyGen(bits, e, random).getPrivate();
    key = RsaKey.ofWeak(secret.getModulus(), e);
  }

  static SecureRandom seeded(String seed) throws GeneralSecurityException {
    SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
    random.setSeed(seed.getBytes(US_ASCII));
    return random;
  }

  byte[] modulus() {
    return BigIntegers.asUnsignedByteArray(key.modulus());
  }

  byte[] exponent() {
    return BigIntegers.asUnsignedByteArray(key.exponent());
  }

  /** Signs with v1.5 and SHA-256, and returns a gateway's witness. */
  byte[] prove(byte[] message) throws GeneralSecurityException {
    SignatureScheme scheme = SignatureScheme.pkcs1(Hash.SHA256);
    BigInteger signature = SignaturePropagation.sign(secret, scheme, message, new SecureRandom());
    byte[] bytes = BigIntegers.asUnsignedByteArray(key.length(), signature);
    return Prover.prove(key, bytes, ProofRequest.witness()).toBytes();
  }
}
