package org.csprop.dnssec.gateway;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.csprop.dnssec.gateway.source.Answer;
import org.csprop.dnssec.wire.Nsec;
import org.csprop.dnssec.wire.Nsec3;
import org.csprop.dnssec.wire.Records;
import org.xbill.DNS.CNAMERecord;
import org.xbill.DNS.Name;
import org.xbill.DNS.RRSIGRecord;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** Collects what a device needs to get from its trust point to each zone in an answer. */
final class ChainBuilder {
  /** A denial has three sets at most, with a few signatures each. */
  private static final int MAX_DENIAL_RECORDS = 16;

  private final ChainLookups lookups;
  private final Set<Record> chain = new LinkedHashSet<>();

  private ChainBuilder(ChainLookups lookups) {
    this.lookups = lookups;
  }

  /** Returns DNSKEY and DS sets, and the denial of DS at an unsigned delegation, with RRSIGs. */
  static List<Record> build(
      ChainLookups lookups, Name trustPoint, boolean holdsKeys, Record question, Answer answer) {
    ChainBuilder builder = new ChainBuilder(lookups);
    if (!holdsKeys) {
      builder.chain.addAll(lookups.set(trustPoint, Type.DNSKEY));
    }
    for (Name target : targets(question, answer)) {
      // An alias may lead out of the trust point. The device has walked to it from further up.
      builder.descend(Records.commonAncestor(trustPoint, target), target);
    }
    if (!holdsKeys) {
      builder.addKeysAbove(trustPoint, answer);
    }
    return new ArrayList<>(builder.chain);
  }

  /** Adds the keys that the way out of the trust point starts from. */
  private void addKeysAbove(Name trustPoint, Answer answer) {
    Stream.of(answer.answer, answer.authority, List.copyOf(chain))
        .flatMap(List::stream)
        .filter(RRSIGRecord.class::isInstance)
        .map(record -> ((RRSIGRecord) record).getSigner())
        .filter(signer -> trustPoint.subdomain(signer) && !trustPoint.equals(signer))
        .distinct()
        .forEach(signer -> chain.addAll(lookups.set(signer, Type.DNSKEY)));
  }

  /** Returns the signer of each signed set, and the owner of each unsigned one. */
  private static Set<Name> targets(Record question, Answer answer) {
    List<Record> records = new ArrayList<>(answer.answer);
    answer.authority.stream().filter(r -> r.getRRsetType() != Type.NS).forEach(records::add);
    Set<Name> targets = new LinkedHashSet<>();
    Set<Name> covered = new LinkedHashSet<>();
    for (Record record : records) {
      if (record instanceof RRSIGRecord) {
        targets.add(((RRSIGRecord) record).getSigner());
        covered.add(record.getName());
      }
    }
    for (Record record : records) {
      if (!covered.contains(record.getName()) && !isSynthesized(record, answer)) {
        targets.add(record.getName());
      }
    }
    if (records.isEmpty()) {
      targets.add(question.getName());
    }
    return targets;
  }

  private static boolean isSynthesized(Record record, Answer answer) {
    return record instanceof CNAMERecord
        && answer.answer.stream()
            .anyMatch(r -> r.getType() == Type.DNAME && record.getName().subdomain(r.getName()));
  }

  private void descend(Name from, Name target) {
    for (int labels = from.labels() + 1; labels <= target.labels(); labels++) {
      Name child = Records.suffix(target, labels);
      List<Record> ds = lookups.set(child, Type.DS);
      if (!ds.isEmpty()) {
        chain.addAll(ds);
        chain.addAll(lookups.set(child, Type.DNSKEY));
        continue;
      }
      List<Record> denial =
          lookups.get(child, Type.DS).stream()
              .flatMap(answer -> answer.authority.stream())
              .filter(r -> r.getRRsetType() == Type.NSEC || r.getRRsetType() == Type.NSEC3)
              .limit(MAX_DENIAL_RECORDS)
              .collect(Collectors.toList());
      if (denial.isEmpty()) {
        return;
      }
      if (isDelegation(child, denial)) {
        chain.addAll(denial);
        return;
      }
    }
  }

  /** Tells an unsigned delegation from a name that is merely on the way to one. */
  private static boolean isDelegation(Name name, List<Record> denial) {
    boolean optOut = false;
    for (Record record : denial) {
      Optional<Nsec> nsec = Nsec.read(record);
      if (nsec.isPresent() && record.getName().equals(name)) {
        return nsec.get().types().has(Type.NS);
      }
      Optional<Nsec3> nsec3 =
          Nsec3.read(record).filter(r -> r.iterations() <= Nsec3.MAX_ITERATIONS);
      if (nsec3.isPresent()) {
        if (nsec3.get().matches(nsec3.get().hash(name))) {
          return nsec3.get().types().has(Type.NS);
        }
        optOut |= nsec3.get().isOptOut();
      }
    }
    return optOut;
  }
}
