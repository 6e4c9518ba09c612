package org.csprop.tls.device.engine;

import java.security.Principal;
import java.util.Objects;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSession;
import javax.net.ssl.X509ExtendedKeyManager;
import javax.net.ssl.X509KeyManager;
import org.csprop.tls.device.handshake.Caller;
import org.csprop.tls.device.handshake.Offer;
import org.csprop.tls.device.handshake.TlsSettings;
import org.csprop.tls.device.policy.Suite;
import org.csprop.tls.device.trust.DialledName;
import org.csprop.tls.device.trust.HostName;
import org.jspecify.annotations.Nullable;

/** The settings of an {@link SSLEngine} that is only ever a client. */
abstract class ClientEngine extends SSLEngine implements Caller {
  final TlsSettings settings;
  final Offer offer;

  ClientEngine(TlsSettings settings, @Nullable String host, int port) {
    super(host, port);
    this.settings = settings;
    offer = new Offer(settings.suites, settings.policy);
  }

  @Override
  public DialledName dialled() {
    return DialledName.of(Objects.requireNonNullElse(getPeerHost(), ""));
  }

  @Override
  public int peerPort() {
    return getPeerPort();
  }

  @Override
  public boolean hasResolved(HostName name) {
    return false;
  }

  @Override
  public @Nullable String chooseAlias(
      X509KeyManager keys, String[] keyTypes, Principal @Nullable [] issuers) {
    return keys instanceof X509ExtendedKeyManager
        ? ((X509ExtendedKeyManager) keys).chooseEngineClientAlias(keyTypes, issuers, this)
        : keys.chooseClientAlias(keyTypes, issuers, null);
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

  @Override
  public @Nullable SSLSession getHandshakeSession() {
    return null;
  }

  @Override
  public @Nullable String getHandshakeApplicationProtocol() {
    return null;
  }

  @Override
  public boolean getUseClientMode() {
    return true;
  }

  @Override
  public void setUseClientMode(boolean client) {
    if (!client) {
      throw new IllegalArgumentException("this engine is only a client");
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
}
