package org.csprop.lake;

import java.nio.ByteBuffer;
import java.time.Instant;

/** Reads what a {@link FieldWriter} wrote, and refuses anything short or long. */
final class FieldReader {
  private final ByteBuffer in;

  FieldReader(byte[] bytes) {
    in = ByteBuffer.wrap(bytes);
  }

  int u8() throws LakeException {
    return Byte.toUnsignedInt(need(1).get());
  }

  int u16() throws LakeException {
    return need(Character.BYTES).getChar();
  }

  long i64() throws LakeException {
    return need(Long.BYTES).getLong();
  }

  /** Reads seconds since 1970. */
  Instant instant() throws LakeException {
    long seconds = i64();
    if (seconds < 0 || seconds > Instant.MAX.getEpochSecond()) {
      throw LakeException.malformed("a time is out of range");
    }
    return Instant.ofEpochSecond(seconds);
  }

  byte[] fixed(int length) throws LakeException {
    need(length);
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  /** Reads bytes that follow their 16-bit length. */
  byte[] counted() throws LakeException {
    return fixed(u16());
  }

  boolean hasMore() {
    return in.hasRemaining();
  }

  void end() throws LakeException {
    if (hasMore()) {
      throw LakeException.malformed(in.remaining() + " bytes follow the last field");
    }
  }

  private ByteBuffer need(int length) throws LakeException {
    if (in.remaining() < length) {
      throw LakeException.malformed("it ends inside a field");
    }
    return in;
  }
}
