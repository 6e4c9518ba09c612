package org.csprop.dnssec.wire;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.csprop.ops.Deadline;
import org.jspecify.annotations.Nullable;

/** See {@link Transports#tcpFirst}. Callers take turns on the one connection. */
final class TcpFirst implements Transport {
  private final InetSocketAddress server;
  private final Duration timeout;
  private @Nullable TcpConnection connection;

  TcpFirst(InetSocketAddress server, Duration timeout) {
    this.server = server;
    this.timeout = timeout;
  }

  @Override
  public synchronized byte[] exchange(byte[] query) throws IOException {
    Deadline deadline = new Deadline(timeout);
    try {
      return overTcp(query, deadline);
    } catch (IOException tcpFailure) {
      close();
      try {
        deadline.check();
        byte[] reply = UdpExchange.run(server, query, deadline);
        if (Messages.isTruncated(reply)) {
          throw Transports.truncated(tcpFailure);
        }
        return reply;
      } catch (IOException e) {
        throw Transports.noAnswer(server, e);
      }
    }
  }

  private byte[] overTcp(byte[] query, Deadline deadline) throws IOException {
    if (connection != null) {
      try {
        return connection.exchange(query, new Deadline(timeout.dividedBy(2)));
      } catch (IOException e) {
        // Servers close idle connections and NATs forget them, so a new one gets the other half.
        close();
      }
    }
    // Where a firewall drops TCP silently, half of the time is left for UDP.
    connection = new TcpConnection(server, deadline.remainingMillis() / 2 + 1);
    return connection.exchange(query, deadline);
  }

  @Override
  public synchronized void close() throws IOException {
    TcpConnection open = connection;
    connection = null;
    if (open != null) {
      open.close();
    }
  }
}
