package org.csprop.tls.device.socket;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.util.Optional;
import org.bouncycastle.tls.TlsException;
import org.csprop.tls.device.handshake.Protocol;
import org.jspecify.annotations.Nullable;

/** What a socket reads. It remembers how that ended, which a library on top may hide. */
public final class TlsInput extends InputStream {
  private final TlsSocket socket;
  private volatile boolean hasReadData;
  private volatile @Nullable IOException failure;

  TlsInput(TlsSocket socket) {
    this.socket = socket;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    Protocol protocol = socket.open();
    try {
      int count = protocol.readApplicationData(bytes, offset, length);
      // A close on another thread must not look like the origin's end of the data.
      if (count < 0 && socket.wasClosedByCaller()) {
        throw new SocketException("Socket is closed");
      }
      if (count > 0) {
        hasReadData = true;
      }
      return count;
    } catch (SocketTimeoutException e) {
      throw e;
    } catch (IOException e) {
      boolean isTls = e instanceof TlsException || e instanceof EOFException;
      IOException explained = isTls ? protocol.handshake.explainLater(e) : e;
      failure = failure == null ? explained : failure;
      throw explained;
    }
  }

  @Override
  public int available() {
    Protocol protocol = socket.established();
    return protocol == null ? 0 : protocol.applicationDataAvailable();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  /** Tells whether any read has returned data. */
  public boolean hasReadData() {
    return hasReadData;
  }

  /** Returns the first failure of a read. */
  public Optional<IOException> failure() {
    return Optional.ofNullable(failure);
  }

  /** Tells whether a read has met the end of the origin's data, with close_notify or without. */
  public boolean hasEnded() {
    Protocol protocol = socket.established();
    return (protocol != null && protocol.hasEndedInput())
        || failure().filter(failed -> failed.getCause() instanceof EOFException).isPresent();
  }
}
