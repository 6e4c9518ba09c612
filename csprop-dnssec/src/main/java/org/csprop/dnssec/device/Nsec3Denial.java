package org.csprop.dnssec.device;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.csprop.dnssec.wire.Nsec3Names;
import org.csprop.dnssec.wire.Records;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.NSEC3Record;
import org.xbill.DNS.Name;
import org.xbill.DNS.Type;

/** Denial by NSEC3 (RFC 5155 section 8). */
final class Nsec3Denial extends Denial {
  private final Nsec3Hashes hashes;
  private final List<Span> spans = new ArrayList<>();

  /** One record: the hash that it matches, and the hashes up to the next that it covers. */
  private static final class Span {
    final RecordSet set;
    final NSEC3Record record;
    final byte[] owner;

    Span(RecordSet set) {
      this.set = set;
      record = (NSEC3Record) record(set);
      owner = Nsec3Names.ownerHash(record);
    }

    boolean covers(byte[] hash) {
      byte[] next = record.getNext();
      boolean afterOwner = Arrays.compareUnsigned(owner, hash) < 0;
      boolean beforeNext = Arrays.compareUnsigned(hash, next) < 0;
      boolean wraps = Arrays.compareUnsigned(next, owner) <= 0;
      return wraps ? afterOwner || beforeNext : afterOwner && beforeNext;
    }

    Outcome outcome() {
      return Nsec3Names.isOptOut(record) ? Outcome.OPT_OUT : Outcome.PROVEN;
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

  /**
   * Too many iterations are bogus, which RFC 9276 allows. Were they insecure, a gateway could
   * replay any such record to pass off a forgery of any name in the zone as unsigned.
   */
  Nsec3Denial(Zone zone, List<RecordSet> sets, SignatureChecker signatures, Nsec3Hashes hashes)
      throws Failure {
    super(zone, Type.NSEC3, sets, signatures);
    this.hashes = hashes;
    int iterations = 0;
    for (RecordSet set : candidates) {
      NSEC3Record record = (NSEC3Record) record(set);
      iterations = Math.max(iterations, record.getIterations());
      if (set.name.labels() == zone.name.labels() + 1 && Nsec3Names.isUsable(record)) {
        spans.add(new Span(set));
      }
    }
    if (spans.isEmpty() && iterations > Nsec3Names.MAX_ITERATIONS) {
      throw Failure.bogus(
          String.format(
              "the NSEC3 records of %s ask for %d iterations; the limit is %d",
              zone.name, iterations, Nsec3Names.MAX_ITERATIONS));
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
      if (match != null && isUnsignedDelegation(match.record::hasType)) {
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
    if (match == null) {
      return null;
    }
    boolean lacksType =
        type == Type.ANY
            ? match.record.getTypes().length == 0
            : lacks(match.record::hasType, type, name);
    return lacksType ? match : null;
  }

  private @Nullable Encloser encloser(Name name) throws Failure {
    for (int labels = name.labels(); labels >= zone.name.labels(); labels--) {
      Name ancestor = Records.suffix(name, labels);
      Span match = match(ancestor);
      if (match != null) {
        if (labels == name.labels() || endsAuthority(match.record::hasType)) {
          return null;
        }
        Span nextCloser = cover(Records.suffix(name, labels + 1));
        return nextCloser == null ? null : new Encloser(ancestor, match, nextCloser);
      }
    }
    return null;
  }

  private @Nullable Span match(Name name) throws Failure {
    for (Span span : spans) {
      if (Arrays.equals(span.owner, hashes.of(name, span.record))) {
        return span;
      }
    }
    return null;
  }

  private @Nullable Span cover(Name name) throws Failure {
    for (Span span : spans) {
      if (span.covers(hashes.of(name, span.record))) {
        return span;
      }
    }
    return null;
  }
}
