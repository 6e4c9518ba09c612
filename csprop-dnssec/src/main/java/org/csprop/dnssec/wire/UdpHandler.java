package org.csprop.dnssec.wire;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.DatagramPacket;
import java.net.InetSocketAddress;
import org.csprop.ops.Printable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves one UDP socket. */
@SuppressWarnings("FutureReturnValueIgnored") // A lost datagram is the client's to retry.
final class UdpHandler extends SimpleChannelInboundHandler<DatagramPacket> {
  private static final Logger LOG = LoggerFactory.getLogger(UdpHandler.class);

  private final Dispatcher dispatcher;

  UdpHandler(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  @Override
  protected void channelRead0(ChannelHandlerContext context, DatagramPacket packet) {
    InetSocketAddress client = packet.sender();
    dispatcher.dispatch(
        ByteBufUtil.getBytes(packet.content()),
        client,
        false,
        reply -> {
          if (reply.isPresent() && context.channel().isWritable()) {
            context.writeAndFlush(new DatagramPacket(Unpooled.wrappedBuffer(reply.get()), client));
          }
        });
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
    LOG.debug("UDP: {}", Printable.of(cause));
  }
}
