package org.csprop.tls.device.socket;

import java.io.IOException;
import java.io.OutputStream;
import java.net.SocketException;
import java.util.concurrent.atomic.AtomicInteger;
import org.csprop.tls.device.handshake.Protocol;

/** What a socket writes. */
final class TlsOutput extends OutputStream {
  private final TlsSocket socket;
  private final AtomicInteger writers = new AtomicInteger();

  TlsOutput(TlsSocket socket) {
    this.socket = socket;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    Protocol protocol = socket.open();
    if (protocol.hasEndedOutput()) {
      throw new SocketException("Socket output is shutdown");
    }
    writers.incrementAndGet();
    try {
      protocol.writeApplicationData(bytes, offset, length);
    } finally {
      writers.decrementAndGet();
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  boolean isWriting() {
    return writers.get() > 0;
  }
}
