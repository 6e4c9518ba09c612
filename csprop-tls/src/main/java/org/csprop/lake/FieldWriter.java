package org.csprop.lake;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.csprop.rsa.Hash;

/** Joins the fields of a message, a file's header or a hash's input. Numbers are big-endian. */
final class FieldWriter {
  private final List<byte[]> fields = new ArrayList<>();
  private int length;

  /** Starts the input of a hash or signature with the words that say what it is for. */
  static FieldWriter labelled(String purpose) {
    return new FieldWriter().counted(("CSProp LAKE 1 " + purpose).getBytes(US_ASCII));
  }

  FieldWriter u8(int value) {
    return fixed(new byte[] {(byte) value});
  }

  FieldWriter u16(int value) {
    if (value >>> Character.SIZE != 0) {
      throw new IllegalArgumentException(value + " does not fit 16 bits");
    }
    return fixed(new byte[] {(byte) (value >> Byte.SIZE), (byte) value});
  }

  FieldWriter i64(long value) {
    return fixed(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
  }

  FieldWriter instant(Instant value) {
    return i64(value.getEpochSecond());
  }

  /** Adds bytes, which are not copied until {@link #toBytes}. */
  FieldWriter fixed(byte[] value) {
    fields.add(value);
    length += value.length;
    return this;
  }

  FieldWriter counted(byte[] value) {
    return u16(value.length).fixed(value);
  }

  FieldWriter counted(FieldWriter nested) {
    u16(nested.length);
    nested.fields.forEach(this::fixed);
    return this;
  }

  byte[] toBytes() {
    ByteBuffer out = ByteBuffer.allocate(length);
    fields.forEach(out::put);
    return out.array();
  }

  byte[] hash() {
    return Hash.SHA256.digest(toBytes());
  }
}
