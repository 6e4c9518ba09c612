package org.csprop.dnssec.device.validate;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import org.csprop.dnssec.wire.Nsec3;
import org.csprop.dnssec.wire.Records;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Name;

/** Denial by NSEC3 (RFC 5155 section 8). */
final class Nsec3Denial extends Denial {
  private final Hashes hashes;

  /** By their parameters, so that a name is hashed once for each group. */
  private final Map<String, List<Span>> spans = new LinkedHashMap<>();

  /** The NSEC3 hashes of one lookup, each computed once and charged to the budget. */
  static final class Hashes {
    private final LookupBudget budget;
    private final Map<List<Object>, byte[]> known = new HashMap<>();

    Hashes(LookupBudget budget) {
      this.budget = budget;
    }

    byte[] of(Name name, Nsec3 record) throws Failure {
      List<Object> id = List.of(name, record.parameters());
      byte[] hash = known.get(id);
      if (hash == null) {
        budget.suspendIfTurnIsOver();
        budget.spendHash(record.iterations());
        hash = record.hash(name);
        known.put(id, hash);
      }
      return hash;
    }
  }

  /** One record, not yet verified. */
  private static final class Span {
    final RecordSet set;
    final Nsec3 record;

    Span(RecordSet set, Nsec3 record) {
      this.set = set;
      this.record = record;
    }

    Outcome outcome() {
      return record.isOptOut() ? Outcome.OPT_OUT : Outcome.PROVEN;
    }
  }

  /** The closest-encloser proof: an ancestor exists, and the next name down from it does not. */
  private static final class Encloser {
    final Name name;
    final Span match;
    final Span nextCloser;

    Encloser(Name name, Span match, Span nextCloser) {
      this.name = name;
      this.match = match;
      this.nextCloser = nextCloser;
    }
  }

  Nsec3Denial(Zone zone, List<RecordSet> sets, SignatureChecker signatures, Hashes hashes)
      throws Failure {
    super(zone, signatures);
    this.hashes = hashes;
    for (RecordSet set : sets) {
      if (isCandidate(set, zone) && set.name.labels() == zone.name.labels() + 1) {
        Nsec3 record = Nsec3.read(set.records.get(0)).orElse(null);
        if (record != null) {
          checkIterations(record);
          spans
              .computeIfAbsent(record.parameters(), p -> new ArrayList<>())
              .add(new Span(set, record));
        }
      }
    }
  }

  @Override
  Outcome noName(Name name) throws Failure {
    Encloser encloser = encloser(name);
    Span noWildcard = encloser == null ? null : cover(wildcard(name, encloser.name));
    if (encloser == null || noWildcard == null) {
      return Outcome.UNPROVEN;
    }
    verify(encloser.match.set, encloser.nextCloser.set, noWildcard.set);
    return encloser.nextCloser.outcome();
  }

  @Override
  Outcome noData(Name name, int type) throws Failure {
    Span own = withoutType(name, type);
    if (own != null) {
      verify(own.set);
      return Outcome.PROVEN;
    }
    Encloser encloser = encloser(name);
    if (encloser == null) {
      return Outcome.UNPROVEN;
    }
    if (encloser.nextCloser.outcome() == Outcome.OPT_OUT) {
      verify(encloser.match.set, encloser.nextCloser.set);
      return Outcome.OPT_OUT;
    }
    Span wild = withoutType(wildcard(name, encloser.name), type);
    if (wild == null) {
      return Outcome.UNPROVEN;
    }
    verify(encloser.match.set, encloser.nextCloser.set, wild.set);
    return Outcome.PROVEN;
  }

  @Override
  Outcome noCloserMatch(Name name, Name wildcardParent) throws Failure {
    Span nextCloser = cover(Records.suffix(name, wildcardParent.labels() + 1));
    if (nextCloser == null) {
      return Outcome.UNPROVEN;
    }
    verify(nextCloser.set);
    return nextCloser.outcome();
  }

  @Override
  @Nullable Name unsignedCut(Name target) throws Failure {
    for (int labels = zone.name.labels() + 1; labels <= target.labels(); labels++) {
      Name name = Records.suffix(target, labels);
      Span match = match(name);
      if (match != null && isUnsignedDelegation(match.record.types())) {
        verify(match.set);
        return name;
      }
    }
    Encloser encloser = encloser(target);
    if (encloser == null || encloser.nextCloser.outcome() != Outcome.OPT_OUT) {
      return null;
    }
    verify(encloser.match.set, encloser.nextCloser.set);
    return Records.suffix(target, encloser.name.labels() + 1);
  }

  private @Nullable Span withoutType(Name name, int type) throws Failure {
    Span match = match(name);
    return match != null && lacks(match.record.types(), type, name) ? match : null;
  }

  private @Nullable Encloser encloser(Name name) throws Failure {
    for (int labels = name.labels(); labels >= zone.name.labels(); labels--) {
      Name ancestor = Records.suffix(name, labels);
      Span match = match(ancestor);
      if (match != null) {
        if (labels == name.labels() || endsAuthority(match.record.types())) {
          return null;
        }
        Span nextCloser = cover(Records.suffix(name, labels + 1));
        return nextCloser == null ? null : new Encloser(ancestor, match, nextCloser);
      }
    }
    return null;
  }

  private @Nullable Span match(Name name) throws Failure {
    return find(name, Nsec3::matches);
  }

  private @Nullable Span cover(Name name) throws Failure {
    return find(name, Nsec3::covers);
  }

  private @Nullable Span find(Name name, BiPredicate<Nsec3, byte[]> wanted) throws Failure {
    for (List<Span> group : spans.values()) {
      byte[] hash = hashes.of(name, group.get(0).record);
      for (Span span : group) {
        if (wanted.test(span.record, hash)) {
          return span;
        }
      }
    }
    return null;
  }

  /**
   * Too many iterations are bogus, which RFC 9276 allows. Were they insecure, a gateway could
   * replay any such record to pass off a forgery of any name in the zone as unsigned.
   */
  private void checkIterations(Nsec3 record) throws Failure {
    if (record.iterations() > Nsec3.MAX_ITERATIONS) {
      throw Failure.bogus(
          String.format(
              "the NSEC3 records of %s ask for %d iterations; the limit is %d",
              zone.name, record.iterations(), Nsec3.MAX_ITERATIONS),
          ExtendedErrorCodeOption.UNSUPPORTED_NSEC3_ITERATIONS_VALUE);
    }
  }
}
