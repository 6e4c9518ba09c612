package org.csprop.dnssec.device.validate;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.csprop.dnssec.wire.Nsec;
import org.csprop.dnssec.wire.Records;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Name;
import org.xbill.DNS.Type;

/** Denial by NSEC (RFC 4035 section 5.4). */
final class NsecDenial extends Denial {
  private final Map<RecordSet, Nsec> candidates = new LinkedHashMap<>();

  NsecDenial(Zone zone, List<RecordSet> sets, SignatureChecker signatures) {
    super(zone, signatures);
    for (RecordSet set : sets) {
      if (isCandidate(set, zone)) {
        // A child's apex NSEC shares its name, and so its RRSIGs, with the parent's.
        Nsec.read(set.records.get(0))
            .filter(nsec -> !nsec.types().has(Type.SOA) || set.name.equals(zone.name))
            .ifPresent(nsec -> candidates.put(set, nsec));
      }
    }
  }

  @Override
  Outcome noName(Name name) throws Failure {
    RecordSet absent = absent(name);
    RecordSet noWildcard = absent == null ? null : absent(wildcard(name, encloser(absent, name)));
    if (absent == null || noWildcard == null) {
      return Outcome.UNPROVEN;
    }
    verify(absent, noWildcard);
    return Outcome.PROVEN;
  }

  @Override
  Outcome noData(Name name, int type) throws Failure {
    RecordSet own = withoutType(name, type);
    if (own != null) {
      verify(own);
      return Outcome.PROVEN;
    }
    RecordSet absent = absent(name);
    RecordSet wild =
        absent == null ? null : withoutType(wildcard(name, encloser(absent, name)), type);
    if (absent == null || wild == null) {
      return Outcome.UNPROVEN;
    }
    verify(absent, wild);
    return Outcome.PROVEN;
  }

  @Override
  Outcome noCloserMatch(Name name, Name wildcardParent) throws Failure {
    RecordSet absent = absent(name);
    if (absent == null || !encloser(absent, name).equals(wildcardParent)) {
      return Outcome.UNPROVEN;
    }
    verify(absent);
    return Outcome.PROVEN;
  }

  @Override
  @Nullable Name unsignedCut(Name target) throws Failure {
    for (RecordSet set : candidates.keySet()) {
      if (target.subdomain(set.name)
          && !set.name.equals(zone.name)
          && isUnsignedDelegation(nsec(set).types())) {
        verify(set);
        return set.name;
      }
    }
    return null;
  }

  /** Finds a record showing that the name exists with no such type, or with no records at all. */
  private @Nullable RecordSet withoutType(Name name, int type) {
    for (RecordSet set : candidates.keySet()) {
      // A name with an NSEC has at least that, whatever its bitmap says.
      boolean lacksType =
          set.name.equals(name) && type != Type.NSEC && lacks(nsec(set).types(), type, name);
      if (lacksType || (covers(set, name) && nsec(set).next().subdomain(name))) {
        return set;
      }
    }
    return null;
  }

  /** Finds a record showing that neither the name nor anything below it exists. */
  private @Nullable RecordSet absent(Name name) {
    for (RecordSet set : candidates.keySet()) {
      if (covers(set, name) && !nsec(set).next().subdomain(name)) {
        return set;
      }
    }
    return null;
  }

  private boolean covers(RecordSet set, Name name) {
    Nsec nsec = nsec(set);
    Name next = nsec.next();
    return set.name.compareTo(name) < 0
        && next.subdomain(zone.name)
        && (name.compareTo(next) < 0 || next.equals(zone.name))
        && !(name.subdomain(set.name) && endsAuthority(nsec.types()));
  }

  /** Returns the deepest ancestor of an absent name that exists. */
  private Name encloser(RecordSet absent, Name name) {
    Name byOwner = Records.commonAncestor(name, absent.name);
    Name byNext = Records.commonAncestor(name, nsec(absent).next());
    return byOwner.labels() > byNext.labels() ? byOwner : byNext;
  }

  private Nsec nsec(RecordSet set) {
    return Objects.requireNonNull(candidates.get(set));
  }
}
