package org.csprop.dnssec.transport;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import org.csprop.dnssec.wire.Messages;
import org.csprop.ops.Deadline;

/** UDP from a fresh port, and TCP for what is truncated. No call outlasts the timeout. */
final class UdpFirst implements SteeredTransport {
  private final InetSocketAddress server;
  private final Duration timeout;

  UdpFirst(InetSocketAddress server, Duration timeout) {
    this.server = server;
    this.timeout = timeout;
  }

  @Override
  public byte[] exchange(byte[] query) throws IOException {
    Deadline deadline = new Deadline(timeout);
    byte[] reply;
    try {
      reply = UdpExchange.run(server, query, deadline);
    } catch (IOException e) {
      throw Transports.noAnswer(server, e);
    }
    return Messages.isTruncated(reply) ? connect(query, deadline) : reply;
  }

  @Override
  public byte[] overUdp(List<byte[]> copies, Duration gap, Duration wait) throws IOException {
    try {
      return UdpExchange.run(server, copies, gap.toMillis(), deadline(wait));
    } catch (SocketTimeoutException e) {
      throw new SocketTimeoutException(Transports.noAnswer(server, e).getMessage());
    } catch (IOException e) {
      throw Transports.noAnswer(server, e);
    }
  }

  @Override
  public byte[] overTcp(byte[] query, Duration wait) throws IOException {
    return connect(query, deadline(wait));
  }

  private byte[] connect(byte[] query, Deadline deadline) throws IOException {
    try (TcpConnection connection = new TcpConnection(server, deadline.remainingMillis())) {
      return connection.exchange(query, deadline);
    } catch (IOException e) {
      throw Transports.noAnswer(server, Transports.truncated(e));
    }
  }

  private Deadline deadline(Duration wait) {
    return new Deadline(wait.compareTo(timeout) < 0 ? wait : timeout);
  }
}
