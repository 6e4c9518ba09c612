package org.csprop.dnssec.transport;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.SocketTimeoutException;
import java.util.Arrays;
import org.csprop.dnssec.wire.Messages;
import org.csprop.ops.Deadline;

/** One query over UDP, sent again after each second of silence. */
public final class UdpExchange {
  static final int RESEND_MILLIS = 1000;
  static final int MAX_REPLY = 8192;

  private UdpExchange() {}

  public static byte[] run(InetSocketAddress server, byte[] query, Deadline deadline)
      throws IOException {
    byte[] buffer = new byte[MAX_REPLY];
    try (DatagramSocket socket = new DatagramSocket()) {
      socket.connect(server);
      socket.send(new DatagramPacket(query, query.length));
      while (true) {
        socket.setSoTimeout(Math.min(RESEND_MILLIS, deadline.remainingMillis()));
        DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
        try {
          socket.receive(packet);
        } catch (SocketTimeoutException e) {
          socket.send(new DatagramPacket(query, query.length));
          continue;
        }
        byte[] reply = Arrays.copyOf(buffer, packet.getLength());
        if (Messages.hasSameId(query, reply)) {
          return reply;
        }
      }
    } catch (PortUnreachableException e) {
      throw unreachable(e);
    }
  }

  static IOException unreachable(IOException cause) {
    return new IOException("nothing listens on that port", cause);
  }
}
