package org.csprop.tls.wire;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.bouncycastle.util.BigIntegers;
import org.csprop.rsa.ProofException;
import org.csprop.rsa.ProofRequest;
import org.csprop.rsa.RsaKey;

/** The fields of a request's payload: byte strings with a 16-bit length, and keys made of two. */
final class Fields {
  private final ByteBuffer in;

  Fields(byte[] payload) {
    in = ByteBuffer.wrap(payload);
  }

  static byte[] write(byte[]... values) {
    int size = 0;
    for (byte[] value : values) {
      size += Character.BYTES + value.length;
    }
    ByteBuffer out = ByteBuffer.allocate(size);
    for (byte[] value : values) {
      out.putChar((char) value.length).put(value);
    }
    return out.array();
  }

  static byte[] write(RsaKey key) {
    return write(
        BigIntegers.asUnsignedByteArray(key.modulus()),
        BigIntegers.asUnsignedByteArray(key.exponent()));
  }

  static Refusal malformed(String problem) {
    return new Refusal(Refusal.Reason.MALFORMED, problem);
  }

  boolean hasMore() {
    return in.hasRemaining();
  }

  void end() throws Refusal {
    if (hasMore()) {
      throw malformed("the frame has " + in.remaining() + " bytes after its last field");
    }
  }

  int u16() throws Refusal {
    return ByteBuffer.wrap(take(Character.BYTES)).getChar();
  }

  byte[] bytes() throws Refusal {
    return take(u16());
  }

  RsaKey key() throws Refusal {
    byte[] modulus = bytes();
    try {
      return RsaKey.of(modulus, new BigInteger(1, bytes()));
    } catch (IllegalArgumentException e) {
      throw malformed(String.valueOf(e.getMessage()));
    }
  }

  static ProofRequest request(byte[] bytes) throws Refusal {
    try {
      return ProofRequest.parse(bytes);
    } catch (ProofException e) {
      throw malformed(e.getMessage());
    }
  }

  byte[] take(int length) throws Refusal {
    if (in.remaining() < length) {
      throw malformed("the frame ends inside a field");
    }
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }
}
