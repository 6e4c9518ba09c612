package org.csprop.tls.device.socket;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.SocketOption;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLSocket;

/** The client side of an {@link SSLSocket}, whose addresses and options are a plain socket's. */
@SuppressWarnings("UnsynchronizedOverridesSynchronized") // The plain socket does the locking.
public abstract class LayeredSocket extends SSLSocket {
  /** Replaced only while connecting. */
  volatile Socket plain;

  private final List<Setting<?>> beforeConnecting = new CopyOnWriteArrayList<>();

  private interface Setting<E extends IOException> {
    void apply(Socket socket) throws E;
  }

  LayeredSocket(Socket plain) {
    this.plain = plain;
  }

  /** A socket connects only once, so another try takes a new one, with the caller's settings. */
  final void replacePlain(Socket fresh) throws IOException {
    try {
      for (Setting<?> setting : beforeConnecting) {
        setting.apply(fresh);
      }
    } catch (IOException e) {
      fresh.close();
      throw e;
    }
    plain = fresh;
  }

  private <E extends IOException> void set(Setting<E> setting) throws E {
    setting.apply(plain);
    if (!plain.isConnected()) {
      beforeConnecting.add(setting);
    }
  }

  @Override
  public boolean getUseClientMode() {
    return true;
  }

  @Override
  public void setUseClientMode(boolean client) {
    if (!client) {
      throw new IllegalArgumentException("this socket is only a client");
    }
  }

  @Override
  public boolean getNeedClientAuth() {
    return false;
  }

  /** Means nothing to a client. */
  @Override
  public void setNeedClientAuth(boolean need) {}

  @Override
  public boolean getWantClientAuth() {
    return false;
  }

  /** Means nothing to a client. */
  @Override
  public void setWantClientAuth(boolean want) {}

  @Override
  public boolean getEnableSessionCreation() {
    return true;
  }

  @Override
  public void setEnableSessionCreation(boolean enable) {
    if (!enable) {
      throw new IllegalArgumentException("sessions are not resumed, so each must be created");
    }
  }

  @Override
  public void shutdownInput() throws IOException {
    throw new SocketException("the input of this socket cannot be closed alone");
  }

  @Override
  public <T> Socket setOption(SocketOption<T> name, T value) throws IOException {
    set(socket -> socket.setOption(name, value));
    return this;
  }

  @Override
  public <T> T getOption(SocketOption<T> name) throws IOException {
    return plain.getOption(name);
  }

  @Override
  public Set<SocketOption<?>> supportedOptions() {
    return plain.supportedOptions();
  }

  @Override
  public void bind(SocketAddress local) throws IOException {
    set(socket -> socket.bind(local));
  }

  @Override
  public boolean isBound() {
    return plain.isBound();
  }

  @Override
  public boolean isConnected() {
    return plain.isConnected();
  }

  @Override
  public InetAddress getInetAddress() {
    return plain.getInetAddress();
  }

  @Override
  public int getPort() {
    return plain.getPort();
  }

  @Override
  public SocketAddress getRemoteSocketAddress() {
    return plain.getRemoteSocketAddress();
  }

  @Override
  public InetAddress getLocalAddress() {
    return plain.getLocalAddress();
  }

  @Override
  public int getLocalPort() {
    return plain.getLocalPort();
  }

  @Override
  public SocketAddress getLocalSocketAddress() {
    return plain.getLocalSocketAddress();
  }

  @Override
  public int getSoTimeout() throws SocketException {
    return plain.getSoTimeout();
  }

  @Override
  public void setSoTimeout(int value) throws SocketException {
    set(socket -> socket.setSoTimeout(value));
  }

  @Override
  public boolean getTcpNoDelay() throws SocketException {
    return plain.getTcpNoDelay();
  }

  @Override
  public void setTcpNoDelay(boolean value) throws SocketException {
    set(socket -> socket.setTcpNoDelay(value));
  }

  @Override
  public boolean getKeepAlive() throws SocketException {
    return plain.getKeepAlive();
  }

  @Override
  public void setKeepAlive(boolean value) throws SocketException {
    set(socket -> socket.setKeepAlive(value));
  }

  @Override
  public boolean getReuseAddress() throws SocketException {
    return plain.getReuseAddress();
  }

  @Override
  public void setReuseAddress(boolean value) throws SocketException {
    set(socket -> socket.setReuseAddress(value));
  }

  @Override
  public int getSendBufferSize() throws SocketException {
    return plain.getSendBufferSize();
  }

  @Override
  public void setSendBufferSize(int value) throws SocketException {
    set(socket -> socket.setSendBufferSize(value));
  }

  @Override
  public int getReceiveBufferSize() throws SocketException {
    return plain.getReceiveBufferSize();
  }

  @Override
  public void setReceiveBufferSize(int value) throws SocketException {
    set(socket -> socket.setReceiveBufferSize(value));
  }

  @Override
  public int getTrafficClass() throws SocketException {
    return plain.getTrafficClass();
  }

  @Override
  public void setTrafficClass(int value) throws SocketException {
    set(socket -> socket.setTrafficClass(value));
  }

  @Override
  public int getSoLinger() throws SocketException {
    return plain.getSoLinger();
  }

  @Override
  public void setSoLinger(boolean on, int seconds) throws SocketException {
    set(socket -> socket.setSoLinger(on, seconds));
  }

  @Override
  public String toString() {
    return plain.toString();
  }
}
