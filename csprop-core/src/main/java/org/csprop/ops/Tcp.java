package org.csprop.ops;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;

/** Opens TCP connections. */
public final class Tcp {
  private Tcp() {}

  /**
   * Like {@link Socket#connect}, but an unreachable network is a {@link ConnectException} too. The
   * JDK reports it just as it does a connection that broke later.
   */
  public static void connect(Socket socket, InetSocketAddress address, int timeoutMillis)
      throws IOException {
    try {
      socket.connect(address, timeoutMillis);
    } catch (SocketException e) {
      if (e.getClass() != SocketException.class) {
        throw e;
      }
      ConnectException failure = new ConnectException(e.getMessage());
      failure.initCause(e);
      throw failure;
    }
  }
}
