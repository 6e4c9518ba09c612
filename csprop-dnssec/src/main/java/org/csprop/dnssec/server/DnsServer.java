package org.csprop.dnssec.server;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.csprop.dnssec.wire.LoopResponder;
import org.csprop.dnssec.wire.Responder;
import org.csprop.ops.AllowList;
import org.csprop.ops.Meters;
import org.csprop.ops.Server;
import org.csprop.ops.loop.Acceptor;
import org.csprop.ops.loop.EventLoop;
import org.csprop.ops.loop.LoopThread;

/** Serves DNS on UDP and TCP. */
public final class DnsServer implements Server {
  /** The default limit on one client's queries in a second, over each of UDP and TCP. */
  public static final int DEFAULT_RATE = 200;

  /** The default of {@link Builder#udpSurplus}. */
  public static final int DEFAULT_UDP_SURPLUS = 16_384;

  private static final int FREE_PORT_ATTEMPTS = 10;
  private static final int DRAIN_POLL_MILLIS = 10;

  private final EventLoop loop;
  private final List<Acceptor> tcpListeners = new ArrayList<>();
  private final List<UdpListener> udpListeners = new ArrayList<>();
  private final ClientLimits limits;
  private final Connections connections;
  private final FairQueue queue;
  private final ReplyCache cache;
  private final LoopResponder responder;
  private final Dispatcher dispatcher;
  private final LoopThread thread;

  private DnsServer(Builder b) {
    limits = new ClientLimits(b.clients, b.exempt, b.rate, b.udpSurplus, b.nanoTime, b.meters);
    connections = new Connections(b.meters);
    queue = new FairQueue(b.places, b.exempt);
    cache = new ReplyCache(b.cacheBytes, b.nanoTime, b.meters);
    loop = b.loop.get();
    responder = b.responder.apply(loop);
    dispatcher = new Dispatcher(loop, responder, queue, cache, b.nanoTime, b.meters);
    thread = new LoopThread(loop, "csprop-dns", false);
  }

  /** Starts a server for loopback clients, with the default limits and no cache. */
  public static Builder builder(Responder responder) {
    return new Builder(
        EventLoop::new, loop -> new ThreadedResponder(responder, loop), Builder.DEFAULT_THREADS);
  }

  /**
   * Likewise for CSProp's own daemon, which has this many queries at work on a loop that the server
   * takes over. It is not API.
   */
  public static Builder on(EventLoop loop, LoopResponder responder, int places) {
    return new Builder(() -> loop, same -> responder, places);
  }

  /** Listens on one more address, and returns it. Port 0 finds a port that is free for both. */
  @Override
  public InetSocketAddress listen(InetSocketAddress address) throws IOException {
    return thread.call(() -> bind(address));
  }

  @Override
  public void awaitClose() throws InterruptedException {
    thread.awaitClose();
  }

  /** Drops every cached reply, as when what they were judged by has changed. */
  public void forgetReplies() {
    cache.clear();
  }

  /** Takes on a builder's clients, limits and cache size, and empties the cache. It is not API. */
  public void reconfigure(Builder b) throws IOException {
    thread.call(
        () -> {
          limits.set(b.clients, b.exempt, b.rate, b.udpSurplus);
          queue.setExempt(b.exempt);
          cache.resize(b.cacheBytes);
          return true;
        });
  }

  /** Counts the replies that were given past their TTL. It is not API. */
  public long staleReplies() {
    return dispatcher.staleReplies();
  }

  @Override
  public void drain(Duration limit) throws InterruptedException {
    long start = System.nanoTime();
    try {
      while (!thread.call(this::windDown) && System.nanoTime() - start < limit.toNanos()) {
        Thread.sleep(DRAIN_POLL_MILLIS);
      }
    } catch (IOException expected) {
      // The server has been closed, so there is nothing to wait for.
    }
  }

  @Override
  public void close() {
    thread.close();
    if (responder instanceof ThreadedResponder) {
      ((ThreadedResponder) responder).stop();
    }
  }

  /** Takes no more queries, and tells whether all earlier ones are answered. */
  private boolean windDown() {
    tcpListeners.forEach(Acceptor::close);
    udpListeners.forEach(UdpListener::stopReading);
    connections.all().forEach(TcpHandler::finish);
    return queue.pending() == 0 && connections.all().isEmpty();
  }

  private InetSocketAddress bind(InetSocketAddress address) throws IOException {
    for (int attempt = 1; ; attempt++) {
      Acceptor tcp = new Acceptor(loop, address, this::accept);
      int port = tcp.address().getPort();
      InetSocketAddress actual = new InetSocketAddress(address.getAddress(), port);
      try {
        udpListeners.add(new UdpListener(loop, actual, limits, dispatcher));
        tcpListeners.add(tcp);
        return actual;
      } catch (IOException e) {
        tcp.close();
        if (address.getPort() != 0 || attempt == FREE_PORT_ATTEMPTS) {
          throw Server.cannotListen(address, e);
        }
      }
    }
  }

  private void accept(SocketChannel channel) throws IOException {
    TcpHandler handler = new TcpHandler(loop, channel, limits, connections, dispatcher);
    if (!limits.allows(handler.client) && connections.isFull()) {
      handler.close();
    } else {
      connections.add(handler);
    }
  }

  /** A server's settings. */
  public static final class Builder {
    private static final int DEFAULT_THREADS = 64;

    private final Supplier<EventLoop> loop;
    private final Function<EventLoop, LoopResponder> responder;
    private AllowList clients = AllowList.loopback();
    private AllowList exempt = AllowList.loopback();
    private int rate = DEFAULT_RATE;
    private int udpSurplus = DEFAULT_UDP_SURPLUS;
    private long cacheBytes;
    private int places;
    private Meters meters = Meters.NONE;
    private LongSupplier nanoTime = System::nanoTime;

    private Builder(
        Supplier<EventLoop> loop, Function<EventLoop, LoopResponder> responder, int places) {
      this.loop = loop;
      this.responder = responder;
      this.places = places;
    }

    /** Serves exactly these clients. Others get REFUSED. */
    public Builder allowClients(AllowList allowed) {
      clients = allowed;
      return this;
    }

    /** Frees these clients, in place of loopback, from every limit on one client. */
    public Builder rateExempt(AllowList unlimited) {
      exempt = unlimited;
      return this;
    }

    /** Limits one client's queries in a second. Zero is no limit. */
    public Builder rateLimit(int queriesPerSecond) {
      rate = queriesPerSecond;
      return this;
    }

    /**
     * Limits the bytes a second by which UDP replies to one /24 or /56 may exceed their queries.
     * With zero, no datagram is ever larger than its query, and most lookups go on over TCP.
     */
    public Builder udpSurplus(int bytesPerSecond) {
      if (bytesPerSecond < 0) {
        throw new IllegalArgumentException("the UDP surplus cannot be negative");
      }
      udpSurplus = bytesPerSecond;
      return this;
    }

    /**
     * Keeps the replies that {@code Query.allowReuse} marks, and gives identical queries in flight
     * one reply. The responder must then always keep to that method's rule.
     */
    public Builder replyCacheBytes(long bytes) {
      if (bytes < 0) {
        throw new IllegalArgumentException("a cache size cannot be negative; 0 switches it off");
      }
      cacheBytes = bytes;
      return this;
    }

    /** Sets how many queries the responder works on at once, 64 by default. */
    public Builder threads(int count) {
      if (count < 1) {
        throw new IllegalArgumentException("a server needs at least one thread");
      }
      places = count;
      return this;
    }

    /** Registers the server's figures here. */
    public Builder meters(Meters registry) {
      meters = registry;
      return this;
    }

    Builder nanoTime(LongSupplier timer) {
      nanoTime = timer;
      return this;
    }

    /** Returns a server that listens nowhere yet. */
    public DnsServer build() {
      return new DnsServer(this);
    }
  }
}
