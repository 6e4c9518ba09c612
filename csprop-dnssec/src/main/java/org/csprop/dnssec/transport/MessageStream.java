package org.csprop.dnssec.transport;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import org.csprop.ops.loop.EventLoop;
import org.jspecify.annotations.Nullable;

/**
 * DNS messages over one TCP connection, each after its length (RFC 1035 section 4.2.2). Only its
 * loop's thread may use it, and only the loop calls its listener.
 */
public final class MessageStream {
  /** Hears nothing once the stream is closed. */
  public interface Listener {
    void received(byte[] message);

    /** The peer will send no more, and may still be listening. */
    void inputEnded();

    /** The stream has closed itself. */
    void failed(IOException cause);

    /** The count of unsent messages or of held bytes may have changed. */
    default void progressed() {}
  }

  private final EventLoop loop;
  private final SocketChannel channel;
  private final SelectionKey key;
  private final int maxLength;
  private final int readBytes;
  private final Listener listener;
  private final Queue<ByteBuffer> unsent = new ArrayDeque<>(1);
  private int unsentBytes;
  private boolean connected;
  private boolean reading = true;
  private boolean ended;
  private boolean closed;

  /** The bytes of the next length so far, after a leading 1. */
  private int length = 1;

  private byte @Nullable [] message;
  private int filled;

  /**
   * Takes over a channel that is connected or connecting.
   *
   * @param maxLength a longer message fails the stream
   * @param readBytes the most to read in one turn
   */
  public MessageStream(
      EventLoop loop, SocketChannel channel, int maxLength, int readBytes, Listener listener)
      throws IOException {
    this.loop = loop;
    this.channel = channel;
    this.maxLength = maxLength;
    this.readBytes = readBytes;
    this.listener = listener;
    connected = channel.isConnected();
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    key = loop.register(channel, interests(), this::proceed);
  }

  public boolean hasConnected() {
    return connected;
  }

  public boolean isOpen() {
    return !closed;
  }

  /** Counts the messages that the system has not taken whole. */
  public int unsent() {
    return unsent.size();
  }

  /** Returns the room that those take, with a message that is still coming. */
  public int heldBytes() {
    return unsentBytes + (message == null ? 0 : message.length);
  }

  /** Starts or stops reading. What was read in this turn is still handed over. */
  public void setReading(boolean wanted) {
    if (reading != wanted) {
      reading = wanted;
      updateInterests();
    }
  }

  public void send(byte[] wire) {
    ByteBuffer framed = loop.output().putShort((short) wire.length).put(wire).flip();
    try {
      if (connected && unsent.isEmpty()) {
        channel.write(framed);
      }
    } catch (IOException expected) {
      // The loop's own attempt will fail too, and tell the listener.
    }
    if (framed.hasRemaining()) {
      unsentBytes += framed.remaining();
      unsent.add(ByteBuffer.allocate(framed.remaining()).put(framed).flip());
      updateInterests();
    }
  }

  public void close() {
    closed = true;
    unsent.clear();
    unsentBytes = 0;
    message = null;
    EventLoop.discard(channel);
  }

  private void proceed() {
    try {
      connected = connected || channel.finishConnect();
      // Reading comes first, since a peer may have answered before it reset the connection.
      if (key.isReadable()) {
        read();
      }
      if (connected && !closed && (!unsent.isEmpty() || key.isConnectable())) {
        flush();
      }
      if (!closed) {
        listener.progressed();
      }
    } catch (IOException e) {
      close();
      listener.failed(e);
    } catch (RuntimeException | Error e) {
      // What was read and not handed over is lost, so the stream cannot go on.
      close();
      listener.failed(new IOException("internal error", e));
      throw e;
    }
  }

  private void flush() throws IOException {
    for (ByteBuffer next = unsent.peek(); next != null; next = unsent.peek()) {
      channel.write(next);
      if (next.hasRemaining()) {
        break;
      }
      unsentBytes -= unsent.remove().capacity();
    }
    updateInterests();
  }

  private void read() throws IOException {
    ByteBuffer input = loop.input().limit(readBytes);
    if (channel.read(input) < 0) {
      ended = true;
      updateInterests();
      listener.inputEnded();
      return;
    }
    for (input.flip(); input.hasRemaining() && !closed; ) {
      byte[] coming = message;
      if (coming == null) {
        length = length << Byte.SIZE | (input.get() & 0xff);
        if (length < 1 << Short.SIZE) {
          continue;
        }
        coming = startMessage(length & 0xffff);
      }
      int count = Math.min(input.remaining(), coming.length - filled);
      input.get(coming, filled, count);
      filled += count;
      message = filled < coming.length ? coming : null;
      if (message == null) {
        listener.received(coming);
      }
    }
  }

  private byte[] startMessage(int size) throws IOException {
    if (size > maxLength) {
      throw new IOException("a message of " + size + " bytes is over the limit of " + maxLength);
    }
    length = 1;
    filled = 0;
    return new byte[size];
  }

  private void updateInterests() {
    if (!closed) {
      key.interestOps(interests());
    }
  }

  private int interests() {
    if (!connected) {
      return SelectionKey.OP_CONNECT;
    }
    return (reading && !ended ? SelectionKey.OP_READ : 0)
        | (unsent.isEmpty() ? 0 : SelectionKey.OP_WRITE);
  }
}
