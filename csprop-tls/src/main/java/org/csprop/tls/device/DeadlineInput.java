package org.csprop.tls.device;

import java.io.FilterInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.csprop.ops.Deadline;

/** A socket's input under one time limit for all reads. It changes the socket's timeout. */
final class DeadlineInput extends FilterInputStream {
  private final Socket socket;
  private final Deadline deadline;

  DeadlineInput(Socket socket, Deadline deadline) throws IOException {
    super(socket.getInputStream());
    this.socket = socket;
    this.deadline = deadline;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    socket.setSoTimeout(deadline.remainingMillis());
    try {
      return in.read(bytes, offset, length);
    } catch (SocketTimeoutException e) {
      throw deadline.expired();
    }
  }
}
