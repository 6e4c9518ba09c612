package org.csprop.dnssec.transport;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.function.LongSupplier;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.loop.EventLoop;
import org.jspecify.annotations.Nullable;

/**
 * See {@link Transports#tcpFirst}. A caller that waits borrows an event loop, with its connection,
 * and turns it itself, so no reply passes between threads.
 */
final class TcpFirst implements Transport {
  private static final int MAX_IDLE = 16;

  private final InetSocketAddress server;
  private final Duration timeout;
  final GatewayPath path;

  /** The one used last comes first, so the rest are left for the server to close. */
  private final Deque<GatewayLink> idle = new LinkedBlockingDeque<>(MAX_IDLE);

  private volatile @Nullable GatewayLink ofServer;
  private volatile boolean closed;

  private static final class Result implements ReplyListener {
    byte @Nullable [] reply;
    @Nullable IOException failure;

    @Override
    public void replied(byte[] wire) {
      reply = wire;
    }

    @Override
    public void failed(IOException cause) {
      failure = cause;
    }
  }

  TcpFirst(InetSocketAddress server, Duration timeout, LongSupplier nanoTime) {
    path = new GatewayPath(nanoTime);
    this.server = server;
    this.timeout = timeout;
  }

  TcpFirst(InetSocketAddress server, Duration timeout) {
    this(server, timeout, System::nanoTime);
  }

  /** See {@link GatewayPath#trouble}. */
  @Nullable String trouble() {
    return path.trouble();
  }

  /** Sends a query from a server's loop, which must be the same each time, and does not wait. */
  void send(EventLoop loop, ReplyRoom room, byte[] query, ReplyListener listener) {
    GatewayLink link = ofServer;
    if (link == null) {
      link = new GatewayLink(loop, server, timeout, path, room);
      ofServer = link;
      if (closed) {
        link.connections.keepNone();
      }
    }
    new LoopExchange(link, query, listener).start();
  }

  @Override
  public byte[] exchange(byte[] query) throws IOException {
    GatewayLink link = borrow();
    boolean kept = false;
    try {
      Result result = new Result();
      new LoopExchange(link, query, result).start();
      while (result.reply == null) {
        if (result.failure != null) {
          throw result.failure;
        }
        if (Thread.currentThread().isInterrupted()) {
          throw new InterruptedIOException("interrupted");
        }
        link.loop.turn();
      }
      kept = idle.offerFirst(link);
      return result.reply;
    } finally {
      if (!kept) {
        link.loop.close();
      } else if (closed) {
        closeIdle();
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    closeIdle();
    GatewayLink link = ofServer;
    if (link != null) {
      link.loop.execute(link.connections::keepNone);
    }
  }

  private GatewayLink borrow() throws IOException {
    GatewayLink link = idle.pollFirst();
    try {
      return link != null
          ? link
          : new GatewayLink(new EventLoop(), server, timeout, path, new ReplyRoom());
    } catch (UncheckedIOException outOfDescriptors) {
      throw Transports.noAnswer(server, Objects.requireNonNull(outOfDescriptors.getCause()));
    }
  }

  private void closeIdle() {
    for (GatewayLink link = idle.pollFirst(); link != null; link = idle.pollFirst()) {
      link.loop.close();
    }
  }
}
