package org.csprop.tls.device.engine;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLEngineResult.Status;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLSession;
import org.bouncycastle.tls.RecordFormat;
import org.bouncycastle.tls.RecordPreview;
import org.csprop.ops.Printable;
import org.csprop.tls.device.handshake.Handshake;
import org.csprop.tls.device.handshake.Protocol;
import org.csprop.tls.device.handshake.Session;
import org.csprop.tls.device.handshake.TlsSettings;
import org.csprop.tls.device.link.ProofSupply;
import org.jspecify.annotations.Nullable;

/**
 * One TLS connection for a caller that moves the bytes itself. Whatever may wait, for a gateway, a
 * resolver or a key in hardware, is a delegated task. The task holds no lock: while it is due, it
 * alone touches the protocol, and every other call returns at once.
 */
final class TlsEngine extends ClientEngine {
  private enum Task {
    NONE,
    DUE,
    HANDED_OUT
  }

  private @Nullable Protocol protocol;
  private Task task = Task.NONE;

  /** Set only by a handshake that succeeded. No application data moves before. */
  private volatile @Nullable Session session;

  /** Whether the caller had nothing behind the last record. */
  private boolean isOriginSilent;

  private boolean isFinishUnreported;
  private boolean isInboundClosed;
  private boolean isOutboundClosed;
  private @Nullable SSLException failure;
  private boolean isFailureUnreported;

  TlsEngine(TlsSettings settings, @Nullable String host, int port) {
    super(settings, host, port);
  }

  /** Starts the one handshake; there is no renegotiation. */
  @Override
  public synchronized void beginHandshake() throws SSLException {
    if (failure != null) {
      throw reported(failure);
    }
    if (protocol != null) {
      return;
    }
    if (isInboundClosed || isOutboundClosed) {
      throw new SSLException("the engine is closed");
    }
    try {
      protocol =
          new Protocol(new Handshake(settings, offer, this, new ProofSupply(settings.gateways)));
      protocol.start();
    } catch (IOException e) {
      throw reported(fail(e));
    }
  }

  @Override
  public synchronized SSLEngineResult wrap(
      ByteBuffer[] sources, int offset, int length, ByteBuffer out) throws SSLException {
    Objects.checkFromIndexSize(offset, length, sources.length);
    if (out.isReadOnly()) {
      throw new ReadOnlyBufferException();
    }
    if (failure != null && isFailureUnreported) {
      throw reported(failure);
    }
    Protocol tls = started();
    if (tls == null || task != Task.NONE) {
      return result(isOutboundDone() ? Status.CLOSED : Status.OK, 0, 0);
    }
    int consumed = 0;
    if (takesData()) {
      try {
        RecordPreview next =
            tls.previewOutputRecord(
                Buffers.remaining(sources, offset, length, tls.getApplicationDataLimit()));
        if (next.getRecordSize() > out.remaining()) {
          return result(Status.BUFFER_OVERFLOW, 0, 0);
        }
        consumed = next.getContentLimit();
        tls.writeApplicationData(Buffers.gather(sources, offset, consumed), 0, consumed);
      } catch (IOException e) {
        throw reported(fail(e));
      }
    }
    int produced = 0;
    while (hasOutput() && tls.previewOutputRecord() <= out.remaining()) {
      produced += tls.readOutput(out, tls.previewOutputRecord());
    }
    if (produced == 0 && hasOutput()) {
      return result(Status.BUFFER_OVERFLOW, 0, 0);
    }
    return result(isOutboundDone() ? Status.CLOSED : Status.OK, consumed, produced);
  }

  /** Takes one whole record at a time. */
  @Override
  public synchronized SSLEngineResult unwrap(
      ByteBuffer in, ByteBuffer[] targets, int offset, int length) throws SSLException {
    Objects.checkFromIndexSize(offset, length, targets.length);
    for (int i = offset; i < offset + length; i++) {
      if (targets[i].isReadOnly()) {
        throw new ReadOnlyBufferException();
      }
    }
    if (failure != null) {
      throw reported(failure);
    }
    Protocol tls = started();
    if (tls == null || isInboundClosed) {
      // What follows the end is dropped, or HttpClient would offer it again for ever.
      int rest = in.remaining();
      in.position(in.limit());
      return result(Status.CLOSED, rest, 0);
    }
    // Taking nothing while there is output keeps an origin from piling up our answers.
    if (task != Task.NONE || hasOutput()) {
      return result(Status.OK, 0, 0);
    }
    if (in.remaining() < RecordFormat.FRAGMENT_OFFSET) {
      return result(Status.BUFFER_UNDERFLOW, 0, 0);
    }
    try {
      byte[] header = new byte[RecordFormat.FRAGMENT_OFFSET];
      in.duplicate().get(header);
      RecordPreview next = tls.previewInputRecord(header);
      if (in.remaining() < next.getRecordSize()) {
        return result(Status.BUFFER_UNDERFLOW, 0, 0);
      }
      int most = next.getContentLimit();
      if (Buffers.remaining(targets, offset, length, most) < most) {
        return result(Status.BUFFER_OVERFLOW, 0, 0);
      }
      byte[] record = new byte[next.getRecordSize()];
      in.get(record);
      tls.offerInput(record);
      isOriginSilent = !in.hasRemaining();
      advance(tls);
      int produced = 0;
      for (int i = offset; session != null && i < offset + length; i++) {
        produced += tls.readInput(targets[i], targets[i].remaining());
      }
      return result(isInboundClosed ? Status.CLOSED : Status.OK, record.length, produced);
    } catch (IOException e) {
      throw reported(fail(e));
    }
  }

  @Override
  public synchronized @Nullable Runnable getDelegatedTask() {
    if (task != Task.DUE) {
      return null;
    }
    task = Task.HANDED_OUT;
    Protocol tls = Objects.requireNonNull(protocol);
    boolean looksAhead = isOriginSilent;
    AtomicBoolean hasRun = new AtomicBoolean();
    return () -> {
      if (!hasRun.getAndSet(true)) {
        runTask(tls, looksAhead);
      }
    };
  }

  private void runTask(Protocol tls, boolean looksAhead) {
    IOException problem = new SSLHandshakeException("the handshake's task ended abruptly");
    try {
      while (tls.hasDeferredHandshake()) {
        tls.processDeferredHandshake();
      }
      if (looksAhead) {
        tls.checkChainAhead();
      }
      problem = null;
    } catch (IOException e) {
      problem = e;
    } finally {
      endTask(tls, problem);
    }
  }

  private synchronized void endTask(Protocol tls, @Nullable IOException problem) {
    task = Task.NONE;
    try {
      if (problem != null) {
        throw problem;
      }
      if (isInboundClosed || isOutboundClosed) {
        cancel(tls);
      } else {
        advance(tls);
      }
    } catch (IOException e) {
      fail(e);
    }
  }

  /** Acts on what the last input did to the protocol. */
  private void advance(Protocol tls) throws IOException {
    if (tls.hasDeferredHandshake()) {
      task = Task.DUE;
    } else if (session == null && tls.isConnected()) {
      Session agreed = tls.handshake.finish();
      try {
        tls.handshake.report(agreed);
      } catch (SSLException e) {
        throw e;
      } catch (Throwable e) {
        fail(new SSLHandshakeException("the handshake's listener ended abruptly"));
        throw e;
      }
      session = agreed;
      isFinishUnreported = true;
    }
    isInboundClosed |= tls.hasEndedInput();
    isOutboundClosed |= tls.isClosed();
  }

  @Override
  public synchronized void closeOutbound() {
    if (isOutboundClosed) {
      return;
    }
    isOutboundClosed = true;
    isInboundClosed |= session == null;
    try {
      if (protocol != null && session != null) {
        protocol.endOutput();
      } else if (protocol != null && task != Task.HANDED_OUT) {
        cancel(protocol);
      }
    } catch (IOException e) {
      fail(e);
    }
  }

  @Override
  public synchronized void closeInbound() throws SSLException {
    if (isInboundClosed) {
      return;
    }
    isInboundClosed = true;
    closeOutbound();
    if (protocol != null) {
      throw new SSLException("the connection ended with no close_notify, so it may be cut");
    }
  }

  /** Gives up a handshake that is under way. */
  private void cancel(Protocol tls) throws IOException {
    task = Task.NONE;
    tls.close();
  }

  @Override
  public synchronized boolean isInboundDone() {
    return isInboundClosed;
  }

  @Override
  public synchronized boolean isOutboundDone() {
    return isOutboundClosed && !hasOutput();
  }

  @Override
  public synchronized HandshakeStatus getHandshakeStatus() {
    if (task != Task.NONE && !isOutboundClosed) {
      return HandshakeStatus.NEED_TASK;
    }
    if (isFailureUnreported || isFinishUnreported || hasOutput()) {
      return HandshakeStatus.NEED_WRAP;
    }
    return protocol == null || session != null || isInboundClosed
        ? HandshakeStatus.NOT_HANDSHAKING
        : HandshakeStatus.NEED_UNWRAP;
  }

  @Override
  public SSLSession getSession() {
    Session agreed = session;
    return agreed != null ? agreed : Session.failed(dialled().toString(), getPeerPort());
  }

  @Override
  public @Nullable String getApplicationProtocol() {
    Session agreed = session;
    return agreed == null ? null : agreed.applicationProtocol;
  }

  /** Returns the protocol, or null if the engine was closed before it began. */
  private @Nullable Protocol started() throws SSLException {
    if (protocol == null && !isOutboundClosed) {
      beginHandshake();
    }
    return protocol;
  }

  private boolean takesData() {
    return session != null && !isFinishUnreported && !isOutboundClosed && !hasOutput();
  }

  private boolean hasOutput() {
    return protocol != null && task == Task.NONE && protocol.getAvailableOutputBytes() > 0;
  }

  /** One result says FINISHED: the first after the handshake's last record has gone out. */
  private SSLEngineResult result(Status status, int consumed, int produced) {
    boolean isFinishing = isFinishUnreported && !hasOutput();
    isFinishUnreported &= !isFinishing;
    return new SSLEngineResult(
        status, isFinishing ? HandshakeStatus.FINISHED : getHandshakeStatus(), consumed, produced);
  }

  /** Ends the connection. An alert may still be waiting for {@code wrap}. */
  private SSLException fail(IOException cause) {
    IOException explained = cause;
    if (protocol != null) {
      explained =
          session == null
              ? protocol.handshake.explain(cause)
              : protocol.handshake.explainLater(cause);
      try {
        protocol.abort(cause);
      } catch (IOException e) {
        explained.addSuppressed(e);
      }
    }
    SSLException thrown;
    if (explained instanceof SSLException) {
      thrown = (SSLException) explained;
    } else {
      thrown = new SSLHandshakeException(Printable.of(explained));
      thrown.initCause(explained);
    }
    failure = thrown;
    isFailureUnreported = true;
    isFinishUnreported = false;
    isInboundClosed = true;
    isOutboundClosed = true;
    return thrown;
  }

  private SSLException reported(SSLException cause) {
    isFailureUnreported = false;
    return cause;
  }
}
