package org.csprop.dnssec.gateway;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.csprop.dnssec.transport.SteeredTransport;
import org.csprop.dnssec.wire.Transport;
import org.xbill.DNS.Message;

/** The way to a server in memory. Its waits pass on the test's clock. */
final class FakePath implements SteeredTransport {
  /** Each query, as the UDP size that it offered or as "tcp". */
  final List<String> sent = new CopyOnWriteArrayList<>();

  volatile Duration delay = Duration.ZERO;
  volatile Predicate<Message> drops = query -> false;
  volatile UnaryOperator<byte[]> garble = reply -> reply;
  volatile int mtu = 1500;
  volatile boolean blocksTcp;

  private final AtomicLong time;
  private final Transport server;

  FakePath(AtomicLong time, Transport server) {
    this.time = time;
    this.server = server;
  }

  @Override
  public byte[] exchange(byte[] query) {
    throw new AssertionError("a gateway steers this transport");
  }

  @Override
  public byte[] overUdp(List<byte[]> copies, Duration gap, Duration wait) throws IOException {
    byte[] first = null;
    long end = wait.toNanos();
    for (int i = 0; i < copies.size() && gap.toNanos() * ((1 << i) - 1) < end; i++) {
      Message query = new Message(copies.get(i));
      int size = query.getOPT() == null ? 512 : query.getOPT().getPayloadSize();
      sent.add(String.valueOf(size));
      long arrival = gap.toNanos() * ((1 << i) - 1) + delay.toNanos();
      if (!drops.test(query)) {
        byte[] whole = server.exchange(copies.get(i));
        byte[] reply = whole.length > size ? new Message(whole).toWire(size) : whole;
        if (Math.min(whole.length, size) <= mtu && arrival < end) {
          first = garble.apply(reply);
          end = arrival;
        }
      }
    }
    time.addAndGet(end);
    if (first == null) {
      throw new SocketTimeoutException("timed out");
    }
    return first;
  }

  @Override
  public byte[] overTcp(byte[] query, Duration wait) throws IOException {
    sent.add("tcp");
    if (blocksTcp) {
      time.addAndGet(wait.toNanos());
      throw new IOException("timed out");
    }
    return server.exchange(query);
  }
}
