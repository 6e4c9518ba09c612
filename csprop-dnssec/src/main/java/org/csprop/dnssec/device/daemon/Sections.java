package org.csprop.dnssec.device.daemon;

import static org.csprop.dnssec.device.validate.LookupOutcome.MAX_NEGATIVE_TTL;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.csprop.dnssec.device.validate.RecordSet;
import org.csprop.dnssec.device.validate.RecordSetValidator.Ruling;
import org.csprop.dnssec.device.validate.SignatureChecker.Signed;
import org.csprop.dnssec.wire.Query;
import org.csprop.dnssec.wire.Records;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.SOARecord;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/**
 * The answer and authority sections of a reply to a program on the device. Without the DO bit, they
 * leave out the DNSSEC records that were not asked for (RFC 4035 section 3.2.1).
 */
final class Sections {

  private final int questionType;
  private final boolean withDnssec;
  private final long maxTtl;
  private final Message reply;
  private final Set<Record> authority = new HashSet<>();
  private boolean isCacheable;
  private long leastTtl;

  /** Fills a reply to this query, and lowers the TTLs to a limit. */
  Sections(Query query, Message reply, long maxTtl) {
    questionType = query.message().getQuestion().getType();
    withDnssec = query.wantsDnssec();
    this.maxTtl = maxTtl;
    leastTtl = maxTtl;
    this.reply = reply;
  }

  /** Adds what was ruled on, with the RRSIGs and denials that let a client check it again. */
  void add(List<Ruling> rulings) {
    for (Ruling ruling : rulings) {
      for (Record record : withSignatures(ruling.records, ruling.set, null)) {
        addAnswer(record);
      }
      long ttl = MAX_NEGATIVE_TTL;
      for (Signed signed : ruling.support) {
        ttl = Math.min(ttl, signed.ttl);
      }
      for (Signed signed : ruling.support) {
        if (withDnssec || !Records.isDnssec(signed.set.records.get(0))) {
          support(signed.records(ttl), signed.set, signed.zone);
        }
      }
      for (RecordSet set : ruling.hearsay) {
        support(set.records, set, null);
      }
    }
  }

  /** Adds a gateway's reply as it came, for a client that does its own checking. */
  void addUnchecked(Message given) {
    given.getSection(Section.ANSWER).forEach(this::addAnswer);
    given.getSection(Section.AUTHORITY).forEach(this::addAuthority);
  }

  /** Tells whether there is an answer of the type, or an SOA to say how long there is none. */
  boolean isCacheable() {
    return isCacheable;
  }

  long leastTtl() {
    return leastTtl;
  }

  private void addAnswer(Record record) {
    leastTtl = Math.min(leastTtl, record.getTTL());
    boolean isAskedFor = record.getType() == questionType;
    isCacheable |= isAskedFor || questionType == Type.ANY;
    if (Type.isRR(record.getType()) && (withDnssec || isAskedFor || !Records.isDnssec(record))) {
      reply.addRecord(capped(record, maxTtl), Section.ANSWER);
    }
  }

  private void addAuthority(Record record) {
    leastTtl = Math.min(leastTtl, record.getTTL());
    isCacheable |= record.getType() == Type.SOA;
    if (Type.isRR(record.getType())
        && (withDnssec || !Records.isDnssec(record))
        && authority.add(record)) {
      reply.addRecord(capped(record, maxTtl), Section.AUTHORITY);
    }
  }

  private void support(List<Record> records, RecordSet set, @Nullable Name zone) {
    Record first = records.get(0);
    long ttl =
        Math.min(
            MAX_NEGATIVE_TTL,
            first instanceof SOARecord ? ((SOARecord) first).getMinimum() : Long.MAX_VALUE);
    for (Record record : withSignatures(records, set, zone)) {
      addAuthority(capped(record, ttl));
    }
  }

  private List<Record> withSignatures(
      List<Record> records, @Nullable RecordSet set, @Nullable Name signer) {
    if (set == null || !withDnssec) {
      return records;
    }
    List<Record> all = new ArrayList<>(records);
    for (RecordSet.Signature signature : set.signatures) {
      if (signer == null || signature.rrsig.getSigner().equals(signer)) {
        all.add(Records.withTtl(signature.rrsig, records.get(0).getTTL()));
      }
    }
    return all;
  }

  private static Record capped(Record record, long maxTtl) {
    return Records.withTtl(record, Math.min(record.getTTL(), maxTtl));
  }
}
