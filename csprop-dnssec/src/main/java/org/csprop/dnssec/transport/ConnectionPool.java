package org.csprop.dnssec.transport;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.ArrayList;
import java.util.List;
import org.csprop.dnssec.wire.Messages;
import org.csprop.ops.Printable;
import org.csprop.ops.loop.EventLoop;
import org.xbill.DNS.Message;

/**
 * The TCP connections to one gateway. A query has one to itself while there are few, since dnsmasq
 * answers a connection's queries in order. Then they share, since Unbound takes only ten
 * connections by default. Only the loop's thread may use it.
 */
final class ConnectionPool {
  private static final int FEW = 8;

  /** A CSProp gateway reads no further while this many of a connection's queries are at work. */
  private static final int MAX_SHARING = 8;

  /** Room for every lookup of a daemon, and for the connections that are being left. */
  private static final int MAX_OPEN = 96;

  private final EventLoop loop;
  private final InetSocketAddress server;
  private final ReplyRoom room;
  private final List<Connection> open = new ArrayList<>();
  private boolean keepsIdle = true;

  /** A query on a connection. It has left the connection by the time it hears anything. */
  interface Sender {
    byte[] query();

    void replied(byte[] reply);

    /** The connection was closed or reset, after it had been made. */
    void dropped(IOException cause);

    /** TCP does not work. */
    void refused(IOException cause);
  }

  ConnectionPool(EventLoop loop, InetSocketAddress server, ReplyRoom room) {
    this.room = room;
    this.loop = loop;
    this.server = server;
  }

  /** Sends a query, and returns its connection. */
  Connection send(Sender sender) throws IOException {
    Connection best = null;
    int usable = 0;
    for (Connection each : open) {
      usable += each.isRetired ? 0 : 1;
      if (each.takes(sender) && (best == null || each.senders.size() < best.senders.size())) {
        best = each;
      }
    }
    if (best == null || (!best.senders.isEmpty() && usable < FEW && open.size() < MAX_OPEN)) {
      best = connect();
    }
    best.senders.add(sender);
    best.stream.send(sender.query());
    return best;
  }

  /** Sends nothing more on the connections that have worked, and have been silent since then. */
  void retireSilent(long sinceNanos) {
    for (Connection each : List.copyOf(open)) {
      if (each.isSilentSince(sinceNanos)) {
        each.retire();
      }
    }
  }

  /** Closes each connection as soon as no query is on it, from now on. */
  void keepNone() {
    keepsIdle = false;
    List.copyOf(open).forEach(Connection::closeIfSpare);
  }

  private Connection connect() throws IOException {
    if (open.size() == MAX_OPEN) {
      throw new IOException("too many queries wait for this server");
    }
    SocketChannel channel = SocketChannel.open();
    try {
      channel.configureBlocking(false);
      channel.connect(server);
      Connection connection = new Connection(channel);
      open.add(connection);
      return connection;
    } catch (IOException | UnresolvedAddressException | UnsupportedAddressTypeException e) {
      channel.close();
      throw new IOException(Printable.of(e), e);
    }
  }

  final class Connection implements MessageStream.Listener {
    private final MessageStream stream;
    private final List<Sender> senders = new ArrayList<>(1);
    private boolean hasReplied;
    private long repliedAt;
    private boolean isRetired;

    private Connection(SocketChannel channel) throws IOException {
      stream = new MessageStream(loop, channel, Message.MAXLENGTH, Message.MAXLENGTH, this);
    }

    boolean hasConnected() {
      return stream.hasConnected();
    }

    boolean hasReplied() {
      return hasReplied;
    }

    boolean isSilentSince(long nanos) {
      return hasReplied && repliedAt - nanos < 0;
    }

    /** The query may still fill a place at the server, so no other follows it here. */
    void abandon(Sender sender) {
      senders.remove(sender);
      retire();
    }

    @Override
    public void received(byte[] reply) {
      for (int i = 0; i < senders.size(); i++) {
        if (Messages.hasSameId(senders.get(i).query(), reply)) {
          Sender sender = senders.remove(i);
          hasReplied = true;
          repliedAt = System.nanoTime();
          closeIfSpare();
          sender.replied(reply);
          return;
        }
      }
      if (!isRetired) {
        end(new IOException("the reply over TCP does not belong to the query"), hasReplied);
      }
    }

    @Override
    public void inputEnded() {
      end(new EOFException("the server closed the connection"), true);
    }

    @Override
    public void failed(IOException cause) {
      end(cause, hasConnected());
    }

    @Override
    public void progressed() {
      room.hold(this, stream.heldBytes());
    }

    void evict() {
      end(new IOException("too many replies are unfinished"), false);
    }

    private boolean takes(Sender sender) {
      for (Sender other : senders) {
        if (Messages.hasSameId(other.query(), sender.query())) {
          return false;
        }
      }
      return !isRetired && senders.size() < MAX_SHARING;
    }

    private void retire() {
      isRetired = true;
      closeIfSpare();
    }

    private void closeIfSpare() {
      if (senders.isEmpty() && (isRetired || !keepsIdle || open.size() > FEW)) {
        close();
      }
    }

    private void end(IOException cause, boolean mayWorkAgain) {
      close();
      while (!senders.isEmpty()) {
        Sender sender = senders.remove(0);
        if (mayWorkAgain) {
          sender.dropped(cause);
        } else {
          sender.refused(cause);
        }
      }
    }

    private void close() {
      open.remove(this);
      stream.close();
      room.hold(this, 0);
    }
  }
}
