package org.csprop.dnssec.gateway;

import static org.csprop.ops.Addresses.MAX_PORT;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.LongSupplier;
import org.csprop.dnssec.gateway.iterate.AddressPolicy;
import org.csprop.dnssec.gateway.iterate.Authorities;
import org.csprop.dnssec.gateway.iterate.Recursor;
import org.csprop.dnssec.gateway.source.Answer;
import org.csprop.dnssec.gateway.source.AnswerCache;
import org.csprop.dnssec.gateway.source.FailureCache;
import org.csprop.dnssec.gateway.source.HeldReplies;
import org.csprop.dnssec.gateway.source.InFlight;
import org.csprop.dnssec.gateway.source.QueryBudget;
import org.csprop.dnssec.gateway.source.Question;
import org.csprop.dnssec.gateway.source.Source;
import org.csprop.dnssec.gateway.source.Unresolved;
import org.csprop.dnssec.gateway.source.UpstreamClient;
import org.csprop.dnssec.transport.Transports;
import org.csprop.dnssec.wire.ChainOption;
import org.csprop.dnssec.wire.FlagsOption;
import org.csprop.dnssec.wire.Messages;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Query;
import org.csprop.dnssec.wire.Responder;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.Meters;
import org.csprop.proof.Wanted;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;

/**
 * A resolver that adds chains and proofs for clients that ask. It forwards, or iterates from the
 * root. It validates nothing, never sets AD, and keeps no secret and no state per device. It needs
 * Caffeine, an optional dependency.
 */
public final class Gateway implements Responder {
  /**
   * How many threads a gateway's server should have. A lookup keeps its thread while it waits, so
   * with fewer, the names of one dead zone can hold up all others.
   */
  public static final int THREADS = 1024;

  private static final long HELD_REPLY_BYTES = 16 << 20;

  /** A reply with proofs takes several times 64 KiB to put together. */
  private static final int MAX_PROVING = 64;

  private final HeldReplies held;
  private final Semaphore proving = new Semaphore(MAX_PROVING);
  private final Source source;
  private final boolean forwardsCd;
  private final boolean cachesAnswers;
  private final boolean servesLocalZones;
  private final ProofService proofs;
  private final Health health;
  private final LongSupplier nanoTime;

  private Gateway(Builder builder) {
    nanoTime = builder.nanoTime;
    Meters meters = builder.meters;
    UpstreamClient client = new UpstreamClient(meters, nanoTime, builder.clock);
    held = new HeldReplies(HELD_REPLY_BYTES, nanoTime);
    Source remote = builder.remote.apply(client, builder);
    forwardsCd = remote instanceof Forwarder;
    servesLocalZones = builder.servesLocalZones;
    health = new Health(remote, client, nanoTime);

    InFlight<Question, Answer> fetching =
        new InFlight<>(
            meters.counter("dns_lookups_merged", "Lookups that joined an identical one."));
    cachesAnswers = builder.answerCacheBytes > 0;
    Source guarded = cachesAnswers ? new FailureCache(remote, nanoTime, meters) : remote;
    Source merged =
        (question, work) -> {
          Answer answer =
              fetching.run(question, work::nanosLeft, () -> guarded.fetch(question, work));
          work.hold(answer.weight());
          return answer;
        };
    source =
        cachesAnswers
            ? new AnswerCache(merged, builder.answerCacheBytes, nanoTime, meters)
            : merged;
    proofs = new ProofService(builder.proofCacheBytes, builder.proofQueue, meters);
  }

  /** Starts a gateway that forwards to these resolvers, moving on when one fails. */
  public static Builder forwardingTo(List<Transport> upstreams) {
    if (upstreams.isEmpty()) {
      throw new IllegalArgumentException("a gateway needs an upstream");
    }
    return new Builder((client, settings) -> new Forwarder(upstreams, client, settings.nanoTime));
  }

  /**
   * Starts a gateway that follows referrals from the root. They may lead to public addresses, to
   * those of the same kind as a hint, such as loopback or private, and to the networks given.
   *
   * @param port where every name server listens: 53, unless the hierarchy is for a test
   * @param alsoAllowed networks like {@code 10.0.0.0/8}, or none
   */
  public static Builder iteratingFrom(RootHints hints, int port, List<String> alsoAllowed) {
    if (port < 1 || port > MAX_PORT) {
      throw new IllegalArgumentException(
          "the name servers' port must be from 1 to " + MAX_PORT + ", not " + port);
    }
    return iteratingFrom(
        hints,
        new AddressPolicy(hints.addresses(), alsoAllowed, AddressPolicy::isOnThisHostOrLan),
        address ->
            Transports.udpFirst(
                new InetSocketAddress(address, port), Duration.ofSeconds(QueryBudget.MAX_SECONDS)));
  }

  static Builder iteratingFrom(RootHints hints, AddressPolicy policy, Authorities.Network network) {
    Builder builder =
        new Builder(
            (client, settings) ->
                new Recursor(
                    hints.addresses(),
                    new Authorities(network, policy, client, settings.nanoTime),
                    settings.minimisesNames,
                    settings.nanoTime,
                    settings.clock));
    builder.servesLocalZones = policy.rootIsPublic();
    return builder;
  }

  /**
   * Returns what is wrong, if no upstream or root server has answered in the last 3 seconds. Before
   * it says so it asks one for the root's SOA, and waits up to 2 seconds.
   */
  public Optional<String> trouble() {
    return health.trouble();
  }

  @Override
  public byte[] respond(Query query) {
    Optional<Name> trustPoint;
    try {
      trustPoint = ChainOption.trustPoint(query.message());
    } catch (IOException e) {
      return query.fail(Rcode.FORMERR, ExtendedErrorCodeOption.OTHER, "malformed CHAIN option");
    }
    Optional<byte[]> local = servesLocalZones ? LocalZones.reply(query) : Optional.empty();
    if (local.isPresent()) {
      return local.get();
    }
    query.dropOtherRecords();
    try (QueryBudget work = new QueryBudget(nanoTime, held)) {
      return resolve(query, trustPoint, work);
    }
  }

  private byte[] resolve(Query query, Optional<Name> trustPoint, QueryBudget work) {
    Record question = query.message().getQuestion();
    Answer answer;
    try {
      // CD means nothing to an authority, so when iterating all clients share one answer.
      answer =
          sourceFor(query)
              .fetch(new Question(question, !forwardsCd || query.disablesChecking()), work);
    } catch (IOException e) {
      Unresolved failure = Unresolved.of(e);
      return query.fail(Rcode.SERVFAIL, failure.extendedError, failure.summary);
    }
    if (!query.wantsDnssec() || !Messages.isAnswer(answer.rcode)) {
      allowReuse(query, answer.isDegraded ? 0 : answer.lifetime, work);
      Answer plain = answer.withoutDnssec(question.getType());
      return query.render(reply(query, fitted(query, plain, List.of()), List.of()));
    }
    return withDnssec(query, trustPoint, answer.isDegraded ? answer.shortLived() : answer, work);
  }

  /** A client that sets CD judges signatures by its own clock. */
  private Source sourceFor(Query query) {
    return query.disablesChecking()
        ? source
        : (question, work) -> source.fetch(question, work).withTtlsWithinSignatures();
  }

  private byte[] withDnssec(
      Query query, Optional<Name> trustPoint, Answer answer, QueryBudget work) {
    Record question = query.message().getQuestion();
    ChainLookups lookups = new ChainLookups(sourceFor(query), work, question, answer);
    // RFC 7901 sends a chain only where the client's address cannot be forged.
    if (query.isOverTcp() && trustPoint.filter(question.getName()::subdomain).isPresent()) {
      boolean holdsKeys = FlagsOption.isSet(query.message(), FlagsOption.HOLDS_KEYS);
      Answer chained =
          answer.withChain(
              ChainBuilder.build(lookups, trustPoint.get(), holdsKeys, question, answer));
      List<EDNSOption> options = List.of(ChainOption.of(trustPoint.get()));
      if (space(query, chained, options) >= 0) {
        boolean knowsKeys = FlagsOption.isSet(query.message(), FlagsOption.KNOWS_KEYS);
        Optional<Name> known = knowsKeys ? trustPoint : Optional.empty();
        return withProofs(query, lookups, chained, options, known, work);
      }
    }
    List<EDNSOption> options =
        ChainOption.isIn(query.message()) ? List.of(ChainOption.empty()) : List.of();
    return withProofs(
        query, lookups, fitted(query, answer, options), options, Optional.empty(), work);
  }

  private byte[] withProofs(
      Query query,
      ChainLookups lookups,
      Answer answer,
      List<EDNSOption> options,
      Optional<Name> known,
      QueryBudget work) {
    // No ECDSA proof fits a datagram, and none is worth a failure where TCP is blocked.
    boolean wantsEcdsa = query.isOverTcp() && FlagsOption.isSet(query.message(), FlagsOption.ECDSA);
    Wanted wanted = new Wanted(ProofOption.request(query.message()), wantsEcdsa);
    if (wanted.isNothing()) {
      allowReuse(query, lookups.lifetime(), work);
      return query.render(reply(query, answer, options));
    }
    List<EDNSOption> all = new ArrayList<>(options);
    all.add(ProofOption.forReply(Collections.emptySortedMap()));
    int space = space(query, answer, all);
    // A device that asks for no ECDSA has no way to say whether it requires proofs.
    boolean mayRequire =
        !wantsEcdsa || FlagsOption.isSet(query.message(), FlagsOption.REQUIRES_RSA);
    ProofPlan plan = new ProofPlan(lookups, proofs, answer, wanted, known);
    ProofBuilder builder = new ProofBuilder(proofs, plan.choices(mayRequire), plan.hasShed());
    if (!query.isOverTcp() && builder.rsaSize() > space) {
      return query.truncate(answer.rcode);
    }
    proving.acquireUninterruptibly();
    try {
      all.set(options.size(), ProofOption.forReply(builder.build(space)));
      if (proofs.caches() && !builder.hasShed()) {
        allowReuse(query, lookups.lifetime(), work);
      }
      return query.render(reply(query, answer, all));
    } finally {
      proving.release();
    }
  }

  private void allowReuse(Query query, long lifetime, QueryBudget work) {
    // The cache's ages and the time spent here are each rounded down to a second.
    long seconds = lifetime - 2 - TimeUnit.NANOSECONDS.toSeconds(work.nanosSpent());
    if (cachesAnswers && seconds > 0) {
      query.allowReuse(seconds);
    }
  }

  /** Drops the additional section if that is what it takes to fit (RFC 2181 section 9). */
  private static Answer fitted(Query query, Answer answer, List<EDNSOption> options) {
    return answer.additional.isEmpty() || space(query, answer, options) >= 0
        ? answer
        : answer.withoutAdditional();
  }

  private static int space(Query query, Answer answer, List<EDNSOption> options) {
    return query.maxReplySize() - reply(query, answer, options).toWire().length;
  }

  private static Message reply(Query query, Answer answer, List<EDNSOption> options) {
    Message reply = query.newReply(answer.rcode, options);
    if (answer.isReferral) {
      reply.getHeader().unsetFlag(Flags.RA);
    }
    answer.answer.forEach(record -> reply.addRecord(record, Section.ANSWER));
    answer.authority.forEach(record -> reply.addRecord(record, Section.AUTHORITY));
    answer.additional.forEach(record -> reply.addRecord(record, Section.ADDITIONAL));
    return reply;
  }

  /** A gateway's settings. */
  public static final class Builder {
    private static final long DEFAULT_CACHE_BYTES = 16 << 20;

    private final BiFunction<UpstreamClient, Builder, Source> remote;
    private long answerCacheBytes = DEFAULT_CACHE_BYTES;
    private long proofCacheBytes = DEFAULT_CACHE_BYTES;
    private LongSupplier nanoTime = System::nanoTime;
    private Clock clock = Clock.systemUTC();
    private boolean minimisesNames = true;
    private boolean servesLocalZones;
    private Meters meters = Meters.NONE;
    private ProofQueue proofQueue = ProofQueue.forThisMachine();

    private Builder(BiFunction<UpstreamClient, Builder, Source> remote) {
      this.remote = remote;
    }

    /** Bounds the cache of answers, 16 MiB by default. Zero also keeps no failures. */
    public Builder answerCacheBytes(long bytes) {
      answerCacheBytes = checkSize(bytes);
      return this;
    }

    /** Bounds the cache of proofs, 16 MiB by default. Zero switches it off. */
    public Builder proofCacheBytes(long bytes) {
      proofCacheBytes = checkSize(bytes);
      return this;
    }

    /**
     * Sets whether a gateway that iterates shows each zone only as much of a name as it needs (RFC
     * 9156). By default it does.
     */
    public Builder minimiseNames(boolean minimise) {
      minimisesNames = minimise;
      return this;
    }

    Builder clock(Clock wall) {
      clock = wall;
      return this;
    }

    Builder nanoTime(LongSupplier timer) {
      nanoTime = timer;
      return this;
    }

    /** Sets where the gateway registers its counters. By default it is nowhere. */
    public Builder meters(Meters registry) {
      meters = registry;
      return this;
    }

    Builder proofQueue(ProofQueue queue) {
      proofQueue = queue;
      return this;
    }

    /** Returns the gateway. */
    public Gateway build() {
      return new Gateway(this);
    }

    private static long checkSize(long bytes) {
      if (bytes < 0) {
        throw new IllegalArgumentException("a cache size cannot be negative; 0 switches it off");
      }
      return bytes;
    }
  }
}
