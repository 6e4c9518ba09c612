package org.csprop.dnssec.device;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.csprop.dnssec.device.validate.AnchorSet;
import org.csprop.dnssec.device.validate.Attempts;
import org.csprop.dnssec.device.validate.ClockFloors;
import org.csprop.dnssec.device.validate.LookupOutcome;
import org.csprop.dnssec.device.validate.Settings;
import org.csprop.dnssec.transport.Transports;
import org.csprop.dnssec.wire.Transport;
import org.csprop.dnssec.wire.TypeBitmap;
import org.csprop.ops.BuildDate;
import org.csprop.proof.ProofPolicy;
import org.csprop.rsa.Check;
import org.csprop.rsa.Checker;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.TextParseException;
import org.xbill.DNS.Type;

/**
 * Validates DNSSEC from its own trust anchors, through a gateway that it does not trust. Any
 * recursive resolver will do; one that sends no proofs only costs more. Safe for many threads.
 *
 * <pre>{@code
 * try (Validator validator = Validator.through(new InetSocketAddress("192.168.1.1", 53)).build()) {
 *   LookupResult result = validator.lookup("www.example.com", Type.A);
 *   if (result.status() == Status.SECURE) {
 *     result.answers().forEach(System.out::println);
 *   }
 * }
 * }</pre>
 */
public final class Validator implements Closeable {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(8);
  private static final int DEFAULT_CACHED_ZONES = 256;

  private final Settings settings;
  private final @Nullable VerdictCache verdicts;

  private Validator(Settings settings, int cachedAnswers) {
    verdicts =
        cachedAnswers == 0
            ? null
            : new VerdictCache(cachedAnswers, settings.clock, settings.gateways.nanoTime);
    this.settings = settings;
  }

  /** Starts a validator that asks this gateway over TCP, and waits 8 seconds for each reply. */
  public static Builder through(InetSocketAddress gateway) {
    return through(Transports.tcpFirst(gateway, DEFAULT_TIMEOUT));
  }

  /** Starts a validator that asks through this transport, and closes it in the end. */
  public static Builder through(Transport gateway) {
    return through(Gateways.of(List.of(gateway)));
  }

  /** Starts a validator that fails over among these gateways, and closes them in the end. */
  public static Builder through(Gateways gateways) {
    return new Builder(gateways);
  }

  /** Like {@link #lookup(Name, int)}. The final dot is optional; there is no search list. */
  public LookupResult lookup(String name, int type) {
    try {
      return lookup(Name.fromString(name, Name.root), type);
    } catch (TextParseException e) {
      throw new IllegalArgumentException("not a domain name: " + e.getMessage(), e);
    }
  }

  /**
   * Looks up records of class IN. Trouble with the network or the gateway is a result, not an
   * exception. A secure or insecure result is given again until its TTL runs out.
   *
   * @throws IllegalArgumentException for a relative name, or a type that {@link #supports} refuses
   */
  public LookupResult lookup(Name name, int type) {
    if (!supports(type)) {
      throw new IllegalArgumentException("type " + Type.string(type) + " cannot be validated");
    }
    Record question = Record.newRecord(name.canonicalize(), type, DClass.IN);
    LookupResult result = verdicts == null ? null : verdicts.get(question);
    if (result == null) {
      long askedAt = settings.gateways.nanoTime.getAsLong();
      LookupOutcome outcome = Attempts.run(settings, question);
      result = new LookupResult(outcome);
      if (verdicts != null) {
        verdicts.put(result, outcome, askedAt);
      }
    }
    return result;
  }

  /**
   * Returns a host's IPv4 and then IPv6 addresses, which are secure or provably unsigned. An
   * address written out is returned as it is. The method fits OkHttp's {@code Dns}, and the
   * resolver of a {@code PropagatingSocketFactory}.
   *
   * @throws UnknownHostException if there is none, or either lookup is bogus
   */
  public List<InetAddress> addresses(String host) throws UnknownHostException {
    return HostAddresses.of(host, this::lookup);
  }

  /** Tells whether a type can be looked up. Nothing signs RRSIG, nor a meta type like AXFR. */
  public static boolean supports(int type) {
    return type == Type.ANY
        || (type > 0 && Type.isRR(type) && type != Type.RRSIG && type != TypeBitmap.NXNAME);
  }

  @Override
  public void close() throws IOException {
    settings.gateways.close();
  }

  /** Returns what CSProp's own daemon runs on. It is not API. */
  public Settings settings() {
    return settings;
  }

  /** A validator's settings. */
  public static final class Builder {
    private final Gateways gateways;
    private Set<Name> negativeAnchors = Set.of();
    private @Nullable TrustAnchors anchors;
    private @Nullable Checker checker;
    private boolean requireProofs;
    private boolean trustsSha1;
    private int cachedZones = DEFAULT_CACHED_ZONES;
    private @Nullable Integer cachedAnswers;
    private Clock clock = Clock.systemUTC();
    private @Nullable Instant floor;
    private boolean isTimeFixed;

    private Builder(Gateways gateways) {
      this.gateways = gateways;
    }

    /** Replaces the built-in root anchors. */
    public Builder anchors(TrustAnchors trustAnchors) {
      anchors = trustAnchors;
      return this;
    }

    /**
     * Makes these names, and all below them, insecure without any check (RFC 7646). That is for
     * local names like {@code lan}, which the root proves not to exist. A trust anchor further down
     * still counts, and so does an alias's target elsewhere.
     */
    public Builder negativeAnchors(Collection<Name> names) {
      if (!names.stream().allMatch(Name::isAbsolute)) {
        throw new IllegalArgumentException("a negative anchor must be an absolute name");
      }
      negativeAnchors = Set.copyOf(names);
      return this;
    }

    /** Sets how RSA signatures are checked. The default is the witness. */
    public Builder checker(Checker rsaChecker) {
      checker = rsaChecker;
      return this;
    }

    /** Refuses an RSA signature with no good proof, instead of verifying it in full. */
    public Builder requireProofs() {
      requireProofs = true;
      return this;
    }

    /** Lets algorithms 5 and 7 (RSASHA1) make an answer secure, which RFC 9905 has ended. */
    public Builder trustSha1() {
      trustsSha1 = true;
      return this;
    }

    /** Bounds the cache of validated zones, 256 by default. Zero switches it off. */
    public Builder cachedZones(int count) {
      if (count < 0) {
        throw new IllegalArgumentException("the count of cached zones cannot be negative");
      }
      cachedZones = count;
      return this;
    }

    /** Bounds the cache of results, which by default has as many as that of zones. Zero is off. */
    public Builder cachedAnswers(int count) {
      if (count < 0) {
        throw new IllegalArgumentException("the count of cached answers cannot be negative");
      }
      cachedAnswers = count;
      return this;
    }

    /**
     * Sets the clock, and the floor below which it counts as wrong. The defaults are the system's
     * clock and the day this library was built. Managed anchors, and those from a state file, add
     * their own floors. A gateway can often set the clock through NTP, and an old enough date would
     * let it replay expired signatures.
     */
    public Builder clock(Clock source, Instant earliest) {
      clock = source;
      floor = earliest;
      isTimeFixed = false;
      return this;
    }

    /** Validates as of a fixed instant, whatever the floor. */
    public Builder at(Instant time) {
      clock(Clock.fixed(time, ZoneOffset.UTC), time);
      isTimeFixed = true;
      return this;
    }

    /** Returns the validator. */
    public Validator build() {
      AnchorSet trusted = anchors != null ? anchors.set : AnchorSet.root();
      ClockFloors earliest = ClockFloors.of(floor != null ? floor : BuildDate.read());
      return new Validator(
          new Settings(
              gateways.rotation,
              trusted,
              negativeAnchors,
              new ProofPolicy(checker != null ? checker : Checker.of(Check.WITNESS), requireProofs),
              trustsSha1,
              cachedZones,
              clock,
              isTimeFixed ? earliest : earliest.and(trusted.floors)),
          cachedAnswers != null ? cachedAnswers : cachedZones);
    }
  }
}
