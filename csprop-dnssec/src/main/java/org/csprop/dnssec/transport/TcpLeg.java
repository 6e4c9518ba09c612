package org.csprop.dnssec.transport;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.csprop.ops.loop.EventLoop;
import org.jspecify.annotations.Nullable;

/** One query over TCP, sent again when its connection is dropped. It has no time limit. */
final class TcpLeg implements ConnectionPool.Sender {
  /**
   * A balancer drops the connections that it sends to a dead backend, until its health check
   * notices. These pauses outlast that. A server that has never answered gets only the first few.
   */
  private static final int[] PAUSE_MILLIS = {0, 0, 0, 0, 10, 20, 50, 100, 200, 400, 800};

  private static final int QUICK_RETRIES = 4;

  private final GatewayLink link;
  private final byte[] query;
  private final ReplyListener listener;
  private final boolean isPatient;
  private EventLoop.@Nullable Timer timer;
  private ConnectionPool.@Nullable Connection connection;
  private long sentAt;
  private int drops;

  TcpLeg(GatewayLink link, byte[] query, ReplyListener listener) {
    this.link = link;
    this.query = query;
    this.listener = listener;
    isPatient = link.path.tcpHasWorked();
  }

  void send() {
    try {
      sentAt = System.nanoTime();
      connection = link.connections.send(this);
    } catch (IOException e) {
      // The listener must not hear before its caller has returned.
      timer = link.loop.schedule(0, () -> refused(e));
    }
  }

  /** Tells whether the query waits for a connection that has not been made yet. */
  boolean isConnecting() {
    return connection != null && !connection.hasConnected();
  }

  /** NATs forget idle connections, so one that has worked and fallen silent is replaced. */
  void leaveSilentConnection() {
    if (connection != null && connection.isSilentSince(sentAt)) {
      cancel();
      link.connections.retireSilent(sentAt);
      send();
    }
  }

  void cancel() {
    if (timer != null) {
      timer.cancel();
    }
    if (connection != null) {
      connection.abandon(this);
      connection = null;
    }
  }

  @Override
  public byte[] query() {
    return query;
  }

  @Override
  public void replied(byte[] reply) {
    connection = null;
    listener.replied(reply);
  }

  @Override
  public void dropped(IOException cause) {
    boolean hadWorked = connection != null && connection.hasReplied();
    connection = null;
    if (hadWorked) {
      // Servers close connections that are idle, or have had their share of queries.
      timer = link.loop.schedule(0, this::send);
    } else if (drops < (isPatient ? PAUSE_MILLIS.length : QUICK_RETRIES)) {
      timer = link.loop.schedule(TimeUnit.MILLISECONDS.toNanos(PAUSE_MILLIS[drops++]), this::send);
    } else {
      link.path.droppedEveryConnection();
      refused(cause);
    }
  }

  @Override
  public void refused(IOException cause) {
    connection = null;
    listener.failed(cause);
  }
}
