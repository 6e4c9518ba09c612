package org.csprop.dnssec.transport;

import java.io.IOException;
import java.net.PortUnreachableException;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.UnresolvedAddressException;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.concurrent.TimeUnit;
import org.csprop.dnssec.wire.Messages;
import org.csprop.dnssec.wire.PlainQuery;
import org.csprop.ops.Printable;
import org.csprop.ops.loop.EventLoop;
import org.jspecify.annotations.Nullable;

/**
 * One query over UDP from a fresh port, sent again after each second of silence. If its proofs do
 * not fit, it goes on without them. The reply may still be truncated, and there is no time limit.
 */
final class UdpLeg {
  private static final long RESEND_NANOS = TimeUnit.MILLISECONDS.toNanos(UdpExchange.RESEND_MILLIS);

  private final GatewayLink link;
  private final ReplyListener listener;
  private byte[] query;
  private byte @Nullable [] smaller;
  private @Nullable DatagramChannel channel;
  private EventLoop.@Nullable Timer timer;

  UdpLeg(GatewayLink link, byte[] query, ReplyListener listener) {
    this.link = link;
    this.listener = listener;
    this.query = query;
    smaller = PlainQuery.of(query);
    if (link.path.proofsOverflow()) {
      askForLess();
    }
  }

  void send() {
    try {
      DatagramChannel opened = DatagramChannel.open();
      channel = opened;
      link.loop.register(opened.connect(link.server), SelectionKey.OP_READ, () -> receive(opened));
      write(opened);
    } catch (IOException | UnresolvedAddressException | UnsupportedAddressTypeException e) {
      fail(new IOException(Printable.of(e), e));
    }
  }

  void cancel() {
    if (timer != null) {
      timer.cancel();
    }
    if (channel != null) {
      EventLoop.discard(channel);
    }
  }

  private boolean askForLess() {
    byte[] next = smaller;
    smaller = null;
    query = next != null ? next : query;
    return next != null;
  }

  private void write(DatagramChannel socket) {
    try {
      socket.write(ByteBuffer.wrap(query));
      timer = link.loop.schedule(RESEND_NANOS, () -> write(socket));
    } catch (IOException e) {
      fail(e);
    }
  }

  private void receive(DatagramChannel socket) {
    ByteBuffer input = link.loop.input().limit(UdpExchange.MAX_REPLY);
    try {
      socket.read(input);
    } catch (IOException e) {
      fail(e);
      return;
    }
    byte[] reply = Messages.rest(input.flip());
    if (!Messages.hasSameId(query, reply)) {
      return;
    }
    cancel();
    if (Messages.isTruncated(reply) && askForLess()) {
      // From a new port, so that a late copy of this reply cannot pass for the next.
      link.path.noteOverflow();
      send();
    } else {
      listener.replied(reply);
    }
  }

  /** The listener must not hear before its caller has returned. */
  private void fail(IOException cause) {
    cancel();
    boolean isUnreachable = cause instanceof PortUnreachableException;
    timer =
        link.loop.schedule(
            0, () -> listener.failed(isUnreachable ? UdpExchange.unreachable(cause) : cause));
  }
}
