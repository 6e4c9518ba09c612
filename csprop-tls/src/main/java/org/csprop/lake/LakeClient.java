package org.csprop.lake;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.interfaces.RSAPrivateCrtKey;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import javax.net.ssl.SSLSocket;
import org.csprop.lake.LakeException.Reason;
import org.csprop.lake.Secrets.Side;
import org.csprop.ops.Deadline;
import org.csprop.ops.Printable;
import org.csprop.ops.Tcp;
import org.csprop.ops.Watchdog;
import org.csprop.tls.device.OriginCheck;
import org.csprop.tls.device.PropagatingSocketFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens connections to LAKE servers. Keep one, since it holds an RSA key. Safe for many threads.
 */
public final class LakeClient {
  /** The default limit on a puzzle's difficulty, in bits. */
  public static final int DEFAULT_MAX_DIFFICULTY = 22;

  private static final Logger LOG = LoggerFactory.getLogger(LakeClient.class);

  /** A server sets another puzzle if its load rose while the last was solved. */
  private static final int MAX_PUZZLES = 3;

  /**
   * A server that fails to prove who it is, or asks for too much work, gets no second chance by
   * TLS.
   */
  private static final Set<Reason> WITHOUT_LAKE =
      Set.of(Reason.NOT_LAKE, Reason.UNSUPPORTED, Reason.NO_KEYS);

  private final PropagatingSocketFactory trust;
  private final Supplier<RSAPrivateCrtKey> keys;
  private final SecureRandom random = new SecureRandom();
  private final boolean allowsTls;
  private final int maxDifficulty;
  private final Duration timeout;

  private LakeClient(Builder builder) {
    RSAPrivateCrtKey fixed = builder.key;
    keys = fixed != null ? () -> fixed : new ClientKeys(builder.keyLifetime, random);
    trust = builder.trust;
    allowsTls = builder.allowsTls;
    maxDifficulty = builder.maxDifficulty;
    timeout = builder.timeout;
  }

  /**
   * Starts a client that judges servers as this factory does: by its roots and clock, and with its
   * gateways' proofs. The factory's listener hears of each handshake. Its relay is not used.
   */
  public static Builder trusting(PropagatingSocketFactory factory) {
    return new Builder(factory);
  }

  /** Returns once the server has shown that it is this host. */
  public Connection connect(String host, int port) throws IOException {
    OriginCheck server = new OriginCheck(trust, host);
    return connect(
        server,
        server
            .address()
            .map(own -> new InetSocketAddress(own, port))
            .orElseGet(() -> new InetSocketAddress(host, port)));
  }

  /** Connects to an address, and expects the server there to have a certificate for this name. */
  public Connection connect(String name, InetSocketAddress address) throws IOException {
    return connect(new OriginCheck(trust, name), address);
  }

  private Connection connect(OriginCheck server, InetSocketAddress address) throws IOException {
    if (address.isUnresolved()) {
      throw new UnknownHostException(Printable.of(address.getHostString()));
    }
    Initiator initiator = new Initiator(LakeSuite.STANDARD, keys.get(), server, random);
    Deadline deadline = new Deadline(timeout);
    try {
      Connection connection = byLake(initiator, address, deadline);
      try {
        server.report(LakeSuite.PROTOCOL, LakeSuite.NAME);
      } catch (RuntimeException e) {
        connection.close();
        throw e;
      }
      return connection;
    } catch (LakeException e) {
      if (!allowsTls || !WITHOUT_LAKE.contains(e.reason())) {
        throw e;
      }
      LOG.info("{}: falling back to TLS: {}", server.host(), Printable.of(e));
      return dial(address, deadline, socket -> byTls(socket, server.host()));
    }
  }

  /** A server hangs up after a puzzle, so that it holds nothing while the client works. */
  private Connection byLake(Initiator initiator, InetSocketAddress address, Deadline deadline)
      throws IOException {
    for (int puzzles = 0; ; puzzles++) {
      boolean maySolve = puzzles < MAX_PUZZLES;
      Optional<Connection> connection =
          dial(address, deadline, socket -> greet(socket, initiator, maySolve, deadline));
      if (connection.isPresent()) {
        return connection.get();
      }
    }
  }

  private Optional<Connection> greet(
      Socket socket, Initiator initiator, boolean maySolve, Deadline deadline) throws IOException {
    InputStream in = new BufferedInputStream(socket.getInputStream());
    socket.getOutputStream().write(initiator.hello());
    Message message = Message.read(in, Message.MAX_FROM_SERVER).unlessRefused();
    if (message.type == Message.PUZZLE) {
      socket.close();
      if (!maySolve) {
        throw new LakeException(
            Reason.PUZZLE, "the server set more than " + MAX_PUZZLES + " puzzles");
      }
      initiator.solve(message.payload, maxDifficulty, deadline);
      return Optional.empty();
    }
    Secrets secrets = initiator.accept(message.expect(Message.REPLY));
    socket.getOutputStream().write(Initiator.finished(secrets));
    return Optional.of(Connection.ofLake(socket, in, secrets, Side.CLIENT));
  }

  private Connection byTls(Socket socket, String host) throws IOException {
    SSLSocket tls = (SSLSocket) trust.createSocket(socket, host, socket.getPort(), true);
    tls.startHandshake();
    return Connection.ofTls(socket, tls);
  }

  private interface Talk<T> {
    T over(Socket socket) throws IOException;
  }

  private static <T> T dial(InetSocketAddress address, Deadline deadline, Talk<T> talk)
      throws IOException {
    Socket socket = new Socket();
    return Watchdog.guard(
        socket,
        deadline,
        () -> {
          Tcp.connect(socket, address, 0);
          socket.setTcpNoDelay(true);
          return talk.over(socket);
        });
  }

  /** A client's settings. */
  public static final class Builder {
    private final PropagatingSocketFactory trust;
    private @Nullable RSAPrivateCrtKey key;
    private Duration keyLifetime = Duration.ofHours(1);
    private boolean allowsTls;
    private int maxDifficulty = DEFAULT_MAX_DIFFICULTY;
    private Duration timeout = Duration.ofSeconds(30);

    private Builder(PropagatingSocketFactory trust) {
      this.trust = trust;
    }

    /**
     * Uses this key, and makes none. Whoever gets it later can read every recorded connection.
     *
     * @throws LakeException unless it is RSA of 2048 to 4096 bits, with e = 3, 65537 or 65541
     */
    public Builder key(PrivateKey own) throws LakeException {
      if (!(own instanceof RSAPrivateCrtKey)) {
        throw new LakeException(Reason.BAD_CLIENT_KEY, "the client's key is not an RSA key");
      }
      ClientKey.of(LakeSuite.STANDARD, (RSAPrivateCrtKey) own);
      key = (RSAPrivateCrtKey) own;
      return this;
    }

    /** Sets how long a key that the client made is kept: an hour, or with zero, one handshake. */
    public Builder keyLifetime(Duration lifetime) {
      if (lifetime.isNegative()) {
        throw new IllegalArgumentException("the key's lifetime is negative");
      }
      keyLifetime = lifetime;
      return this;
    }

    /**
     * Connects again by TLS if the server has no LAKE, or no keys. Anyone on the path can fake
     * that.
     */
    public Builder allowTls() {
      allowsTls = true;
      return this;
    }

    /** Refuses a puzzle of more bits. Each bit doubles the work. */
    public Builder maxDifficulty(int bits) {
      maxDifficulty = Puzzle.checkBits(bits);
      return this;
    }

    /** Sets the time for one whole handshake, with its puzzles; the default is 30 seconds. */
    public Builder timeout(Duration limit) {
      if (limit.toMillis() < 1) {
        throw new IllegalArgumentException("the timeout must be positive");
      }
      timeout = limit;
      return this;
    }

    /** Returns the client. It makes its key when it first connects. */
    public LakeClient build() {
      return new LakeClient(this);
    }
  }
}
