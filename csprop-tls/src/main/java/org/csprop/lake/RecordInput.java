package org.csprop.lake;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.csprop.ops.Printable;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that the other side sent. It ends only at an authentic end, and after a false record it
 * gives nothing more. A read that times out may be tried again.
 */
final class RecordInput extends InputStream {
  private final InputStream wire;
  private final RecordCipher cipher;
  private final byte[] header = new byte[RecordCipher.HEADER];
  private byte @Nullable [] body;
  private int filled;
  private ByteBuffer data = ByteBuffer.allocate(0);
  private boolean ended;
  private @Nullable LakeException failure;

  RecordInput(InputStream wire, RecordCipher cipher) {
    this.wire = wire;
    this.cipher = cipher;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public synchronized int read(byte[] buffer, int offset, int length) throws IOException {
    Objects.checkFromIndexSize(offset, length, buffer.length);
    if (length == 0) {
      return 0;
    }
    if (!data.hasRemaining() && !ended) {
      nextRecord();
    }
    int count = Math.min(length, data.remaining());
    data.get(buffer, offset, count);
    return ended ? -1 : count;
  }

  @Override
  public synchronized int available() {
    return data.remaining();
  }

  private void nextRecord() throws IOException {
    if (failure != null) {
      throw new LakeException(failure.reason(), Printable.of(failure), failure);
    }
    try {
      data = ByteBuffer.wrap(cipher.open(nextBody()));
      ended = !data.hasRemaining();
    } catch (LakeException e) {
      failure = e;
      throw e;
    }
  }

  private byte[] nextBody() throws IOException {
    if (body == null) {
      int length = ByteBuffer.wrap(fill(header)).getChar();
      if (length > RecordCipher.MAX_DATA) {
        throw LakeException.malformed(
            "the other side broke off, or sent a record that is too long");
      }
      body = new byte[length + RecordCipher.TAG];
    }
    byte[] whole = fill(body);
    body = null;
    return whole;
  }

  private byte[] fill(byte[] part) throws IOException {
    while (filled < part.length) {
      int count = wire.read(part, filled, part.length - filled);
      if (count < 0) {
        throw new EOFException("the stream was cut short");
      }
      filled += count;
    }
    filled = 0;
    return part;
  }
}
