package org.csprop.dnssec.server;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.util.Optional;
import org.csprop.dnssec.wire.Messages;
import org.csprop.ops.Printable;
import org.csprop.ops.loop.EventLoop;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one UDP socket. Only the server's event loop calls this. */
final class UdpListener {
  private static final Logger LOG = LoggerFactory.getLogger(UdpListener.class);
  private static final int MAX_QUERY = 2048;

  /** After this many, TCP and finished work get their turn. */
  private static final int READS_PER_TURN = 64;

  private final EventLoop loop;
  private final DatagramChannel channel;
  private final SelectionKey key;
  private final ClientLimits limits;
  private final Dispatcher dispatcher;

  /** Binds a socket and starts to read it. The loop closes it when it ends. */
  UdpListener(EventLoop loop, InetSocketAddress address, ClientLimits limits, Dispatcher dispatcher)
      throws IOException {
    this.loop = loop;
    this.limits = limits;
    this.dispatcher = dispatcher;
    // A socket for both families costs more for each datagram, and only a wildcard needs one.
    InetAddress host = address.getAddress();
    channel =
        host instanceof Inet4Address && !host.isAnyLocalAddress()
            ? DatagramChannel.open(StandardProtocolFamily.INET)
            : DatagramChannel.open();
    try {
      key = loop.register(channel.bind(address), SelectionKey.OP_READ, this::receiveSome);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  void stopReading() {
    key.interestOps(0);
  }

  private void receiveSome() {
    try {
      for (int i = 0; i < READS_PER_TURN; i++) {
        ByteBuffer input = loop.input().limit(MAX_QUERY);
        InetSocketAddress sender = (InetSocketAddress) channel.receive(input);
        if (sender == null) {
          return;
        }
        serve(Messages.rest(input.flip()), sender);
      }
    } catch (IOException e) {
      LOG.debug("UDP: {}", Printable.of(e));
    }
  }

  private void serve(byte[] wire, InetSocketAddress sender) {
    InetAddress client = sender.getAddress();
    if (!limits.admits(client)) {
      send(limits.refuseOverUdp(wire, client), sender);
      return;
    }
    byte[] cached = dispatcher.cachedReply(wire);
    if (cached != null) {
      send(limits.withinSurplus(wire, cached, client), sender);
    } else {
      dispatcher.dispatch(
          wire,
          client,
          false,
          reply -> send(reply.flatMap(r -> limits.withinSurplus(wire, r, client)), sender));
    }
  }

  /** A reply that finds the socket's buffer full is dropped, and is the client's to retry. */
  private void send(Optional<byte[]> reply, InetSocketAddress to) {
    try {
      if (reply.isPresent()) {
        channel.send(loop.output().put(reply.get()).flip(), to);
      }
    } catch (IOException e) {
      LOG.debug("UDP: {}", Printable.of(e));
    }
  }
}
