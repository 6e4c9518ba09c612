package org.csprop.dnssec.wire;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import io.netty.handler.codec.LengthFieldPrepender;
import io.netty.handler.timeout.IdleStateHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.csprop.ops.AllowList;
import org.csprop.ops.Server;

/** Serves DNS on UDP and TCP. It needs Netty, an optional dependency. */
public final class DnsServer implements Server {
  private static final int MAX_CONNECTIONS = 2048;
  private static final int MAX_TCP_QUERY = 4096;
  private static final int IDLE_SECONDS = 30;
  private static final int STRANGER_IDLE_SECONDS = 1;
  private static final int FREE_PORT_ATTEMPTS = 10;

  private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final AtomicInteger connections = new AtomicInteger();
  private final Dispatcher dispatcher;

  /** Makes a server that listens nowhere yet. Clients outside the list get REFUSED. */
  public DnsServer(AllowList clients, Responder responder) {
    dispatcher = new Dispatcher(clients, responder);
  }

  /** Listens on one more address, and returns it. Port 0 finds a port that is free for both. */
  @Override
  public InetSocketAddress listen(InetSocketAddress address) throws IOException {
    for (int attempt = 1; ; attempt++) {
      Channel tcp = bound(bindTcp(address), address);
      int port = ((InetSocketAddress) tcp.localAddress()).getPort();
      InetSocketAddress actual = new InetSocketAddress(address.getAddress(), port);
      try {
        bound(bindUdp(actual), address);
        return actual;
      } catch (IOException e) {
        tcp.close().awaitUninterruptibly();
        if (address.getPort() != 0 || attempt == FREE_PORT_ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  @Override
  public void awaitClose() throws InterruptedException {
    loop.terminationFuture().await();
  }

  @Override
  public void close() {
    dispatcher.stop();
    loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
  }

  private ChannelFuture bindUdp(InetSocketAddress address) {
    return new Bootstrap()
        .group(loop)
        .channel(NioDatagramChannel.class)
        .handler(new UdpHandler(dispatcher))
        .bind(address);
  }

  private ChannelFuture bindTcp(InetSocketAddress address) {
    return new ServerBootstrap()
        .group(loop)
        .channel(NioServerSocketChannel.class)
        .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
        .childHandler(
            new ChannelInitializer<SocketChannel>() {
              @Override
              protected void initChannel(SocketChannel channel) {
                accept(channel);
              }
            })
        .bind(address);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows a close.
  private void accept(SocketChannel channel) {
    channel.closeFuture().addListener(closed -> connections.decrementAndGet());
    if (connections.incrementAndGet() > MAX_CONNECTIONS) {
      channel.close();
      return;
    }
    InetSocketAddress client = channel.remoteAddress();
    int idle = dispatcher.allows(client) ? IDLE_SECONDS : STRANGER_IDLE_SECONDS;
    // The idle timer sits behind the decoder, so a trickle of bytes does not keep it alive.
    channel
        .pipeline()
        .addLast(
            new LengthFieldBasedFrameDecoder(MAX_TCP_QUERY + 2, 0, 2, 0, 2),
            new LengthFieldPrepender(2),
            new IdleStateHandler(0, 0, idle),
            new TcpHandler(dispatcher, client));
  }

  private static Channel bound(ChannelFuture binding, InetSocketAddress address)
      throws IOException {
    if (!binding.awaitUninterruptibly().isSuccess()) {
      throw Server.cannotListen(address, binding.cause());
    }
    return binding.channel();
  }
}
