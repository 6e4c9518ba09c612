package org.csprop.bench.tls;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/** Gives a device its unconnected sockets to the gateway, which is all that it asks for. */
final class Sockets extends SocketFactory {
  private final Source source;

  interface Source {
    Socket get() throws IOException;
  }

  Sockets(Source source) {
    this.source = source;
  }

  @Override
  public Socket createSocket() throws IOException {
    return source.get();
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException();
  }
}
