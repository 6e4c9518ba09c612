package org.csprop.dnssec.transport;

import java.io.IOException;
import java.net.PortUnreachableException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.concurrent.TimeUnit;
import org.csprop.dnssec.wire.Messages;
import org.csprop.ops.Printable;
import org.csprop.ops.loop.EventLoop;
import org.jspecify.annotations.Nullable;

/** One query to a gateway on an event loop: over TCP, again if need be, and failing that UDP. */
final class LoopExchange implements ConnectionPool.Sender {
  /**
   * A balancer drops the connections that it sends to a dead backend, until its health check
   * notices. These pauses outlast that. A server that has never answered gets only the first few.
   */
  private static final int[] PAUSE_MILLIS = {0, 0, 0, 0, 10, 20, 50, 100, 200, 400, 800};

  private static final int QUICK_RETRIES = 4;

  private final GatewayLink link;
  private final byte[] query;
  private final ReplyListener listener;
  private final long deadline;
  private final boolean isPatient;
  private EventLoop.@Nullable Timer timer;
  private ConnectionPool.@Nullable Connection connection;
  private @Nullable DatagramChannel datagrams;
  private long sentAt;
  private int drops;
  private boolean leftASilentConnection;

  LoopExchange(GatewayLink link, byte[] query, ReplyListener listener) {
    this.link = link;
    this.query = query;
    this.listener = listener;
    deadline = System.nanoTime() + link.timeout.toNanos();
    isPatient = link.hasWorked.get();
  }

  void overTcp() {
    try {
      sentAt = System.nanoTime();
      connection = link.connections.send(this);
      await((deadline - sentAt) / 2, this::halfTime);
    } catch (IOException e) {
      // The listener must not hear before its caller has returned.
      await(0, () -> refused(e));
    }
  }

  @Override
  public byte[] query() {
    return query;
  }

  @Override
  public void replied(byte[] reply) {
    link.hasWorked.set(true);
    connection = null;
    end();
    listener.replied(reply);
  }

  @Override
  public void dropped(IOException cause) {
    boolean hadWorked = connection != null && connection.hasReplied();
    connection = null;
    if (hadWorked) {
      // Servers close connections that are idle, or have had their share of queries.
      await(0, this::overTcp);
    } else if (drops < (isPatient ? PAUSE_MILLIS.length : QUICK_RETRIES)) {
      await(TimeUnit.MILLISECONDS.toNanos(PAUSE_MILLIS[drops++]), this::overTcp);
    } else {
      link.hasWorked.set(false);
      refused(cause);
    }
  }

  @Override
  public void refused(IOException tcpFailure) {
    connection = null;
    try {
      DatagramChannel channel = DatagramChannel.open();
      datagrams = channel;
      link.loop.register(
          channel.connect(link.server), SelectionKey.OP_READ, () -> receive(channel, tcpFailure));
      sendDatagram(channel);
    } catch (IOException | UnresolvedAddressException | UnsupportedAddressTypeException e) {
      fail(new IOException(Printable.of(e), e));
    }
  }

  private void halfTime() {
    ConnectionPool.Connection current = connection;
    if (current != null && !current.hasConnected()) {
      // Where a firewall drops TCP silently, the other half is left for UDP.
      current.abandon(this);
      refused(new SocketTimeoutException("connect timed out"));
    } else if (current != null && current.isSilentSince(sentAt) && !leftASilentConnection) {
      // NATs forget idle connections, so a new one gets the other half.
      leftASilentConnection = true;
      current.abandon(this);
      connection = null;
      link.connections.retireSilent(sentAt);
      overTcp();
    } else {
      await(Long.MAX_VALUE, this::timeOut);
    }
  }

  private void sendDatagram(DatagramChannel channel) {
    try {
      channel.write(ByteBuffer.wrap(query));
      await(TimeUnit.MILLISECONDS.toNanos(UdpExchange.RESEND_MILLIS), () -> sendDatagram(channel));
    } catch (IOException e) {
      fail(e);
    }
  }

  private void receive(DatagramChannel channel, IOException tcpFailure) {
    ByteBuffer input = link.loop.input().limit(UdpExchange.MAX_REPLY);
    try {
      channel.read(input);
    } catch (IOException e) {
      fail(e);
      return;
    }
    byte[] reply = Messages.rest(input.flip());
    if (!Messages.hasSameId(query, reply)) {
      return;
    }
    if (Messages.isTruncated(reply)) {
      fail(Transports.truncated(tcpFailure));
    } else {
      end();
      listener.replied(reply);
    }
  }

  /** Takes the next step after a wait, unless the time is up by then. */
  private void await(long nanos, Runnable step) {
    if (timer != null) {
      timer.cancel();
    }
    long left = deadline - System.nanoTime();
    timer = link.loop.schedule(Math.min(nanos, left), nanos < left ? step : this::timeOut);
  }

  private void timeOut() {
    fail(new SocketTimeoutException("timed out after " + link.timeout.toMillis() + " ms"));
  }

  private void fail(IOException cause) {
    end();
    boolean isUnreachable = cause instanceof PortUnreachableException;
    listener.failed(
        Transports.noAnswer(link.server, isUnreachable ? UdpExchange.unreachable(cause) : cause));
  }

  private void end() {
    if (timer != null) {
      timer.cancel();
    }
    if (connection != null) {
      connection.abandon(this);
    }
    if (datagrams != null) {
      EventLoop.discard(datagrams);
    }
  }
}
