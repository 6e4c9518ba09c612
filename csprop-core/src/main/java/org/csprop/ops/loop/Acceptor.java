package org.csprop.ops.loop;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.concurrent.TimeUnit;
import org.csprop.ops.Server;

/** A listening TCP socket. Only its loop's thread may use it. */
public final class Acceptor {
  private static final int BACKLOG = 4096;
  private static final int ACCEPTS_PER_TURN = 16;
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** Takes over a new connection, which is closed if this throws. */
  public interface Handler {
    /** Runs on the loop. */
    void accept(SocketChannel connection) throws IOException;
  }

  private final EventLoop loop;
  private final ServerSocketChannel channel = ServerSocketChannel.open();
  private final SelectionKey key;
  private final Handler handler;

  /** Binds the socket, and starts to accept. */
  public Acceptor(EventLoop loop, InetSocketAddress address, Handler handler) throws IOException {
    this.loop = loop;
    this.handler = handler;
    try {
      key = loop.register(channel.bind(address, BACKLOG), SelectionKey.OP_ACCEPT, this::acceptSome);
    } catch (IOException | UnresolvedAddressException | UnsupportedAddressTypeException e) {
      channel.close();
      throw Server.cannotListen(address, e);
    }
  }

  /** Returns the address with its real port. */
  public InetSocketAddress address() throws IOException {
    return (InetSocketAddress) channel.getLocalAddress();
  }

  /** Stops listening. */
  public void close() {
    EventLoop.discard(channel);
  }

  private void acceptSome() {
    try {
      SocketChannel connection;
      for (int i = 0; i < ACCEPTS_PER_TURN && (connection = channel.accept()) != null; i++) {
        handOver(connection);
      }
    } catch (IOException outOfDescriptors) {
      // The socket stays ready, so without a pause the loop would spin.
      key.interestOps(0);
      loop.schedule(PAUSE_NANOS, this::resume);
    }
  }

  private void resume() {
    if (key.isValid()) {
      key.interestOps(SelectionKey.OP_ACCEPT);
    }
  }

  private void handOver(SocketChannel connection) {
    try {
      handler.accept(connection);
    } catch (IOException alreadyReset) {
      EventLoop.discard(connection);
    }
  }
}
