package org.csprop.tls.device.socket;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.security.Principal;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.HandshakeCompletedEvent;
import javax.net.ssl.HandshakeCompletedListener;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.X509KeyManager;
import org.csprop.tls.device.handshake.Caller;
import org.csprop.tls.device.handshake.Handshake;
import org.csprop.tls.device.handshake.Offer;
import org.csprop.tls.device.handshake.Protocol;
import org.csprop.tls.device.handshake.Session;
import org.csprop.tls.device.handshake.TlsSettings;
import org.csprop.tls.device.link.ProofSupply;
import org.csprop.tls.device.link.RelayInput;
import org.csprop.tls.device.policy.Suite;
import org.csprop.tls.device.trust.DialledName;
import org.csprop.tls.device.trust.HostName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One TLS connection. The first read, write or {@link #startHandshake} runs the handshake. */
public final class TlsSocket extends LayeredSocket implements Caller {
  private static final Logger LOG = LoggerFactory.getLogger(TlsSocket.class);

  private final TlsSettings settings;
  private final Offer offer;
  private final List<HandshakeCompletedListener> listeners = new CopyOnWriteArrayList<>();
  private final Object handshakeLock = new Object();
  private final TlsInput input = new TlsInput(this);
  private final TlsOutput output = new TlsOutput(this);
  private DialledName host = DialledName.of("");
  private int port = -1;
  private boolean ownsPlain = true;
  private @Nullable InetSocketAddress relay;
  private String resolvedName = "";
  private volatile boolean closed;
  private volatile @Nullable Session session;

  /** Set only by a handshake that succeeded. */
  private volatile @Nullable Protocol established;

  private @Nullable IOException failure;

  public TlsSocket(TlsSettings settings, Socket plain) {
    super(plain);
    this.settings = settings;
    offer = new Offer(settings.suites, settings.policy);
  }

  public TlsSocket layered(@Nullable String originHost, int originPort, boolean autoClose) {
    if (originHost != null && !originHost.isEmpty()) {
      host = DialledName.of(originHost);
    } else if (plain.getInetAddress() != null) {
      host = DialledName.of(plain.getInetAddress());
    } else {
      throw new IllegalArgumentException("no host was given, and the socket has no address");
    }
    port = originPort;
    ownsPlain = autoClose;
    return this;
  }

  @Override
  public void connect(SocketAddress endpoint, int timeout) throws IOException {
    if (!(endpoint instanceof InetSocketAddress)) {
      throw new IllegalArgumentException("unsupported address type");
    }
    connectTo(DialledName.of((InetSocketAddress) endpoint), (InetSocketAddress) endpoint, timeout);
  }

  /** Connects to an endpoint of the host whose name will be checked. */
  public void connectTo(DialledName originHost, InetSocketAddress endpoint, int timeout)
      throws IOException {
    if (isConnected()) {
      throw new SocketException("already connected");
    }
    host = originHost;
    port = endpoint.getPort();
    if (isClosed()) {
      throw new SocketException("Socket is closed");
    }
    Connector connector = new Connector(settings, this);
    try {
      connector.connect(host, endpoint, timeout);
    } catch (IOException e) {
      close();
      throw e;
    }
    relay = connector.relay;
    resolvedName = connector.resolvedName;
  }

  @Override
  public DialledName dialled() {
    return host;
  }

  @Override
  public int peerPort() {
    return port;
  }

  @Override
  public boolean hasResolved(HostName name) {
    return resolvedName.equals(name.toString());
  }

  @Override
  public @Nullable String chooseAlias(
      X509KeyManager keys, String[] keyTypes, Principal @Nullable [] issuers) {
    return keys.chooseClientAlias(keyTypes, issuers, this);
  }

  /** Runs the one handshake; there is no renegotiation. */
  @Override
  public void startHandshake() throws IOException {
    protocol();
  }

  private Protocol protocol() throws IOException {
    Protocol protocol = established;
    if (protocol != null) {
      return protocol;
    }
    if (Thread.holdsLock(handshakeLock)) {
      throw new SSLException("a callback of the handshake cannot use the connection");
    }
    synchronized (handshakeLock) {
      if (failure != null) {
        throw failure;
      }
      if (closed || !isConnected()) {
        throw new SocketException(closed ? "Socket is closed" : "Socket is not connected");
      }
      try {
        return established != null ? established : handshake();
      } catch (IOException e) {
        failure = e;
        abandon();
        throw e;
      } catch (Throwable e) {
        abandon();
        throw e;
      }
    }
  }

  private void abandon() throws IOException {
    session = null;
    close();
  }

  private Protocol handshake() throws IOException {
    ProofSupply supply = new ProofSupply(settings.gateways);
    Handshake handshake = new Handshake(settings, offer, this, supply);
    Protocol protocol =
        new Protocol(handshake, fromOrigin(supply), plain.getOutputStream(), this::closePlain);
    Session result;
    try {
      protocol.start();
      result = handshake.finish();
    } catch (IOException e) {
      // The origin may be at fault, but a relay that spoils every handshake must not be kept.
      if (relay != null) {
        settings.gateways.rotation.demote(relay);
      }
      throw handshake.explain(e);
    }
    session = result;
    handshake.report(result);
    established = protocol;
    listeners.forEach(each -> each.handshakeCompleted(new HandshakeCompletedEvent(this, result)));
    return protocol;
  }

  private InputStream fromOrigin(ProofSupply supply) throws IOException {
    InetSocketAddress gateway = relay;
    InputStream in = plain.getInputStream();
    return gateway == null
        ? in
        : new RelayInput(
            in, (label, proof) -> supply.push(label, new ProofSupply.Reply(gateway, proof)));
  }

  @Override
  public TlsInput getInputStream() {
    return input;
  }

  @Override
  public OutputStream getOutputStream() {
    return output;
  }

  @Nullable Protocol established() {
    return established;
  }

  /** Returns the connection, after its handshake if that has not run. */
  Protocol open() throws IOException {
    Protocol protocol = protocol();
    if (closed) {
      throw new SocketException("Socket is closed");
    }
    return protocol;
  }

  /** Takes no lock of ours, so that it can end a handshake or a read on another thread. */
  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized")
  public void close() throws IOException {
    closed = true;
    Protocol protocol = established;
    try {
      // close_notify would wait behind a blocked write, which this call is often meant to end.
      if (protocol != null && !output.isWriting()) {
        protocol.close();
      }
    } catch (IOException e) {
      LOG.debug("the origin had gone before close_notify", e);
    } finally {
      closePlain();
    }
  }

  /** Sends close_notify. Under TLS 1.2 the origin may answer by closing its direction too. */
  @Override
  public void shutdownOutput() throws IOException {
    open().endOutput();
  }

  @Override
  public boolean isOutputShutdown() {
    Protocol protocol = established;
    return protocol != null && protocol.hasEndedOutput();
  }

  private void closePlain() throws IOException {
    if (ownsPlain) {
      plain.close();
    }
  }

  /** Returns a plain socket for one more try at connecting. It is closed if this socket is. */
  Socket unusedPlain() throws IOException {
    if (plain.isClosed()) {
      replacePlain(settings.gateways.sideChannel.newSocket());
    }
    if (closed) {
      plain.close();
    }
    return plain;
  }

  boolean wasClosedByCaller() {
    return closed;
  }

  @Override
  public boolean isClosed() {
    return closed || plain.isClosed();
  }

  @Override
  public SSLSession getSession() {
    try {
      startHandshake();
    } catch (IOException e) {
      LOG.debug("no session with {}", host, e);
    }
    Session result = session;
    return result != null ? result : Session.failed(host.toString(), port);
  }

  @Override
  public @Nullable SSLSession getHandshakeSession() {
    return null;
  }

  @Override
  public @Nullable String getHandshakeApplicationProtocol() {
    return null;
  }

  @Override
  public @Nullable String getApplicationProtocol() {
    Session result = session;
    return result == null ? null : result.applicationProtocol;
  }

  @Override
  public void addHandshakeCompletedListener(HandshakeCompletedListener listener) {
    listeners.add(listener);
  }

  @Override
  public void removeHandshakeCompletedListener(HandshakeCompletedListener listener) {
    if (!listeners.remove(listener)) {
      throw new IllegalArgumentException("the listener is not registered");
    }
  }

  @Override
  public SSLParameters getSSLParameters() {
    return offer.toParameters();
  }

  @Override
  public void setSSLParameters(SSLParameters parameters) {
    offer.apply(parameters);
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return Suite.names(settings.suites);
  }

  @Override
  public String[] getEnabledCipherSuites() {
    return getSSLParameters().getCipherSuites();
  }

  @Override
  public void setEnabledCipherSuites(String[] names) {
    offer.enableSuites(names);
  }

  @Override
  public String[] getSupportedProtocols() {
    return offer.supportedProtocols();
  }

  @Override
  public String[] getEnabledProtocols() {
    return getSSLParameters().getProtocols();
  }

  @Override
  public void setEnabledProtocols(String[] names) {
    offer.enableProtocols(names);
  }
}
