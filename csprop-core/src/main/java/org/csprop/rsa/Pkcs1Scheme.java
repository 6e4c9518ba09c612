package org.csprop.rsa;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x509.DigestInfo;
import org.bouncycastle.crypto.Signer;
import org.bouncycastle.crypto.signers.RSADigestSigner;

/**
 * PKCS#1 v1.5. The encoding is rebuilt and compared whole, never parsed: under e_low = 3, any slack
 * in a parser lets a cube root pass as a signature.
 */
final class Pkcs1Scheme extends SignatureScheme {
  /** 00 01, at least eight FF, and 00. */
  private static final int MIN_PADDING = 11;

  /** The DigestInfo, with a digest of zeros. */
  private final byte[] digestInfo;

  Pkcs1Scheme(Hash hash) {
    super(hash);
    var algorithm = new AlgorithmIdentifier(new ASN1ObjectIdentifier(hash.oid), DERNull.INSTANCE);
    try {
      digestInfo = new DigestInfo(algorithm, new byte[hash.length]).getEncoded(ASN1Encoding.DER);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  boolean fits(RsaKey key) {
    return key.length() >= digestInfo.length + MIN_PADDING;
  }

  @Override
  boolean needsResult() {
    return false;
  }

  @Override
  byte[] padding(RsaKey key) {
    byte[] encoded = new byte[key.length()];
    int start = encoded.length - digestInfo.length;
    encoded[1] = 1;
    Arrays.fill(encoded, 2, start - 1, (byte) 0xff);
    System.arraycopy(digestInfo, 0, encoded, start, digestInfo.length);
    return encoded;
  }

  @Override
  boolean encodes(RsaKey key, byte[] encoded, byte[] digest) {
    byte[] expected = padding(key);
    System.arraycopy(digest, 0, expected, expected.length - hash.length, hash.length);
    return Arrays.equals(expected, encoded);
  }

  @Override
  Signer newSigner() {
    return new RSADigestSigner(BouncyCastle.digest(hash));
  }
}
