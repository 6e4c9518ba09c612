package org.csprop.dnssec.device;

import java.math.BigInteger;
import java.security.SignatureException;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.bouncycastle.math.ec.rfc8032.Ed448;
import org.bouncycastle.util.Arrays;
import org.csprop.rsa.Hash;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DNSSEC.Algorithm;

/**
 * ECDSA (RFC 6605) and EdDSA (RFC 8080), which no gateway can help with. Bouncy Castle verifies
 * them, since Java 11 has no EdDSA.
 */
final class CurveSignatures {
  private static final ECDomainParameters P256 = domain("secp256r1");
  private static final ECDomainParameters P384 = domain("secp384r1");
  private static final byte UNCOMPRESSED = 4;

  private CurveSignatures() {}

  static void verify(DNSKEYRecord key, byte[] data, byte[] signature) throws SignatureException {
    if (!holds(key.getAlgorithm(), key.getKey(), data, signature)) {
      throw new SignatureException("the signature does not match the records and key");
    }
  }

  private static boolean holds(int algorithm, byte[] key, byte[] data, byte[] signature) {
    switch (algorithm) {
      case Algorithm.ECDSAP256SHA256:
        return ecdsa(P256, key, Hash.SHA256.digest(data), signature);
      case Algorithm.ECDSAP384SHA384:
        return ecdsa(P384, key, Hash.SHA384.digest(data), signature);
      case Algorithm.ED25519:
        return key.length == Ed25519.PUBLIC_KEY_SIZE
            && signature.length == Ed25519.SIGNATURE_SIZE
            && Ed25519.verify(signature, 0, key, 0, data, 0, data.length);
      case Algorithm.ED448:
        return key.length == Ed448.PUBLIC_KEY_SIZE
            && signature.length == Ed448.SIGNATURE_SIZE
            && Ed448.verify(signature, 0, key, 0, new byte[0], data, 0, data.length);
      default:
        return false;
    }
  }

  /** On both curves a coordinate, r and s are each as long as the digest. */
  private static boolean ecdsa(
      ECDomainParameters domain, byte[] key, byte[] digest, byte[] signature) {
    int size = digest.length;
    if (signature.length != 2 * size) {
      return false;
    }
    ECDSASigner signer = new ECDSASigner();
    try {
      ECPoint point = domain.getCurve().decodePoint(Arrays.prepend(key, UNCOMPRESSED));
      signer.init(false, new ECPublicKeyParameters(point, domain));
    } catch (IllegalArgumentException notOnTheCurve) {
      return false;
    }
    return signer.verifySignature(
        digest, new BigInteger(1, signature, 0, size), new BigInteger(1, signature, size, size));
  }

  private static ECDomainParameters domain(String name) {
    return new ECDomainParameters(CustomNamedCurves.getByName(name));
  }
}
