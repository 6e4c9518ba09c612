package org.csprop.rsa;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.bouncycastle.util.BigIntegers;

/** The proof format written straight from its description, with no checks on what goes in. */
final class PlainProof {
  private PlainProof() {}

  static byte[] of(BigInteger n, int flags, long lowExponent, BigInteger base) {
    return of(n, flags, lowExponent, base, BigInteger.ZERO);
  }

  /** Lowers the last quotient by {@code slack}, which raises the result by that many N. */
  static byte[] of(BigInteger n, int flags, long lowExponent, BigInteger base, BigInteger slack) {
    int length = (n.bitLength() + 7) / 8;
    String steps =
        Long.toBinaryString(lowExponent).substring(1).replace("1", "SM").replace("0", "S");
    ByteArrayOutputStream quotients = new ByteArrayOutputStream();
    BigInteger x = base;
    for (int i = 0; i < steps.length(); i++) {
      BigInteger product = x.multiply(steps.charAt(i) == 'S' ? x : base);
      BigInteger q = product.divide(n).subtract(i == steps.length() - 1 ? slack : BigInteger.ZERO);
      x = product.subtract(q.multiply(n));
      quotients.writeBytes(BigIntegers.asUnsignedByteArray(length, q));
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(ByteBuffer.allocate(8).putLong(lowExponent).put(0, (byte) flags).array());
    out.writeBytes(BigIntegers.asUnsignedByteArray(length, base));
    if ((flags & 1) != 0) {
      out.writeBytes(BigIntegers.asUnsignedByteArray(length, x));
    }
    if ((flags & 2) != 0) {
      out.writeBytes(quotients.toByteArray());
    }
    return out.toByteArray();
  }
}
