package org.csprop.dnssec.server;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.csprop.dnssec.transport.MessageStream;
import org.csprop.ops.Printable;
import org.csprop.ops.loop.EventLoop;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xbill.DNS.Header;

/**
 * Serves one TCP connection. A query counts as in flight until its reply is written, and reading
 * stops while any wait their turn, so a client that never reads cannot fill the server's memory.
 */
final class TcpHandler implements MessageStream.Listener {
  private static final Logger LOG = LoggerFactory.getLogger(TcpHandler.class);
  private static final int MAX_IN_FLIGHT = 8;
  private static final int MAX_QUERY = 4096;

  // Small buffers bound what a connection costs, in the kernel too.
  private static final int READ_BYTES = 512;
  private static final int SEND_BUFFER = 64 << 10;

  private static final long IDLE_NANOS = TimeUnit.SECONDS.toNanos(30);
  private static final long STRANGER_IDLE_NANOS = TimeUnit.SECONDS.toNanos(1);

  final InetAddress client;
  private final EventLoop loop;
  private final MessageStream stream;
  private final ClientLimits limits;
  private final Connections connections;
  private final Dispatcher dispatcher;
  private final long idleNanos;
  private final Queue<byte[]> waiting = new ArrayDeque<>(1);
  private EventLoop.Timer idleTimer;

  /** When a whole query was last read, or a reply sent. A trickle of bytes does not count. */
  private long activeAt = System.nanoTime();

  private int atWork;
  private int queryBytes;
  private boolean lastQueryRead;
  private boolean advancing;

  TcpHandler(
      EventLoop loop,
      SocketChannel channel,
      ClientLimits limits,
      Connections connections,
      Dispatcher dispatcher)
      throws IOException {
    this.loop = loop;
    this.limits = limits;
    this.connections = connections;
    this.dispatcher = dispatcher;
    client = ((InetSocketAddress) channel.getRemoteAddress()).getAddress();
    idleNanos = limits.allows(client) ? IDLE_NANOS : STRANGER_IDLE_NANOS;
    channel.setOption(StandardSocketOptions.SO_SNDBUF, SEND_BUFFER);
    stream = new MessageStream(loop, channel, MAX_QUERY, READ_BYTES, this);
    idleTimer = loop.schedule(idleNanos, this::closeIfIdle);
  }

  @Override
  public void received(byte[] query) {
    if (query.length < Header.LENGTH) {
      finish();
    } else if (!lastQueryRead) {
      waiting.add(query);
      queryBytes += query.length;
      activeAt = System.nanoTime();
      // A stranger gets one refusal, and cannot hold the connection.
      lastQueryRead = !limits.allows(client);
      connections.touch(this);
      progressed();
    }
  }

  @Override
  public void inputEnded() {
    finish();
  }

  @Override
  public void failed(IOException cause) {
    LOG.debug("TCP: {}", Printable.of(cause));
    close();
  }

  @Override
  public void progressed() {
    // A cached reply is written, and calls this again, before start returns.
    if (advancing) {
      return;
    }
    advancing = true;
    try {
      while (inFlight() < MAX_IN_FLIGHT && !waiting.isEmpty() && stream.isOpen()) {
        atWork++;
        start(waiting.remove());
      }
    } finally {
      advancing = false;
    }
    if (lastQueryRead && inFlight() == 0) {
      close();
    } else if (stream.isOpen()) {
      stream.setReading(waiting.isEmpty() && !lastQueryRead);
      connections.hold(this, queryBytes + stream.heldBytes());
    }
  }

  /** Answers the queries that have been read, and then closes. */
  void finish() {
    lastQueryRead = true;
    progressed();
  }

  void close() {
    idleTimer.cancel();
    stream.close();
    waiting.clear();
    connections.remove(this);
  }

  private int inFlight() {
    return atWork + stream.unsent();
  }

  private void closeIfIdle() {
    long left = activeAt + idleNanos - System.nanoTime();
    if (left > 0) {
      idleTimer = loop.schedule(left, this::closeIfIdle);
    } else {
      close();
    }
  }

  private void start(byte[] query) {
    OptionalLong wait = limits.pace(client);
    if (wait.isEmpty()) {
      queryBytes -= query.length;
      send(limits.refuseOverTcp(query, client));
    } else if (wait.getAsLong() == 0) {
      dispatch(query);
    } else {
      loop.schedule(wait.getAsLong(), () -> dispatch(query));
    }
  }

  private void dispatch(byte[] query) {
    // From here the dispatcher's own bounds cover the query.
    queryBytes -= query.length;
    dispatcher.dispatch(query, client, true, this::send);
  }

  private void send(Optional<byte[]> reply) {
    if (reply.isEmpty() || !stream.isOpen()) {
      close();
      return;
    }
    atWork--;
    activeAt = System.nanoTime();
    stream.send(reply.get());
    progressed();
  }
}
