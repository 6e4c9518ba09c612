package org.csprop.tls.gateway;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.SocketChannel;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.csprop.ops.Faults;
import org.csprop.ops.Printable;
import org.csprop.proof.Claim;
import org.csprop.proof.RsaClaim;
import org.csprop.tls.gateway.ClientConnection.State;
import org.csprop.tls.wire.Completion;
import org.csprop.tls.wire.Frame;
import org.csprop.tls.wire.ProveRequest;
import org.csprop.tls.wire.Refusal;
import org.csprop.tls.wire.RelayRequest;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves one device's frames, one at a time. It reads no further until a reply is written, so it
 * holds one frame and one read at most.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing follows a close.
final class RequestHandler extends SimpleChannelInboundHandler<ByteBuf> {
  private static final Logger LOG = LoggerFactory.getLogger(RequestHandler.class);
  private static final long LINGER_MILLIS = 1000;

  private final GatewayServer gateway;
  private final ClientConnection connection;
  private final SocketChannel device;
  private ByteBuf received = Unpooled.buffer(0);
  private @Nullable Future<?> timer;
  private @Nullable Future<?> pause;
  private boolean refused;

  RequestHandler(GatewayServer gateway, ClientConnection connection, SocketChannel device) {
    this.gateway = gateway;
    this.connection = connection;
    this.device = device;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    awaitRequest();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    cancel(timer);
    cancel(pause);
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
    if (refused) {
      device.read();
    } else {
      received.writeBytes(bytes);
      advance();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    Faults.escalate(cause);
    LOG.debug("{}: {}", device.remoteAddress(), Printable.of(cause));
    device.close();
  }

  /** The timer starts once per frame, so a trickle of bytes does not keep a connection alive. */
  private void awaitRequest() {
    gateway.connections.progress(connection, State.WAITING);
    closeAfter(gateway.idleTimeout.toMillis());
    advance();
  }

  private void advance() {
    try {
      Frame request = nextFrame();
      hold(request == null ? 0 : request.payload().length);
      if (request == null) {
        device.read();
      } else if (device.isActive()) {
        gateway.metrics.count(request);
        serve(request);
      }
    } catch (Refusal e) {
      refuse(e);
    }
  }

  private @Nullable Frame nextFrame() throws Refusal {
    if (received.readableBytes() < Frame.HEADER) {
      return null;
    }
    byte[] header = ByteBufUtil.getBytes(received, 0, Frame.HEADER);
    Frame.Type type = Frame.typeOf(header);
    int length = Frame.lengthOf(header);
    if (length > Frame.MAX_REQUEST) {
      throw new Refusal(
          Refusal.Reason.TOO_LARGE,
          "the frame has " + length + " bytes; the limit is " + Frame.MAX_REQUEST);
    }
    if (received.readableBytes() < Frame.HEADER + length) {
      return null;
    }
    byte[] payload = ByteBufUtil.getBytes(received, Frame.HEADER, length);
    received.skipBytes(Frame.HEADER + length).discardReadBytes();
    if (!received.isReadable()) {
      received = Unpooled.buffer(0);
    }
    return new Frame(type, payload);
  }

  private void serve(Frame request) throws Refusal {
    byte[] payload = request.payload();
    switch (request.type()) {
      case PROVE:
      case PROVE_ECDSA:
        List<Claim> claims = ProveRequest.parse(payload);
        compute(
            claims.stream().mapToInt(Claim::cost).sum(),
            () ->
                claims.stream()
                    .map(claim -> new Frame(Frame.Type.PROOF, gateway.prove(claim)))
                    .collect(Collectors.toList()));
        break;
      case COMPLETE:
        // Never cached or merged: no other client may learn that this C′ was seen.
        compute(RsaClaim.cost(Completion.key(payload)), () -> List.of(Completion.answer(payload)));
        break;
      case CONNECT:
      case CONNECT_ECDSA:
        RelayRequest wanted = RelayRequest.parse(request);
        pace(CostLimit.RELAY, () -> relay(wanted));
        break;
      default:
        throw new Refusal(Refusal.Reason.MALFORMED, request.type() + " is not a request");
    }
  }

  private void pace(int units, Runnable next) throws Refusal {
    long wait = gateway.costLimit.pace(connection.client, units);
    gateway.connections.progress(connection, State.PENDING);
    if (wait == 0) {
      next.run();
    } else {
      gateway.metrics.paced.increment();
      pause =
          device
              .eventLoop()
              .schedule(next, wait, TimeUnit.NANOSECONDS)
              .addListener(done -> Faults.escalate(done.cause()));
    }
  }

  private void compute(int units, WorkQueue.Work work) throws Refusal {
    pace(
        units,
        () -> {
          gateway.connections.progress(connection, State.PROVING);
          gateway.work.submitBounded(connection, units, work, this::reply, this::refuse);
        });
  }

  private void reply(List<Frame> frames) {
    ByteBuf bytes = Frames.join(frames);
    gateway.connections.progress(connection, State.PENDING);
    hold(bytes.readableBytes());
    device
        .writeAndFlush(bytes)
        .addListener(
            written -> {
              if (written.isSuccess()) {
                awaitRequest();
              } else {
                Faults.escalate(written.cause());
                device.close();
              }
            });
  }

  private void relay(RelayRequest request) {
    new Dialer(gateway, connection, request)
        .dial(
            origin -> {
              ByteBuf early = received;
              received = Unpooled.EMPTY_BUFFER;
              device.pipeline().remove(this);
              new Relay(gateway, connection, origin, request.push()).start(early);
            },
            this::refuse);
  }

  private void hold(int inHand) {
    gateway.connections.hold(connection, received.capacity() + inHand);
  }

  /** Closing with input unread would reset the connection, and the refusal could be lost. */
  private void refuse(Refusal refusal) {
    LOG.debug("refused {}: {}", device.remoteAddress(), refusal.getMessage());
    gateway.metrics.count(refusal);
    refused = true;
    received = Unpooled.EMPTY_BUFFER;
    hold(0);
    gateway.connections.progress(connection, State.PENDING);
    closeAfter(LINGER_MILLIS);
    device
        .writeAndFlush(Frames.join(List.of(refusal.toFrame())))
        .addListener(written -> device.shutdownOutput());
    device.read();
  }

  private void closeAfter(long millis) {
    cancel(timer);
    if (device.isActive()) {
      timer = device.eventLoop().schedule(() -> device.close(), millis, TimeUnit.MILLISECONDS);
    }
  }

  private static void cancel(@Nullable Future<?> task) {
    if (task != null) {
      task.cancel(false);
    }
  }
}
