package org.csprop.tls.gateway;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.RecvByteBufAllocator;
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
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.csprop.ops.AllowList;
import org.csprop.ops.Meters;
import org.csprop.ops.Server;
import org.csprop.proof.Claim;
import org.csprop.proof.ProofCache;
import org.csprop.tls.pki.Roots;
import org.csprop.tls.wire.Refusal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A TLS gateway: it proves signatures, completes premasters and relays. It holds no secret, and
 * nothing that another gateway would need to take over a device.
 *
 * <p>At a limit on connections, a newcomer is refused as busy only if every connection that could
 * make room has a request with the provers. A relay pushes no proof that its client cannot pay for
 * at once. Half of the cache is for proofs that were asked for twice, and completions are never
 * kept or merged.
 */
public final class GatewayServer implements Server {
  /** The default limit on connections from devices. */
  public static final int DEFAULT_CONNECTIONS = 1024;

  /** The default time after which a silent connection is closed. */
  public static final int DEFAULT_IDLE_SECONDS = 300;

  /** The default limit on one client's work, in proofs under RSA-2048 a second. */
  public static final int DEFAULT_RATE_LIMIT = 1000;

  private static final Logger LOG = LoggerFactory.getLogger(GatewayServer.class);
  private static final int PROVER_THREADS = Runtime.getRuntime().availableProcessors();
  private static final int LOOKUP_THREADS = 16;
  private static final int MAX_QUEUED = 512;
  private static final int MAX_READ = 16 * 1024;
  private static final int CACHE_BYTES = 4 << 20;

  /** Left to itself, the kernel takes megabytes of replies for a device that reads none. */
  private static final int SEND_BUFFER = 64 * 1024;

  final LookupQueue lookups;
  final ConnectionTable connections;
  volatile CostLimit costLimit;
  final WorkQueue work;
  private final ProofCache proofs;
  private final Function<Claim, byte[]> prover;
  final GatewayMetrics metrics;
  volatile Destinations destinations;
  Roots roots;
  final Resolver resolver;
  Duration idleTimeout;

  private final ExecutorService provers = Executors.newFixedThreadPool(PROVER_THREADS);
  private final ExecutorService resolvers = Executors.newFixedThreadPool(LOOKUP_THREADS);
  private final List<Channel> listeners = new CopyOnWriteArrayList<>();
  private final EventLoopGroup loop;

  private GatewayServer(Builder builder) {
    Meters meters = builder.meters;
    costLimit = new CostLimit(builder.rateLimit, builder.exempt, builder.nanoTime);
    connections =
        new ConnectionTable(
            builder.clients, builder.exempt, builder.maxConnections, buffers(builder), meters);
    LoopShare share = new LoopShare(builder.loopUnits, System::nanoTime);
    // Twice the threads, so that none idles while the event loop hands it the next job.
    work = new WorkQueue(provers, share, 2 * PROVER_THREADS, MAX_QUEUED, meters);
    lookups = new LookupQueue(resolvers, LOOKUP_THREADS, MAX_QUEUED, builder.exempt);
    prover = builder.prover;
    String help = "Signatures that were answered, by where the proof came from.";
    proofs = new ProofCache(CACHE_BYTES, how -> meters.counter("tls_proofs", help, "source", how));
    meters.gauge("tls_proof_cache_bytes", "The size of the cache of proofs.", proofs::size);
    metrics = new GatewayMetrics(meters);
    loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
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
            .childOption(ChannelOption.RECVBUF_ALLOCATOR, smallReads())
            .childOption(ChannelOption.SO_SNDBUF, SEND_BUFFER)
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
    listeners.add(binding.channel());
    int port = ((InetSocketAddress) binding.channel().localAddress()).getPort();
    return new InetSocketAddress(address.getAddress(), port);
  }

  @Override
  public void awaitClose() throws InterruptedException {
    loop.terminationFuture().await();
  }

  /** Stops listening, and waits up to the limit for replies to be sent and for relays to end. */
  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing follows a close.
  public void drain(Duration limit) throws InterruptedException {
    CountDownLatch drained;
    try {
      drained =
          loop.submit(
                  () -> {
                    listeners.forEach(Channel::close);
                    return connections.drain();
                  })
              .sync()
              .getNow();
    } catch (RejectedExecutionException closedAlready) {
      return;
    }
    if (!drained.await(limit.toNanos(), TimeUnit.NANOSECONDS)) {
      LOG.info("some connections were still open after {} ms", limit.toMillis());
    }
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    provers.shutdownNow();
    resolvers.shutdownNow();
  }

  /**
   * Takes on a builder's clients, limits, destinations and roots, and empties the cache. Open
   * connections stay. It is not API.
   */
  public void reconfigure(Builder builder) {
    CostLimit limit = new CostLimit(builder.rateLimit, builder.exempt, builder.nanoTime);
    loop.submit(
            () -> {
              costLimit = limit;
              connections.set(
                  builder.clients, builder.exempt, builder.maxConnections, buffers(builder));
              lookups.exempt = builder.exempt;
              destinations = builder.destinations;
              roots = builder.roots;
              idleTimeout = builder.idleTimeout;
              proofs.clear();
            })
        .syncUninterruptibly();
  }

  private static long buffers(Builder builder) {
    return (long) MAX_READ * Math.max(builder.maxConnections, DEFAULT_CONNECTIONS);
  }

  static RecvByteBufAllocator smallReads() {
    return new AdaptiveRecvByteBufAllocator(64, 2048, MAX_READ);
  }

  private void accept(SocketChannel channel) {
    ClientConnection connection =
        new ClientConnection(channel.remoteAddress().getAddress(), channel);
    try {
      connections.enter(connection);
      channel.closeFuture().addListener(closed -> work.cancel(connection));
      channel.pipeline().addLast(new RequestHandler(this, connection, channel));
    } catch (Refusal e) {
      metrics.count(e);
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

  /** Returns a claim's proof, or no bytes if there is none worth sending. */
  byte[] prove(Claim claim) {
    return proofs.prove(claim, prover::apply);
  }

  /** A gateway's settings. */
  public static final class Builder {
    private AllowList clients = AllowList.loopback();
    private Destinations destinations = new Destinations(List.of());
    private Roots roots = new Roots(List.of());
    private Resolver resolver = InetAddress::getAllByName;
    private Duration idleTimeout = Duration.ofSeconds(DEFAULT_IDLE_SECONDS);
    private int maxConnections = DEFAULT_CONNECTIONS;
    private int rateLimit = DEFAULT_RATE_LIMIT;
    private AllowList exempt = AllowList.loopback();
    private Meters meters = Meters.NONE;
    private LongSupplier nanoTime = System::nanoTime;
    private Function<Claim, byte[]> prover = ProofCache::proofOrNothing;
    private int loopUnits = LoopShare.USUAL_UNITS;

    private Builder() {}

    /** Serves exactly these networks, in place of loopback. */
    public Builder allowClients(AllowList networks) {
      clients = networks;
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

    /** Sets how many connections from devices are served at once. The longest idle makes room. */
    public Builder maxConnections(int count) {
      if (count < 1) {
        throw new IllegalArgumentException("the limit on connections must be at least 1");
      }
      maxConnections = count;
      return this;
    }

    /**
     * Sets how many proofs under RSA-2048 one address gets a second; larger keys count for more.
     * Zero is no limit.
     */
    public Builder rateLimit(int perSecond) {
      rateLimit = perSecond;
      return this;
    }

    /**
     * Frees these networks, in place of loopback, from the rate limit. They are also free of the
     * limit on one address's connections, so name a balancer here.
     */
    public Builder rateExempt(AllowList networks) {
      exempt = networks;
      return this;
    }

    /** Registers the gateway's figures here when it is built. */
    public Builder meters(Meters registry) {
      meters = registry;
      return this;
    }

    Builder rateClock(LongSupplier nanos) {
      nanoTime = nanos;
      return this;
    }

    /** Replaces the prover with one that may block, and so never runs on the event loop. */
    Builder prover(Function<Claim, byte[]> proofs) {
      prover = proofs;
      loopUnits = 0;
      return this;
    }

    /** Returns a gateway that listens nowhere yet. */
    public GatewayServer build() {
      return new GatewayServer(this);
    }
  }
}
