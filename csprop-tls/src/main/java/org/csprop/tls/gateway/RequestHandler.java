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
import org.csprop.ops.Printable;
import org.csprop.tls.wire.Claim;
import org.csprop.tls.wire.Completion;
import org.csprop.tls.wire.Frame;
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
  private final SocketChannel device;
  private final ByteBuf received = Unpooled.buffer();
  private @Nullable Future<?> timer;
  private boolean refused;

  RequestHandler(GatewayServer gateway, SocketChannel device) {
    this.gateway = gateway;
    this.device = device;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    awaitRequest();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    stopTimer();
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
    LOG.debug("{}: {}", device.remoteAddress(), Printable.of(cause));
    device.close();
  }

  /** The timer starts once per frame, so a trickle of bytes does not keep a connection alive. */
  private void awaitRequest() {
    closeAfter(gateway.idleTimeout.toMillis());
    advance();
  }

  private void advance() {
    try {
      Frame request = nextFrame();
      if (request == null) {
        device.read();
      } else if (request.type() == Frame.Type.CONNECT) {
        relay(RelayRequest.parse(request.payload()));
      } else {
        gateway.provers.execute(() -> answer(request));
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
    return new Frame(type, payload);
  }

  /** Runs on a prover's thread. */
  private void answer(Frame request) {
    if (!device.isActive()) {
      return;
    }
    try {
      device
          .writeAndFlush(Frames.join(replies(request)))
          .addListener(
              written -> {
                if (written.isSuccess()) {
                  awaitRequest();
                } else {
                  device.close();
                }
              });
    } catch (Refusal e) {
      device.eventLoop().execute(() -> refuse(e));
    }
  }

  private static List<Frame> replies(Frame request) throws Refusal {
    switch (request.type()) {
      case PROVE:
        return Claim.parse(request.payload()).stream()
            .map(claim -> new Frame(Frame.Type.PROOF, claim.prove()))
            .collect(Collectors.toList());
      case COMPLETE:
        return List.of(Completion.answer(request.payload()));
      default:
        throw new Refusal(Refusal.Reason.MALFORMED, request.type() + " is not a request");
    }
  }

  private void relay(RelayRequest request) {
    new Dialer(gateway, device, request)
        .dial(
            origin -> {
              device.pipeline().remove(this);
              new Relay(gateway, device, origin, request.push()).start(received);
            },
            this::refuse);
  }

  /** Closing with input unread would reset the connection, and the refusal could be lost. */
  private void refuse(Refusal refusal) {
    LOG.debug("refused {}: {}", device.remoteAddress(), refusal.getMessage());
    refused = true;
    closeAfter(LINGER_MILLIS);
    device
        .writeAndFlush(Frames.join(List.of(refusal.toFrame())))
        .addListener(written -> device.shutdownOutput());
    device.read();
  }

  private void closeAfter(long millis) {
    stopTimer();
    if (device.isActive()) {
      timer = device.eventLoop().schedule(() -> device.close(), millis, TimeUnit.MILLISECONDS);
    }
  }

  private void stopTimer() {
    if (timer != null) {
      timer.cancel(false);
    }
  }
}
