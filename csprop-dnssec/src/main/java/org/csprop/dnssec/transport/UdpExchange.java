package org.csprop.dnssec.transport;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.SocketTimeoutException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.csprop.dnssec.wire.Messages;
import org.csprop.ops.Deadline;

/** One query over UDP, sent again after silence. An interrupt ends the wait. */
public final class UdpExchange {
  static final int RESEND_MILLIS = 1000;
  static final int MAX_REPLY = 8192;

  private UdpExchange() {}

  /** Sends the query three times at most (RFC 9520 section 3.1). */
  public static byte[] run(InetSocketAddress server, byte[] query, Deadline deadline)
      throws IOException {
    return run(server, List.of(query, query, query), RESEND_MILLIS, deadline);
  }

  /** The copies share a socket, so a late reply to an earlier one still counts. */
  static byte[] run(
      InetSocketAddress server, List<byte[]> copies, long gapMillis, Deadline deadline)
      throws IOException {
    byte[] buffer = new byte[MAX_REPLY];
    try (DatagramChannel channel = DatagramChannel.open()) {
      DatagramSocket socket = channel.connect(server).socket();
      long start = System.nanoTime();
      long nextCopyAt = 0;
      int sent = 0;
      while (true) {
        int left = deadline.remainingMillis();
        long now = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        if (now >= nextCopyAt) {
          socket.send(new DatagramPacket(copies.get(sent), copies.get(sent).length));
          nextCopyAt = sent + 1 == copies.size() ? Long.MAX_VALUE : now + (gapMillis << sent);
          sent++;
        }
        socket.setSoTimeout((int) Math.max(1, Math.min(nextCopyAt - now, left)));
        DatagramPacket packet = new DatagramPacket(buffer, buffer.length);
        try {
          socket.receive(packet);
        } catch (SocketTimeoutException e) {
          continue;
        }
        byte[] reply = Arrays.copyOf(buffer, packet.getLength());
        if (Messages.hasSameId(copies.get(0), reply)) {
          return reply;
        }
      }
    } catch (PortUnreachableException e) {
      throw unreachable(e);
    } catch (UnresolvedAddressException | UnsupportedAddressTypeException e) {
      throw noSuchAddress(e);
    }
  }

  /** A channel throws unchecked where, for one, the host has no IPv6. */
  static IOException noSuchAddress(RuntimeException cause) {
    return new IOException("this host cannot reach such an address", cause);
  }

  static IOException unreachable(IOException cause) {
    return new IOException("nothing listens on that port", cause);
  }
}
