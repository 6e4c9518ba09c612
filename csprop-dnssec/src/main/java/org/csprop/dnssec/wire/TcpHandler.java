package org.csprop.dnssec.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.ChannelInputShutdownEvent;
import io.netty.handler.timeout.IdleStateEvent;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import org.csprop.ops.Printable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves one TCP connection. A query counts as in flight until its reply is written, and reading
 * stops while any wait their turn, so a client that never reads cannot fill the server's memory.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Nothing follows a close.
final class TcpHandler extends SimpleChannelInboundHandler<ByteBuf> {
  private static final Logger LOG = LoggerFactory.getLogger(TcpHandler.class);
  private static final int MAX_IN_FLIGHT = 8;

  private final Dispatcher dispatcher;
  private final InetSocketAddress client;
  private final Queue<byte[]> waiting = new ArrayDeque<>();
  private int inFlight;
  private boolean lastQueryRead;

  TcpHandler(Dispatcher dispatcher, InetSocketAddress client) {
    this.dispatcher = dispatcher;
    this.client = client;
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
    if (!lastQueryRead) {
      waiting.add(ByteBufUtil.getBytes(frame));
      // A stranger gets one refusal, and cannot hold the connection.
      lastQueryRead = !dispatcher.allows(client);
      advance(context);
    }
  }

  @Override
  public void userEventTriggered(ChannelHandlerContext context, Object event) {
    if (event instanceof IdleStateEvent) {
      context.close();
    } else if (event instanceof ChannelInputShutdownEvent) {
      lastQueryRead = true;
      advance(context);
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("TCP: {}", Printable.of(cause));
    context.close();
  }

  private void advance(ChannelHandlerContext context) {
    while (inFlight < MAX_IN_FLIGHT && !waiting.isEmpty() && context.channel().isActive()) {
      inFlight++;
      dispatcher.dispatch(
          waiting.remove(),
          client,
          true,
          reply -> {
            if (context.channel().isActive()) {
              context.executor().execute(() -> send(context, reply));
            }
          });
    }
    context.channel().config().setAutoRead(waiting.isEmpty());
    if (lastQueryRead && inFlight == 0) {
      context.close();
    }
  }

  private void send(ChannelHandlerContext context, Optional<byte[]> reply) {
    if (reply.isEmpty()) {
      context.close();
      return;
    }
    context
        .writeAndFlush(Unpooled.wrappedBuffer(reply.get()))
        .addListener(
            written -> {
              inFlight--;
              advance(context);
            });
  }
}
