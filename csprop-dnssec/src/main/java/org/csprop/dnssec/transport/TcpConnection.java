package org.csprop.dnssec.transport;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import org.csprop.dnssec.wire.Messages;
import org.csprop.ops.Deadline;

/** A client's connection, with one query in flight. After a failure it can only be closed. */
final class TcpConnection implements Closeable {
  /** Each thread keeps a native buffer as large as its largest read. */
  private static final int MAX_READ = 8192;

  /** A channel's socket uses no proxy, and an interrupt ends its waits. */
  private final Socket socket = SocketChannel.open().socket();

  TcpConnection(InetSocketAddress server, int connectMillis) throws IOException {
    try {
      socket.setTcpNoDelay(true);
      socket.connect(server, connectMillis);
    } catch (IOException e) {
      socket.close();
      throw e;
    } catch (UnresolvedAddressException | UnsupportedAddressTypeException e) {
      socket.close();
      throw UdpExchange.noSuchAddress(e);
    }
  }

  byte[] exchange(byte[] query, Deadline deadline) throws IOException {
    ByteBuffer framed = ByteBuffer.allocate(Short.BYTES + query.length);
    socket.getOutputStream().write(framed.putShort((short) query.length).put(query).array());
    int length = Short.toUnsignedInt(ByteBuffer.wrap(read(Short.BYTES, deadline)).getShort());
    byte[] reply = read(length, deadline);
    if (!Messages.hasSameId(query, reply)) {
      throw new IOException("the reply over TCP does not belong to the query");
    }
    return reply;
  }

  private byte[] read(int length, Deadline deadline) throws IOException {
    byte[] bytes = new byte[length];
    int filled = 0;
    while (filled < length) {
      socket.setSoTimeout(deadline.remainingMillis());
      int count;
      try {
        count = socket.getInputStream().read(bytes, filled, Math.min(MAX_READ, length - filled));
      } catch (SocketTimeoutException e) {
        throw deadline.expired();
      }
      if (count < 0) {
        throw new EOFException("the server closed the connection");
      }
      filled += count;
    }
    return bytes;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
