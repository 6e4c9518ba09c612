package org.csprop.tls.device.link;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import javax.net.SocketFactory;
import org.csprop.ops.Deadline;
import org.csprop.ops.Rotation;
import org.csprop.tls.wire.Frame;

/** A factory's gateways: their order, the connection to them, and how long they may take. */
public final class GatewaySet {
  public final Rotation<InetSocketAddress> rotation;
  public final SideChannel sideChannel;
  public final RsaOnlyGateways rsaOnly = new RsaOnlyGateways(System::nanoTime);

  /** The time that one handshake waits for them, in all. */
  public final Duration timeout;

  final HungGateways hung = new HungGateways(HungGateways::inBackground);
  private final SocketFactory sockets;
  private final boolean areOptional;

  /** Unless they {@code areOptional}, a hung one is still asked, since nothing else would do. */
  public GatewaySet(
      Supplier<List<InetSocketAddress>> addresses,
      SocketFactory sockets,
      Duration timeout,
      boolean areOptional) {
    rotation = new Rotation<>(addresses, System::nanoTime);
    sideChannel = new SideChannel(sockets);
    this.sockets = sockets;
    this.timeout = timeout;
    this.areOptional = areOptional;
  }

  /** Returns the payloads of the PROOF frames that answer a request, and notes a hung gateway. */
  List<byte[]> exchange(InetSocketAddress gateway, Frame request, int count, Deadline deadline)
      throws IOException {
    try {
      List<byte[]> replies = sideChannel.exchange(gateway, request, count, deadline);
      hung.answeredHandshake(gateway);
      return replies;
    } catch (SocketTimeoutException e) {
      if (areOptional) {
        hung.timedOut(gateway, () -> probe(gateway, request, count));
      }
      throw e;
    }
  }

  /** The same bytes tell the gateway nothing new, and unlike a ping they need its provers. */
  private void probe(InetSocketAddress gateway, Frame request, int count) throws IOException {
    SideChannel own = new SideChannel(sockets);
    try {
      if (rotation.order().contains(gateway)) {
        own.exchange(gateway, request, count, new Deadline(timeout));
      }
    } finally {
      own.close();
    }
  }

  /** Closes the idle connection, and ends the probes. */
  public void close() {
    sideChannel.close();
    hung.close();
  }
}
