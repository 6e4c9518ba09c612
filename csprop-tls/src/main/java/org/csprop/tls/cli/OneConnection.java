package org.csprop.tls.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Objects;
import javax.net.ssl.SSLSocketFactory;
import org.csprop.tls.device.PropagatingSocketFactory;
import org.csprop.tls.device.socket.TlsSocket;
import org.jspecify.annotations.Nullable;

/**
 * Hands {@code HttpsURLConnection} a single socket. Left alone it would send its request again on a
 * second one, and lose the cause of the first failure.
 */
final class OneConnection extends SSLSocketFactory {
  private final PropagatingSocketFactory factory;
  private @Nullable TlsSocket socket;

  OneConnection(PropagatingSocketFactory factory) {
    this.factory = factory;
  }

  TlsSocket socket() {
    return Objects.requireNonNull(socket);
  }

  @Override
  public Socket createSocket() throws IOException {
    if (socket != null) {
      throw noOther();
    }
    socket = (TlsSocket) factory.createSocket();
    return socket;
  }

  @Override
  public Socket createSocket(Socket connected, String host, int port, boolean autoClose)
      throws IOException {
    throw noOther();
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    throw noOther();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    throw noOther();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    throw noOther();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    throw noOther();
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return factory.getDefaultCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return factory.getSupportedCipherSuites();
  }

  private static IOException noOther() {
    return new IOException("the connection ended before the head of an HTTP reply had come");
  }
}
