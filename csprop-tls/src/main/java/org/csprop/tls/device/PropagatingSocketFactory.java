package org.csprop.tls.device;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.SocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import org.csprop.ops.BuildDate;
import org.csprop.proof.ProofPolicy;
import org.csprop.rsa.Check;
import org.csprop.rsa.Checker;
import org.csprop.tls.device.engine.ClientContext;
import org.csprop.tls.device.handshake.ChainManager;
import org.csprop.tls.device.handshake.ClientCertificate;
import org.csprop.tls.device.handshake.ClientIdentity;
import org.csprop.tls.device.handshake.ManagedKeys;
import org.csprop.tls.device.handshake.NameSource;
import org.csprop.tls.device.handshake.Offer;
import org.csprop.tls.device.handshake.TlsSettings;
import org.csprop.tls.device.link.GatewaySet;
import org.csprop.tls.device.policy.Suite;
import org.csprop.tls.device.socket.TlsSocket;
import org.csprop.tls.device.trust.DialledName;
import org.csprop.tls.device.trust.Trust;
import org.csprop.tls.pki.Credentials;
import org.csprop.tls.pki.Revocations;
import org.jspecify.annotations.Nullable;

/**
 * Makes TLS client sockets whose signatures are proven by an untrusted gateway. Every handshake
 * checks the path and the host's name; no setting turns either off. The JVM's {@code
 * jdk.tls.disabledAlgorithms} applies, as it stood when the factory was built.
 *
 * <p>Keep one factory: it holds the secret prime, the connection to the gateway and the
 * certificates that it has checked. Safe for many threads.
 *
 * <p>Names and dates are checked every time, and fallbacks are logged as warnings. A name from
 * reverse DNS is never used, and if the runtime cannot tell which kind a name is, the handshake
 * fails. A resolver's addresses are tried in turn, but a LAKE client dials only the first.
 *
 * <p>A connection that ends with no close_notify throws, which an engine does from {@code
 * closeInbound}. In TLS 1.3, writing goes on after the origin's close_notify. A socket has no
 * {@code shutdownInput}.
 */
public final class PropagatingSocketFactory extends SSLSocketFactory implements AutoCloseable {
  /** The default time that one handshake waits for gateways, in all. */
  public static final int DEFAULT_GATEWAY_SECONDS = 3;

  /** Finds the addresses of a host. {@code Validator::addresses} is one. */
  public interface Resolver {
    /** Returns the addresses of a name in ASCII, in the order to try them. It may block. */
    List<InetAddress> resolve(String name) throws UnknownHostException;
  }

  final TlsSettings settings;
  private final X509TrustManager trustManager;
  private @Nullable SSLContext context;

  private PropagatingSocketFactory(Builder builder) throws GeneralSecurityException {
    Checker checker = builder.checker != null ? builder.checker : Checker.of(Check.WITNESS);
    Instant floor = builder.floor != null ? builder.floor : BuildDate.read();
    Consumer<HandshakeReport> listener = builder.listener;
    settings =
        new TlsSettings(
            new GatewaySet(
                builder.gateways,
                builder.transport,
                builder.gatewayTimeout,
                !builder.requireProofs),
            builder.relay,
            new ProofPolicy(checker, builder.requireProofs),
            new Trust(
                builder.roots,
                builder.revocations,
                builder.time,
                floor,
                builder.cachedCertificates),
            Suite.offered(builder.protocols, builder.keyExchange),
            builder.names,
            builder.identity,
            builder.random != null ? builder.random : new SecureRandom(),
            (protocol, suite, work) -> listener.accept(new HandshakeReport(protocol, suite, work)));
    trustManager = new ChainManager(settings);
  }

  /** Starts a factory with the witness check, the side channel and the JVM's trust store. */
  public static Builder through(InetSocketAddress gateway) {
    return through(List.of(gateway));
  }

  /**
   * Starts a factory that stays with one of these gateways until it fails, and then moves to the
   * next, even in mid-handshake. One that is caught lying is tried last for ten minutes.
   */
  public static Builder through(List<InetSocketAddress> gateways) {
    if (gateways.isEmpty()) {
      throw new IllegalArgumentException("the list of gateways is empty");
    }
    List<InetSocketAddress> fixed = List.copyOf(gateways);
    return through(() -> fixed);
  }

  /**
   * Like {@link #through(List)}, for gateways that come and go. The supplier is called for each
   * request, so it must be quick. An empty list counts as every gateway being down.
   */
  public static Builder through(Supplier<List<InetSocketAddress>> gateways) {
    return new Builder(gateways);
  }

  /** Starts a factory with no gateway, which verifies every signature in full. */
  public static Builder alone() {
    return new Builder(List::of).checker(Checker.of(Check.FULL));
  }

  /**
   * Returns a context whose sockets and engines have this factory's settings. An engine always uses
   * the side channel, and waits for proofs only in its delegated tasks.
   */
  public synchronized SSLContext sslContext() {
    if (context == null) {
      context = new ClientContext(settings, this);
    }
    return context;
  }

  /**
   * Returns the trust manager that OkHttp asks for. In any other {@link SSLContext} it can have
   * only the chain proven, so there it refuses every origin if proofs are required.
   */
  public X509TrustManager trustManager() {
    return trustManager;
  }

  @Override
  public String[] getDefaultCipherSuites() {
    return new Offer(settings.suites, settings.policy).toParameters().getCipherSuites();
  }

  @Override
  public String[] getSupportedCipherSuites() {
    return Suite.names(settings.suites);
  }

  /** Returns an unconnected socket. It checks the name that its endpoint was looked up by. */
  @Override
  public Socket createSocket() throws IOException {
    return new TlsSocket(settings, settings.gateways.sideChannel.newSocket());
  }

  /** Runs TLS over a socket that already reaches the origin, so never by relay. */
  @Override
  public Socket createSocket(Socket connected, String host, int port, boolean autoClose) {
    return new TlsSocket(settings, connected).layered(host, port, autoClose);
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    return connect(address(host, port), null);
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort)
      throws IOException {
    return connect(address(host, port), new InetSocketAddress(local, localPort));
  }

  /** Checks the name that the address was looked up by, or if there was none, the address. */
  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    return connect(DialledName.of(host), address(host.getHostAddress(), port), null);
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
      throws IOException {
    InetSocketAddress from = new InetSocketAddress(local, localPort);
    return connect(DialledName.of(host), address(host.getHostAddress(), port), from);
  }

  /** Closes the idle connection to the gateway, and ends its probes. Open sockets go on working. */
  @Override
  public void close() {
    settings.gateways.close();
  }

  private InetSocketAddress address(String host, int port) {
    return settings.relay || settings.names != null
        ? InetSocketAddress.createUnresolved(host, port)
        : new InetSocketAddress(host, port);
  }

  private Socket connect(InetSocketAddress origin, @Nullable InetSocketAddress local)
      throws IOException {
    return connect(DialledName.of(origin.getHostString()), origin, local);
  }

  private Socket connect(
      DialledName host, InetSocketAddress origin, @Nullable InetSocketAddress local)
      throws IOException {
    TlsSocket socket = new TlsSocket(settings, settings.gateways.sideChannel.newSocket());
    try {
      if (local != null) {
        socket.bind(local);
      }
      socket.connectTo(host, origin, 0);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /** A factory's settings. */
  public static final class Builder {
    private final Supplier<List<InetSocketAddress>> gateways;
    private SocketFactory transport = SocketFactory.getDefault();
    private Duration gatewayTimeout = Duration.ofSeconds(DEFAULT_GATEWAY_SECONDS);
    private @Nullable Checker checker;
    private boolean requireProofs;
    private boolean relay;
    private List<String> protocols = List.of(Suite.TLS13, Suite.TLS12);
    private Suite.KeyExchange keyExchange = Suite.KeyExchange.EPHEMERAL;
    private @Nullable List<X509Certificate> roots;
    private @Nullable Revocations revocations;
    private @Nullable NameSource names;
    private @Nullable ClientIdentity identity;
    private int cachedCertificates = 64;
    private @Nullable Instant time;
    private @Nullable Instant floor;
    private @Nullable SecureRandom random;
    private Consumer<HandshakeReport> listener = report -> {};

    private Builder(Supplier<List<InetSocketAddress>> gateways) {
      this.gateways = gateways;
    }

    /** Replaces the witness check. */
    public Builder checker(Checker policy) {
      checker = policy;
      return this;
    }

    /** Fails a handshake whose RSA signature gets a good proof from no gateway. */
    public Builder requireProofs() {
      requireProofs = true;
      return this;
    }

    /** Has the gateway carry the TLS bytes too, for the sockets that this factory connects. */
    public Builder relay() {
      relay = true;
      return this;
    }

    /** Sets how long one handshake waits for gateways in all, before it finishes alone. */
    public Builder gatewayTimeout(Duration timeout) {
      if (timeout.toMillis() < 1) {
        throw new IllegalArgumentException("the gateway's timeout must be positive");
      }
      gatewayTimeout = timeout;
      return this;
    }

    /** Offers only these of {@code TLSv1.3} and {@code TLSv1.2}. */
    public Builder protocols(String... names) {
      protocols = List.of(names);
      return this;
    }

    /** Offers only TLS 1.2's RSA key exchange. It is the cheapest, and has no forward secrecy. */
    public Builder rsaKeyExchange() {
      keyExchange = Suite.KeyExchange.RSA;
      return this;
    }

    /** Trusts these roots in place of the JVM's. */
    public Builder trust(Collection<X509Certificate> certificates) {
      roots = List.copyOf(certificates);
      return this;
    }

    /** Trusts the roots in a PEM or DER file in place of the JVM's. */
    public Builder trust(Path file) throws IOException {
      return trust(Credentials.certificates(file));
    }

    /**
     * Checks revocation, and fails closed: each certificate below the root then needs a current CRL
     * from its issuer, and must be listed in none.
     */
    public Builder crls(Collection<X509CRL> lists) {
      revocations = Revocations.of(lists);
      return this;
    }

    /** Like {@link #crls(Collection)}, from a PEM or DER file that is read again if it changes. */
    public Builder crls(Path file) throws IOException {
      revocations = Revocations.in(file);
      return this;
    }

    /**
     * Has the sockets that this factory connects go only to the resolver's addresses. Where the
     * application connects by itself, a name that the resolver refuses fails the handshake.
     */
    public Builder resolver(Resolver resolver) {
      names =
          name -> {
            List<InetAddress> addresses = List.copyOf(resolver.resolve(name.toString()));
            if (addresses.isEmpty()) {
              throw new UnknownHostException(name + " has no address");
            }
            return addresses;
          };
      return this;
    }

    /**
     * Authenticates the device with an RSA, EC or Ed25519 key and its chain, leaf first. A key that
     * cannot be extracted signs through its provider, which must be installed. The premaster is
     * then never propagated: a gateway could swap in its own and act as the device.
     */
    public Builder clientCertificate(List<X509Certificate> chain, PrivateKey key) {
      identity = ClientCertificate.of(chain, key);
      return this;
    }

    /** Like {@link #clientCertificate(List, PrivateKey)}, with a choice at each handshake. */
    public Builder clientCertificate(X509KeyManager keys) {
      identity = new ManagedKeys(keys);
      return this;
    }

    /** Like {@link #clientCertificate(List, PrivateKey)}, from PEM or DER files. */
    public Builder clientCertificate(Path chain, Path key) throws IOException {
      return clientCertificate(Credentials.certificates(chain), Credentials.privateKey(key));
    }

    /** Sets how many checked certificates and paths are remembered; the default is 64. */
    public Builder cachedCertificates(int count) {
      if (count < 0) {
        throw new IllegalArgumentException("the count of cached certificates is negative");
      }
      cachedCertificates = count;
      return this;
    }

    /**
     * Sets the floor below which the system's clock counts as wrong. The default is the day this
     * library was built: a gateway can often set the clock, and so revive an expired certificate.
     */
    public Builder earliest(Instant instant) {
      floor = instant;
      return this;
    }

    /** Validates certificates as of a fixed instant, whatever the floor. */
    public Builder at(Instant instant) {
      time = instant;
      return this;
    }

    /** Replaces the source of the handshake's secrets. */
    public Builder random(SecureRandom source) {
      random = source;
      return this;
    }

    /** Replaces the source of plain sockets. It must be able to make unconnected ones. */
    public Builder transport(SocketFactory sockets) {
      transport = sockets;
      return this;
    }

    /**
     * Hears how each successful handshake was checked, on the thread that ran it. A listener that
     * throws fails the handshake.
     */
    public Builder onHandshake(Consumer<HandshakeReport> reports) {
      listener = reports;
      return this;
    }

    /** Returns the factory. It connects to nothing yet. */
    public PropagatingSocketFactory build() throws GeneralSecurityException {
      return new PropagatingSocketFactory(this);
    }
  }
}
