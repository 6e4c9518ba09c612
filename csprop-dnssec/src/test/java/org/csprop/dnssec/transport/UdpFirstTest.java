package org.csprop.dnssec.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.csprop.dnssec.fixture.Dns;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The gateway's transport, on real sockets. */
@Timeout(60)
class UdpFirstTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final Duration LONG = Duration.ofHours(1);
  private static final Duration GAP = Duration.ofMillis(1);

  private final byte[] query = Dns.query("www.example A").toWire();

  @Test
  void aLateReplyToTheFirstCopyCounts() throws Exception {
    try (DatagramSocket server = new DatagramSocket(0, LOOPBACK)) {
      FutureTask<byte[]> reply =
          new FutureTask<>(
              () -> to(server.getLocalPort()).overUdp(List.of(query, query), GAP, LONG));
      new Thread(reply).start();
      DatagramPacket first = receive(server);
      receive(server);
      server.send(first);
      assertThat(reply.get()).isEqualTo(query);
    }
  }

  @Test
  void silenceIsToldFromOtherFailures() throws IOException {
    try (DatagramSocket server = new DatagramSocket(0, LOOPBACK)) {
      assertThatThrownBy(() -> to(server.getLocalPort()).overUdp(List.of(query), GAP, GAP))
          .isInstanceOf(SocketTimeoutException.class)
          .hasMessageContaining("no answer from 127.0.0.1");
    }
  }

  @Test
  void anInterruptEndsTheWaitOverUdpAndOverTcp() throws Exception {
    try (DatagramSocket udp = new DatagramSocket(0, LOOPBACK);
        ServerSocket tcp = new ServerSocket(0, 1, LOOPBACK)) {
      FutureTask<byte[]> datagram =
          new FutureTask<>(() -> to(udp.getLocalPort()).overUdp(List.of(query), LONG, LONG));
      FutureTask<byte[]> stream =
          new FutureTask<>(() -> to(tcp.getLocalPort()).overTcp(query, LONG));
      List<Thread> threads = List.of(new Thread(datagram), new Thread(stream));
      threads.forEach(Thread::start);
      receive(udp);
      try (Socket accepted = tcp.accept()) {
        assertThat(accepted.getInputStream().readNBytes(2 + query.length)).endsWith(query);
        threads.forEach(Thread::interrupt);
        assertThatThrownBy(datagram::get).hasCauseInstanceOf(IOException.class);
        assertThatThrownBy(stream::get).hasCauseInstanceOf(IOException.class);
      }
    }
  }

  private static UdpFirst to(int port) {
    return new UdpFirst(new InetSocketAddress(LOOPBACK, port), LONG);
  }

  private static DatagramPacket receive(DatagramSocket server) throws IOException {
    DatagramPacket packet = new DatagramPacket(new byte[512], 512);
    server.receive(packet);
    return packet;
  }
}
