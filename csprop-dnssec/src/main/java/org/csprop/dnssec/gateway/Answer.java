package org.csprop.dnssec.gateway;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
final class Answer {
  private static final long MAX_TTL = 86_400;
  private static final long MAX_NEGATIVE_TTL = 3600;

  /** Roughly what a parsed record takes on the heap beyond its wire form. */
  private static final int RECORD_OVERHEAD = 200;

  final int rcode;
  final boolean isReferral;
  final List<Record> answer;
  final List<Record> authority;
  final List<Record> additional;

  private Answer(
      int rcode,
      boolean isReferral,
      List<Record> answer,
      List<Record> authority,
      List<Record> additional) {
    this.rcode = rcode;
    this.isReferral = isReferral;
    this.answer = answer;
    this.authority = authority;
    this.additional = additional;
  }

  static Answer of(Message reply) {
    return new Answer(
            reply.getRcode(),
            Messages.isReferral(reply),
            reply.getSection(Section.ANSWER),
            reply.getSection(Section.AUTHORITY),
            reply.getSection(Section.ADDITIONAL))
        .keeping(record -> Type.isRR(record.getType()));
  }

  /** Returns every record in wire order. */
  Stream<Record> records() {
    return Stream.of(answer, authority, additional).flatMap(List::stream);
  }

  /** Returns how many seconds this may be cached. A denial needs an SOA for that (RFC 2308). */
  long ttl(int questionType) {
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

  int weight() {
    return records().mapToInt(r -> RECORD_OVERHEAD + r.toWire(Section.ANSWER).length).sum();
  }

  Answer aged(long seconds) {
    return changing(records -> records.map(r -> Records.withTtl(r, r.getTTL() - seconds)));
  }

  /** Leaves out what a client without the DO bit did not ask for (RFC 4035 section 3.2.1). */
  Answer withoutDnssec(int questionType) {
    Predicate<Record> plain = record -> !isDnssec(record.getType());
    return new Answer(
        rcode,
        isReferral,
        list(answer.stream().filter(plain.or(record -> record.getType() == questionType))),
        list(authority.stream().filter(plain.and(record -> record.getType() != Type.DS))),
        list(additional.stream().filter(plain)));
  }

  Answer withoutAdditional() {
    return new Answer(rcode, isReferral, answer, authority, List.of());
  }

  /** Adds a chain to the authority section, and drops the NS sets and glue that no check needs. */
  Answer withChain(List<Record> chain) {
    Stream<Record> own = authority.stream().filter(r -> isReferral || r.getRRsetType() != Type.NS);
    Set<Record> present = new HashSet<>(answer);
    present.addAll(authority);
    Stream<Record> added = chain.stream().filter(record -> !present.contains(record));
    return new Answer(rcode, isReferral, answer, list(Stream.concat(own, added)), List.of());
  }

  private Answer keeping(Predicate<Record> wanted) {
    return changing(records -> records.filter(wanted));
  }

  private Answer changing(UnaryOperator<Stream<Record>> change) {
    return new Answer(
        rcode,
        isReferral,
        list(change.apply(answer.stream())),
        list(change.apply(authority.stream())),
        list(change.apply(additional.stream())));
  }

  private static boolean isDnssec(int type) {
    return type == Type.RRSIG || type == Type.NSEC || type == Type.NSEC3;
  }

  private static List<Record> list(Stream<Record> records) {
    return records.collect(Collectors.toUnmodifiableList());
  }
}
