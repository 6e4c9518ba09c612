package org.csprop.cli.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.csprop.ops.loop.Acceptor;
import org.csprop.ops.loop.EventLoop;
import org.csprop.ops.loop.LoopThread;
import org.jspecify.annotations.Nullable;

/**
 * Serves /metrics and /health on one thread. A connection gets one answer and a few seconds, and
 * the oldest gives way to a new one, so idle connections cannot shut out a scraper. The JDK's HTTP
 * server can do neither.
 */
final class StatusServer implements AutoCloseable {
  static final int MAX_CONNECTIONS = 64;
  static final int MAX_HEADER_BYTES = 8192;
  private static final long CONNECTION_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final StatusPages pages;
  private final EventLoop loop = new EventLoop();
  private final LoopThread thread = new LoopThread(loop, "csprop-status", true);

  /** Oldest first. Only the loop's thread touches it. */
  private final Set<Exchange> connections = new LinkedHashSet<>();

  StatusServer(PrometheusMeters meters, Supplier<Optional<String>> trouble) {
    pages = new StatusPages(meters, trouble);
  }

  InetSocketAddress listen(InetSocketAddress address) throws IOException {
    return thread.call(() -> new Acceptor(loop, address, this::admit).address());
  }

  @Override
  public void close() {
    thread.close();
  }

  private void admit(SocketChannel channel) throws IOException {
    if (connections.size() >= MAX_CONNECTIONS) {
      connections.iterator().next().close();
    }
    connections.add(new Exchange(channel));
  }

  private final class Exchange {
    private final SocketChannel channel;
    private final SelectionKey key;
    private final EventLoop.Timer timeout;
    private String request = "";
    private @Nullable ByteBuffer response;

    Exchange(SocketChannel channel) throws IOException {
      this.channel = channel;
      key = loop.register(channel, SelectionKey.OP_READ, this::proceed);
      timeout = loop.schedule(CONNECTION_NANOS, this::close);
    }

    private void proceed() {
      try {
        if (response == null) {
          read();
        } else if (channel.write(response) >= 0 && !response.hasRemaining()) {
          close();
        }
      } catch (IOException gone) {
        close();
      }
    }

    private void read() throws IOException {
      int room = StatusPages.MAX_LINE_BYTES + MAX_HEADER_BYTES - request.length();
      ByteBuffer input = loop.input().limit(room);
      if (channel.read(input) < 0) {
        close();
        return;
      }
      boolean isFull = !input.hasRemaining();
      request += ISO_8859_1.decode(input.flip());
      boolean isWhole = request.contains("\n\r\n") || request.contains("\n\n");
      if (isWhole || isFull) {
        response = pages.answer(isWhole ? request.substring(0, request.indexOf('\n')) : "");
        key.interestOps(SelectionKey.OP_WRITE);
      }
    }

    void close() {
      connections.remove(this);
      timeout.cancel();
      EventLoop.discard(channel);
    }
  }
}
