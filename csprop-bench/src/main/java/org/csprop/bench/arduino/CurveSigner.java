package org.csprop.bench.arduino;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.params.ECDomainParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.signers.ECDSASigner;
import org.bouncycastle.crypto.signers.HMacDSAKCalculator;
import org.bouncycastle.crypto.signers.PlainDSAEncoding;
import org.csprop.curve.Curve;
import org.csprop.curve.EcdsaKey;
import org.csprop.curve.EcdsaSignature;
import org.csprop.rsa.Hash;

/** An ECDSA key pair whose signatures are the same in every run. It is no secret. */
final class CurveSigner {
  final EcdsaKey key;
  private final ECPrivateKeyParameters secret;

  CurveSigner(Curve curve) {
    var domain = new ECDomainParameters(CustomNamedCurves.getByName(curve.toString()));
    BigInteger d = new BigInteger(1, Hash.SHA224.digest(curve.name().getBytes(US_ASCII)));
    secret = new ECPrivateKeyParameters(d, domain);
    byte[] point = domain.getG().multiply(d).getEncoded(false);
    key = EcdsaKey.of(curve, Arrays.copyOfRange(point, 1, point.length));
  }

  /** Returns r and s. */
  byte[] sign(byte[] digest) {
    ECDSASigner signer = new ECDSASigner(new HMacDSAKCalculator(new SHA256Digest()));
    signer.init(true, secret);
    BigInteger[] pair = signer.generateSignature(digest);
    return PlainDSAEncoding.INSTANCE.encode(secret.getParameters().getN(), pair[0], pair[1]);
  }

  /** Returns a gateway's proof of that signature. */
  byte[] prove(byte[] digest) throws GeneralSecurityException {
    return key.prove(digest, EcdsaSignature.fromPair(key.curve(), sign(digest)));
  }
}
