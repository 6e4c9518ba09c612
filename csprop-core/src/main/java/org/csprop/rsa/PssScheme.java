package org.csprop.rsa;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import org.bouncycastle.crypto.Signer;
import org.bouncycastle.crypto.engines.RSABlindedEngine;
import org.bouncycastle.crypto.signers.PSSSigner;

/** PSS, by RFC 8017 section 9.1.2. Every bit of the encoding is either checked or salt. */
final class PssScheme extends SignatureScheme {
  static final int ANY_SALT = -1;

  private static final byte TRAILER = (byte) 0xbc;
  private static final int HASHED_ZEROS = 8;

  private final int saltLength;

  PssScheme(Hash hash, int saltLength) {
    super(hash);
    this.saltLength = saltLength;
  }

  @Override
  boolean fits(RsaKey key) {
    return encodedLength(key) - hash.length - 2 >= Math.max(saltLength, 0);
  }

  @Override
  boolean needsResult() {
    return true;
  }

  @Override
  byte[] padding(RsaKey key) {
    return new byte[0];
  }

  @Override
  boolean encodes(RsaKey key, byte[] encoded, byte[] digest) {
    // The encoding has one bit fewer than N, which makes it a byte shorter when N has 8k+1 bits.
    int topBits = (key.bits() - 1) % 8;
    int trailer = encoded.length - 1;
    if ((encoded[0] & 0xff) >>> topBits != 0 || encoded[trailer] != TRAILER) {
      return false;
    }
    int seedStart = trailer - hash.length;
    byte[] seed = Arrays.copyOfRange(encoded, seedStart, trailer);
    byte[] block = Arrays.copyOfRange(encoded, encoded.length - encodedLength(key), seedStart);
    hash.mask(block, seed);
    if (topBits != 0) {
      block[0] &= (byte) ((1 << topBits) - 1);
    }

    int separator = 0;
    while (separator < block.length - 1 && block[separator] == 0) {
      separator++;
    }
    int saltFound = block.length - separator - 1;
    if (block[separator] != 1 || (saltLength != ANY_SALT && saltFound != saltLength)) {
      return false;
    }
    ByteBuffer hashed = ByteBuffer.allocate(HASHED_ZEROS + digest.length + saltFound);
    hashed.position(HASHED_ZEROS).put(digest).put(block, separator + 1, saltFound);
    return MessageDigest.isEqual(seed, hash.digest(hashed.array()));
  }

  @Override
  Signer newSigner() {
    int length = saltLength == ANY_SALT ? hash.length : saltLength;
    return new PSSSigner(new RSABlindedEngine(), BouncyCastle.digest(hash), length);
  }

  private static int encodedLength(RsaKey key) {
    return (key.bits() + 6) / 8;
  }
}
