package org.csprop.dnssec.gateway;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.csprop.dnssec.wire.ChainOption;
import org.csprop.dnssec.wire.Messages;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Query;
import org.csprop.dnssec.wire.Responder;
import org.csprop.dnssec.wire.Transport;
import org.csprop.rsa.ProofRequest;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;

/**
 * A forwarding resolver that adds chains and proofs for clients that ask. It validates nothing,
 * never sets AD, and keeps no secret and no state per device. It needs Caffeine, an optional
 * dependency.
 */
public final class Gateway implements Responder {
  private final Source source;
  private final ProofCache proofs;
  private final LongSupplier nanoTime;

  private Gateway(Builder builder) {
    nanoTime = builder.nanoTime;
    Source forwarder = new Forwarder(builder.upstreams);
    source =
        builder.answerCacheBytes == 0
            ? forwarder
            : new AnswerCache(forwarder, builder.answerCacheBytes, nanoTime);
    proofs = new ProofCache(builder.proofCacheBytes);
  }

  /** Starts a gateway that forwards to these resolvers, moving on when one fails. */
  public static Builder forwardingTo(List<Transport> upstreams) {
    if (upstreams.isEmpty()) {
      throw new IllegalArgumentException("a gateway needs an upstream");
    }
    return new Builder(upstreams);
  }

  @Override
  public byte[] respond(Query query) {
    Optional<Name> trustPoint;
    try {
      trustPoint = ChainOption.trustPoint(query.message());
    } catch (IOException e) {
      return query.fail(Rcode.FORMERR, ExtendedErrorCodeOption.OTHER, "malformed CHAIN option");
    }
    Record question = query.message().getQuestion();
    Answer answer;
    try {
      answer = source.fetch(question);
    } catch (IOException e) {
      return query.fail(
          Rcode.SERVFAIL, ExtendedErrorCodeOption.NETWORK_ERROR, "no upstream answered");
    }
    if (!query.wantsDnssec() || !Messages.isAnswer(answer.rcode)) {
      Answer plain = answer.withoutDnssec(question.getType());
      return query.render(reply(query, fitted(query, plain, List.of()), List.of()));
    }

    Fetches fetches = new Fetches(source, nanoTime, question, answer);
    // RFC 7901 sends a chain only where the client's address cannot be forged.
    if (query.isOverTcp() && trustPoint.filter(question.getName()::subdomain).isPresent()) {
      Answer chained =
          answer.withChain(ChainBuilder.build(fetches, trustPoint.get(), question, answer));
      List<EDNSOption> options = List.of(ChainOption.of(trustPoint.get()));
      if (space(query, chained, options) >= 0) {
        return withProofs(query, fetches, chained, options);
      }
    }
    List<EDNSOption> options =
        ChainOption.isIn(query.message()) ? List.of(ChainOption.empty()) : List.of();
    return withProofs(query, fetches, fitted(query, answer, options), options);
  }

  private byte[] withProofs(Query query, Fetches fetches, Answer answer, List<EDNSOption> options) {
    Optional<ProofRequest> request = ProofOption.request(query.message());
    if (request.isEmpty()) {
      return query.render(reply(query, answer, options));
    }
    List<EDNSOption> all = new ArrayList<>(options);
    all.add(ProofOption.forReply(Collections.emptySortedMap()));
    int space = space(query, answer, all);
    ProofBuilder builder = new ProofBuilder(fetches, answer, request.get());
    if (!query.isOverTcp() && builder.totalSize() > space) {
      return query.truncate(answer.rcode);
    }
    all.set(options.size(), ProofOption.forReply(builder.build(proofs, space)));
    return query.render(reply(query, answer, all));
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

    private final List<Transport> upstreams;
    private long answerCacheBytes = DEFAULT_CACHE_BYTES;
    private long proofCacheBytes = DEFAULT_CACHE_BYTES;
    private LongSupplier nanoTime = System::nanoTime;

    private Builder(List<Transport> upstreams) {
      this.upstreams = upstreams;
    }

    /** Bounds the cache of answers, 16 MiB by default. Zero switches it off. */
    public Builder answerCacheBytes(long bytes) {
      answerCacheBytes = checkSize(bytes);
      return this;
    }

    /** Bounds the cache of proofs, 16 MiB by default. Zero switches it off. */
    public Builder proofCacheBytes(long bytes) {
      proofCacheBytes = checkSize(bytes);
      return this;
    }

    /** Sets the monotonic timer that ages cached answers. */
    public Builder nanoTime(LongSupplier timer) {
      nanoTime = timer;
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
