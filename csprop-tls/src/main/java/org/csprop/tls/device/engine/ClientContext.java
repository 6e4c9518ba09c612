package org.csprop.tls.device.engine;

import java.security.KeyManagementException;
import java.security.Provider;
import java.security.SecureRandom;
import java.util.Collections;
import java.util.Enumeration;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLContextSpi;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocketFactory;
import javax.net.ssl.SSLSession;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManager;
import org.csprop.tls.device.handshake.TlsSettings;
import org.jspecify.annotations.Nullable;

/** A factory's sockets and engines, for libraries that take an {@link SSLContext}. */
public final class ClientContext extends SSLContext {
  public ClientContext(TlsSettings settings, SSLSocketFactory sockets) {
    super(new Spi(settings, sockets), new Maker(), "TLS");
  }

  /** Only names the context. It is never installed. */
  private static final class Maker extends Provider {
    private static final long serialVersionUID = 1L;

    Maker() {
      super("CSProp", "1", "TLS with signatures proven by an untrusted gateway");
    }
  }

  private static final class Spi extends SSLContextSpi {
    private final TlsSettings settings;
    private final SSLSocketFactory sockets;
    private final SSLSessionContext sessions = new NoSessions();

    Spi(TlsSettings settings, SSLSocketFactory sockets) {
      this.settings = settings;
      this.sockets = sockets;
    }

    /** Ignoring the managers would trust other roots than the caller thinks. */
    @Override
    protected void engineInit(
        KeyManager @Nullable [] keys,
        TrustManager @Nullable [] trust,
        @Nullable SecureRandom random)
        throws KeyManagementException {
      throw new KeyManagementException(
          "this context is ready for use; give keys and roots to the factory's builder");
    }

    @Override
    protected SSLSocketFactory engineGetSocketFactory() {
      return sockets;
    }

    @Override
    protected SSLServerSocketFactory engineGetServerSocketFactory() {
      throw new UnsupportedOperationException("this context is only for clients");
    }

    @Override
    protected SSLEngine engineCreateSSLEngine() {
      return new TlsEngine(settings, null, -1);
    }

    @Override
    protected SSLEngine engineCreateSSLEngine(@Nullable String host, int port) {
      return new TlsEngine(settings, host, port);
    }

    @Override
    protected @Nullable SSLSessionContext engineGetServerSessionContext() {
      return null;
    }

    @Override
    protected SSLSessionContext engineGetClientSessionContext() {
      return sessions;
    }

    @Override
    protected SSLParameters engineGetDefaultSSLParameters() {
      return engineCreateSSLEngine().getSSLParameters();
    }

    @Override
    protected SSLParameters engineGetSupportedSSLParameters() {
      SSLEngine engine = engineCreateSSLEngine();
      return new SSLParameters(engine.getSupportedCipherSuites(), engine.getSupportedProtocols());
    }
  }

  /** Sessions are not resumed, but libraries size the cache without asking whether there is one. */
  private static final class NoSessions implements SSLSessionContext {
    private volatile int seconds;
    private volatile int size;

    @Override
    public @Nullable SSLSession getSession(byte[] id) {
      return null;
    }

    @Override
    public Enumeration<byte[]> getIds() {
      return Collections.emptyEnumeration();
    }

    @Override
    public void setSessionTimeout(int timeout) {
      seconds = timeout;
    }

    @Override
    public int getSessionTimeout() {
      return seconds;
    }

    @Override
    public void setSessionCacheSize(int count) {
      size = count;
    }

    @Override
    public int getSessionCacheSize() {
      return size;
    }
  }
}
