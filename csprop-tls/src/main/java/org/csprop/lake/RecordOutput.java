package org.csprop.lake;

import java.io.IOException;
import java.io.OutputStream;

/** Sends each write as one record. Closing it sends the end, and leaves the socket open. */
final class RecordOutput extends OutputStream {
  private final OutputStream wire;
  private final RecordCipher cipher;

  RecordOutput(OutputStream wire, RecordCipher cipher) {
    this.wire = wire;
    this.cipher = cipher;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  /** Takes 1 to {@link RecordCipher#MAX_DATA} bytes. */
  @Override
  public synchronized void write(byte[] data, int offset, int length) throws IOException {
    wire.write(cipher.seal(data, offset, length));
  }

  @Override
  public void close() throws IOException {
    write(new byte[0], 0, 0);
  }
}
