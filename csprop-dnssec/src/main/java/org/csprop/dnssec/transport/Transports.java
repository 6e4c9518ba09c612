package org.csprop.dnssec.transport;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.Addresses;

/** Transports over sockets. Each exchange, with its retries, ends within the timeout. */
public final class Transports {
  private Transports() {}

  /**
   * For a device: TCP connections that stay open, one for each concurrent caller, since proofs
   * rarely fit in a datagram. If the server refuses TCP it tries UDP.
   */
  public static Transport tcpFirst(InetSocketAddress server, Duration timeout) {
    return new TcpFirst(server, timeout);
  }

  /** For a gateway: UDP from a fresh port, then TCP if the reply is truncated. */
  public static Transport udpFirst(InetSocketAddress server, Duration timeout) {
    return new UdpFirst(server, timeout);
  }

  static IOException truncated(IOException tcpFailure) {
    return new IOException(
        "the reply was truncated over UDP, and TCP failed ("
            + tcpFailure.getMessage()
            + "); allow TCP to this server",
        tcpFailure);
  }

  static IOException noAnswer(InetSocketAddress server, IOException cause) {
    return new IOException(
        "no answer from " + Addresses.format(server) + ": " + cause.getMessage(), cause);
  }
}
