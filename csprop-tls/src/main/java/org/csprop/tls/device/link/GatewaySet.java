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

/**
 * A factory's gateways: their order, the connection to them, and how long they may take.
 *
 * <p>A gateway goes to the back if it is down, silent or busy, will not open a relay, or carried a
 * handshake that failed. One that knows only RSA keeps its place. A hung one is probed after 1, 2,
 * 4 and up to 300 seconds, and for a relay it is still asked last.
 *
 * <p>One that sends a bad proof or a wrong completion is set aside. With required proofs the next
 * is then asked, and the check in full only decides the blame. Otherwise the device finishes alone.
 * A pushed proof that fails is first asked for outright, since an origin can make a relay push the
 * proof of a look-alike signature.
 */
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
