package org.csprop.tls.device;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.SocketFactory;
import org.csprop.ops.Deadline;
import org.csprop.tls.wire.Frame;
import org.csprop.tls.wire.Refusal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends requests to a gateway, and keeps one idle connection. Safe for many threads. */
final class SideChannel {
  private static final Logger LOG = LoggerFactory.getLogger(SideChannel.class);

  final InetSocketAddress address;
  final Duration timeout;
  private final SocketFactory transport;
  private final AtomicReference<@Nullable Socket> idle = new AtomicReference<>();
  private volatile boolean closed;

  SideChannel(InetSocketAddress address, SocketFactory transport, Duration timeout) {
    this.address = address;
    this.transport = transport;
    this.timeout = timeout;
  }

  Socket newSocket() throws IOException {
    Socket socket = transport.createSocket();
    // A flight is several small writes, which Nagle's algorithm would hold for a round trip.
    socket.setTcpNoDelay(true);
    return socket;
  }

  /** Returns the payloads of the {@code count} PROOF frames that answer a request. */
  List<byte[]> exchange(Frame request, int count, Duration limit) throws IOException {
    Deadline deadline = new Deadline(limit);
    Socket kept = idle.getAndSet(null);
    if (kept != null) {
      try {
        return exchange(kept, request, count, deadline);
      } catch (Refusal | SocketTimeoutException e) {
        throw e;
      } catch (IOException e) {
        LOG.debug("the gateway had closed the idle connection");
      }
    }
    return exchange(newSocket(), request, count, deadline);
  }

  /** Drops the idle connection, which after a bad reply may be out of step. */
  void reset() {
    discard(idle.getAndSet(null));
  }

  void close() {
    closed = true;
    reset();
  }

  private List<byte[]> exchange(Socket connection, Frame request, int count, Deadline deadline)
      throws IOException {
    List<byte[]> replies =
        Watchdog.guard(connection, deadline, () -> ask(connection, request, count));
    discard(idle.getAndSet(connection));
    if (closed) {
      reset();
    }
    return replies;
  }

  private List<byte[]> ask(Socket connection, Frame request, int count) throws IOException {
    if (!connection.isConnected()) {
      connection.connect(address);
    }
    connection.getOutputStream().write(request.toBytes());
    InputStream in = connection.getInputStream();
    List<byte[]> replies = new ArrayList<>();
    while (replies.size() < count) {
      replies.add(Frame.read(in).expect(Frame.Type.PROOF));
    }
    return replies;
  }

  private static void discard(@Nullable Socket connection) {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (IOException e) {
      LOG.debug("cannot close the side channel", e);
    }
  }
}
