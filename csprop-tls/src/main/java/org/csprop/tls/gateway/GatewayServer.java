package org.csprop.tls.gateway;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.csprop.ops.AllowList;
import org.csprop.ops.Server;
import org.csprop.tls.wire.Refusal;
import org.csprop.tls.wire.Roots;

/**
 * A TLS gateway: it proves signatures, completes premasters and relays. It holds no secret, and
 * nothing about a device once its connection ends.
 */
public final class GatewayServer implements Server {
  /** The default limit on connections from devices. */
  public static final int DEFAULT_CONNECTIONS = 1024;

  /** The default time after which a silent connection is closed. */
  public static final int DEFAULT_IDLE_SECONDS = 300;

  private static final int LOOKUP_THREADS = 16;

  // A connection has one task at most in these queues, so the limit on connections bounds them.
  final ExecutorService provers =
      Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
  final ExecutorService lookups = Executors.newFixedThreadPool(LOOKUP_THREADS);
  final Destinations destinations;
  final Roots roots;
  final Resolver resolver;
  final Duration idleTimeout;

  private final Admission admission;
  private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());

  private GatewayServer(Builder builder) {
    admission = new Admission(builder.clients, builder.maxConnections);
    destinations = builder.destinations;
    roots = builder.roots;
    resolver = builder.resolver;
    idleTimeout = builder.idleTimeout;
  }

  /** Starts a gateway for loopback devices, which relays to public addresses and has no roots. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public InetSocketAddress listen(InetSocketAddress address) throws IOException {
    ChannelFuture binding =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            // Each read is asked for once the last has been dealt with, which is the backpressure.
            .childOption(ChannelOption.AUTO_READ, false)
            .childHandler(
                new ChannelInitializer<SocketChannel>() {
                  @Override
                  protected void initChannel(SocketChannel channel) {
                    accept(channel);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    if (!binding.isSuccess()) {
      throw Server.cannotListen(address, binding.cause());
    }
    int port = ((InetSocketAddress) binding.channel().localAddress()).getPort();
    return new InetSocketAddress(address.getAddress(), port);
  }

  @Override
  public void awaitClose() throws InterruptedException {
    loop.terminationFuture().await();
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    provers.shutdownNow();
    lookups.shutdownNow();
  }

  private void accept(SocketChannel channel) {
    InetAddress client = channel.remoteAddress().getAddress();
    try {
      admission.enter(client);
      channel.closeFuture().addListener(closed -> admission.leave(client));
      channel.pipeline().addLast(new RequestHandler(this, channel));
    } catch (Refusal e) {
      channel
          .writeAndFlush(Frames.join(List.of(e.toFrame())))
          .addListener(ChannelFutureListener.CLOSE);
    }
  }

  /** Finds the addresses of a relay's origin. It may block. */
  public interface Resolver {
    /** Returns the addresses in the order to try them. */
    InetAddress[] resolve(String host) throws UnknownHostException;
  }

  /** A gateway's settings. */
  public static final class Builder {
    private AllowList clients = AllowList.of(List.of());
    private Destinations destinations = new Destinations(List.of());
    private Roots roots = new Roots(List.of());
    private Resolver resolver = InetAddress::getAllByName;
    private Duration idleTimeout = Duration.ofSeconds(DEFAULT_IDLE_SECONDS);
    private int maxConnections = DEFAULT_CONNECTIONS;

    private Builder() {}

    /** Serves exactly these networks, or with none, loopback. */
    public Builder allowClients(List<String> cidrs) {
      clients = AllowList.of(cidrs);
      return this;
    }

    /**
     * Relays to exactly these networks, or with none, to every public address. A prefix of /0
     * covers only public addresses.
     */
    public Builder allowDestinations(List<String> cidrs) {
      destinations = new Destinations(cidrs);
      return this;
    }

    /** Sets the roots whose signatures a relay can prove unasked. It judges nothing by them. */
    public Builder roots(Collection<X509Certificate> certificates) {
      roots = new Roots(certificates);
      return this;
    }

    /** Replaces the system's resolver. */
    public Builder resolver(Resolver hosts) {
      resolver = hosts;
      return this;
    }

    /** Sets how long a request may take to arrive, and how long a relay may be silent. */
    public Builder idleTimeout(Duration timeout) {
      if (timeout.toMillis() < 1) {
        throw new IllegalArgumentException("the idle timeout must be positive");
      }
      idleTimeout = timeout;
      return this;
    }

    /** Sets how many connections from devices are served at once. */
    public Builder maxConnections(int count) {
      if (count < 1) {
        throw new IllegalArgumentException("the limit on connections must be at least 1");
      }
      maxConnections = count;
      return this;
    }

    /** Returns a gateway that listens nowhere yet. */
    public GatewayServer build() {
      return new GatewayServer(this);
    }
  }
}
