package org.csprop.dnssec.gateway.source;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.csprop.dnssec.wire.Messages;
import org.csprop.dnssec.wire.Records;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.SOARecord;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** What an upstream said, without its header and EDNS record. Immutable. */
public final class Answer {
  public static final long MAX_TTL = 86_400;
  private static final long MAX_NEGATIVE_TTL = 3600;

  /** How long anything that came without EDNS, or is in doubt, is kept, in seconds. */
  public static final long DEGRADED_TTL = 3;

  /** The most that a parsed record takes on the heap beyond its wire form. */
  static final int RECORD_OVERHEAD = 280;

  public final int rcode;
  public final boolean isReferral;

  /** Whether signatures may be missing: a server ignored the DO bit, or its reply is in doubt. */
  public final boolean isDegraded;

  /** How many more seconds this may be cached. */
  public final long lifetime;

  /** How many more seconds the signatures hold. It has no end if there are none to go by. */
  private final long signatureLife;

  public final List<Record> answer;
  public final List<Record> authority;
  public final List<Record> additional;

  /** Worked out when first needed. Threads that race get the same number. */
  private int weight;

  private Answer(Message reply, int questionType, boolean isDegraded) {
    this.isDegraded = isDegraded;
    signatureLife = Long.MAX_VALUE;
    rcode = reply.getRcode();
    isReferral = Messages.isReferral(reply);
    answer = data(reply, Section.ANSWER);
    authority = data(reply, Section.AUTHORITY);
    additional = data(reply, Section.ADDITIONAL);
    lifetime = Math.min(ttl(questionType), isDegraded ? DEGRADED_TTL : MAX_TTL);
  }

  private Answer(
      Answer from,
      long lifetime,
      long signatureLife,
      List<Record> answer,
      List<Record> authority,
      List<Record> additional) {
    rcode = from.rcode;
    isReferral = from.isReferral;
    isDegraded = from.isDegraded;
    this.signatureLife = signatureLife;
    this.lifetime = lifetime;
    this.answer = answer;
    this.authority = authority;
    this.additional = additional;
  }

  public static Answer of(Message reply, int questionType, boolean isDegraded) {
    return new Answer(reply, questionType, isDegraded);
  }

  /** Returns every record in wire order. */
  Stream<Record> records() {
    return Stream.of(answer, authority, additional).flatMap(List::stream);
  }

  /** A denial needs an SOA to be cached (RFC 2308), and a failure has a cache of its own. */
  private long ttl(int questionType) {
    long ttl = records().mapToLong(Record::getTTL).reduce(MAX_TTL, Math::min);
    if (rcode == Rcode.NOERROR
        && answer.stream().anyMatch(r -> questionType == Type.ANY || r.getType() == questionType)) {
      return ttl;
    }
    for (Record record : authority) {
      if (record instanceof SOARecord && Messages.isAnswer(rcode)) {
        return Math.min(Math.min(ttl, MAX_NEGATIVE_TTL), ((SOARecord) record).getMinimum());
      }
    }
    return 0;
  }

  /** Returns the most bytes that the records take on the heap. */
  public int weight() {
    if (weight == 0) {
      weight = records().mapToInt(Answer::weight).sum();
    }
    return weight;
  }

  public static int weight(Record record) {
    return RECORD_OVERHEAD + record.toWire(Section.ANSWER).length;
  }

  Answer aged(long seconds) {
    return seconds == 0 ? this : retimed(seconds, ttl -> ttl - seconds);
  }

  /** Cuts the lifetime to what is left of the signatures. */
  public Answer withinSignatures(Instant now) {
    long left = SignatureLife.seconds(records(), now);
    // What has already expired keeps its TTLs, since it may be this gateway's clock that is wrong.
    long life = left > 0 ? left : Long.MAX_VALUE;
    return new Answer(this, Math.min(lifetime, left), life, answer, authority, additional);
  }

  /** Cuts each TTL to what {@link #withinSignatures} found to be left, less the time since. */
  public Answer withTtlsWithinSignatures() {
    return signatureLife < Integer.MAX_VALUE && records().anyMatch(r -> r.getTTL() > signatureLife)
        ? retimed(0, ttl -> Math.min(ttl, signatureLife))
        : this;
  }

  Answer withoutRecords() {
    return new Answer(this, 0, signatureLife, List.of(), List.of(), List.of());
  }

  /** Cuts each TTL to the lifetime, so that no cache further on keeps this for longer. */
  public Answer shortLived() {
    return retimed(0, ttl -> Math.min(ttl, lifetime));
  }

  /** Leaves out what a client without the DO bit did not ask for (RFC 4035 section 3.2.1). */
  public Answer withoutDnssec(int questionType) {
    Predicate<Record> plain = record -> !Records.isDnssec(record);
    return new Answer(
        this,
        lifetime,
        signatureLife,
        list(answer.stream().filter(plain.or(record -> record.getType() == questionType))),
        list(authority.stream().filter(plain.and(record -> record.getType() != Type.DS))),
        list(additional.stream().filter(plain)));
  }

  public Answer withoutAdditional() {
    return new Answer(this, lifetime, signatureLife, answer, authority, List.of());
  }

  /** Adds a chain to the authority section, and drops the NS sets and glue that no check needs. */
  public Answer withChain(List<Record> chain) {
    Stream<Record> own = authority.stream().filter(r -> isReferral || r.getRRsetType() != Type.NS);
    Set<Record> present = new HashSet<>(answer);
    present.addAll(authority);
    Stream<Record> added = chain.stream().filter(record -> !present.contains(record));
    return new Answer(
        this, lifetime, signatureLife, answer, list(Stream.concat(own, added)), List.of());
  }

  private Answer retimed(long age, LongUnaryOperator ttl) {
    UnaryOperator<Record> change = r -> Records.withTtl(r, ttl.applyAsLong(r.getTTL()));
    return new Answer(
        this,
        lifetime - age,
        signatureLife - age,
        list(answer.stream().map(change)),
        list(authority.stream().map(change)),
        list(additional.stream().map(change)));
  }

  private static List<Record> data(Message reply, int section) {
    return list(reply.getSection(section).stream().filter(record -> Type.isRR(record.getType())));
  }

  private static List<Record> list(Stream<Record> records) {
    return records.collect(Collectors.toUnmodifiableList());
  }
}
