package org.csprop.dnssec.linux;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;

/**
 * Passes each datagram for port 53 to a Unix socket, and sends the reply back. On a busy machine, a
 * child of socat 1.7 can take a datagram that is not its own, and then all that follow.
 */
final class DatagramRelay {
  static final String READY = "relaying";

  private DatagramRelay() {}

  /** Takes the address to listen at, and the socket's path. */
  public static void main(String[] args) throws IOException {
    try (DatagramChannel port = DatagramChannel.open().bind(new InetSocketAddress(args[0], 53))) {
      System.out.println(READY);
      while (true) {
        ByteBuffer query = ByteBuffer.allocate(1024);
        SocketAddress sender = port.receive(query);
        try (SocketChannel server = SocketChannel.open(UnixDomainSocketAddress.of(args[1]))) {
          server.write(query.flip());
          port.send(ByteBuffer.wrap(Channels.newInputStream(server).readAllBytes()), sender);
        }
      }
    }
  }
}
