package org.csprop.tls.device.handshake;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bouncycastle.tls.AlertDescription;
import org.bouncycastle.tls.HandshakeType;
import org.bouncycastle.tls.TlsClientProtocol;
import org.bouncycastle.tls.TlsFatalAlert;
import org.bouncycastle.tls.TlsUtils;
import org.jspecify.annotations.Nullable;

/**
 * Bouncy Castle's protocol engine, with two additions. Each direction can end alone, and the
 * origin's chain is checked while the origin is busy signing.
 */
public final class Protocol extends TlsClientProtocol {
  public final Handshake handshake;
  private final InputStream in;
  private final Closeable connection;
  private final AtomicBoolean outputEnded = new AtomicBoolean();
  private volatile boolean inputEnded;
  private boolean hasCheckedAhead;

  /** Ends the engine's loop of reads, which on its own stops only once both directions close. */
  private static final class EndOfInput extends EOFException {
    private static final long serialVersionUID = 1L;
  }

  /** Makes one that blocks on these streams. */
  public Protocol(Handshake handshake, InputStream in, OutputStream out, Closeable connection) {
    super(in, out);
    this.handshake = handshake;
    this.in = in;
    this.connection = connection;
  }

  /** Makes one that is offered records. It defers each message that could make it wait. */
  public Protocol(Handshake handshake) {
    this.handshake = handshake;
    in = InputStream.nullInputStream();
    connection = in;
  }

  /** Sends the ClientHello, and if it blocks, runs the whole handshake. */
  public void start() throws IOException {
    connect(handshake);
  }

  /** For when the origin is silent: if only its signature is missing, this checks its chain. */
  public void checkChainAhead() throws IOException {
    if (awaitsSignature()) {
      hasCheckedAhead = true;
      try {
        handshake.checkChainAhead();
      } catch (TlsFatalAlert e) {
        handleException(e.getAlertDescription(), "the chain was refused", e);
        throw e;
      } catch (RuntimeException e) {
        handleException(AlertDescription.internal_error, "the chain was not checked", e);
        throw new TlsFatalAlert(AlertDescription.internal_error, e);
      }
    }
  }

  private boolean awaitsSignature() {
    return connection_state == CS_SERVER_CERTIFICATE && !hasCheckedAhead;
  }

  /** Sends close_notify, and goes on reading. */
  public void endOutput() throws IOException {
    raiseAlertWarning(AlertDescription.close_notify, null);
  }

  /** Sends a fatal alert, and ends both directions. */
  public void abort(IOException cause) throws IOException {
    handleException(AlertDescription.internal_error, "the connection was given up", cause);
  }

  public boolean hasEndedOutput() {
    return outputEnded.get();
  }

  /** Tells whether the origin has sent close_notify. */
  public boolean hasEndedInput() {
    return inputEnded;
  }

  @Override
  public int readApplicationData(byte[] bytes, int offset, int length) throws IOException {
    try {
      return super.readApplicationData(bytes, offset, length);
    } catch (EndOfInput e) {
      return -1;
    }
  }

  @Override
  protected void safeReadRecord() throws IOException {
    if (inputEnded) {
      throw new EndOfInput();
    }
    // If the signature is here already, one request fetches its proof with those of the chain.
    if (awaitsSignature() && in.available() == 0) {
      checkChainAhead();
    }
    super.safeReadRecord();
  }

  @Override
  protected boolean shouldDeferHandshakeMessage(short type) {
    return connection_state != CS_END
        && connection_state != CS_CLIENT_FINISHED
        && type != HandshakeType.server_hello
        && type != HandshakeType.encrypted_extensions;
  }

  /** In TLS 1.3, close_notify ends only the direction that it was sent in. */
  @Override
  protected void handleAlertWarningMessage(short alert) throws IOException {
    if (alert == AlertDescription.close_notify && isConnected()) {
      inputEnded = true;
      if (TlsUtils.isTLSv13(getContext())) {
        return;
      }
    }
    super.handleAlertWarningMessage(alert);
  }

  @Override
  protected void raiseAlertWarning(short alert, @Nullable String message) throws IOException {
    if (alert != AlertDescription.close_notify || !outputEnded.getAndSet(true)) {
      super.raiseAlertWarning(alert, message);
    }
  }

  @Override
  protected void closeConnection() throws IOException {
    connection.close();
  }
}
