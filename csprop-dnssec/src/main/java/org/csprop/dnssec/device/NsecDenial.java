package org.csprop.dnssec.device;

import java.util.List;
import org.csprop.dnssec.wire.Records;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.NSECRecord;
import org.xbill.DNS.Name;
import org.xbill.DNS.Type;

/** Denial by NSEC (RFC 4035 section 5.4). */
final class NsecDenial extends Denial {
  NsecDenial(Zone zone, List<RecordSet> sets, SignatureChecker signatures) {
    super(zone, Type.NSEC, sets, signatures);
    // A child's apex NSEC shares its name, and so its RRSIGs, with the parent's.
    candidates.removeIf(set -> nsec(set).hasType(Type.SOA) && !set.name.equals(zone.name));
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
    for (RecordSet set : candidates) {
      if (target.subdomain(set.name)
          && !set.name.equals(zone.name)
          && isUnsignedDelegation(nsec(set)::hasType)) {
        verify(set);
        return set.name;
      }
    }
    return null;
  }

  /** Finds a record showing that the name exists with no such type, or with no records at all. */
  private @Nullable RecordSet withoutType(Name name, int type) {
    for (RecordSet set : candidates) {
      // A name with an NSEC has at least that, whatever its bitmap says.
      boolean lacksType =
          set.name.equals(name)
              && type != Type.ANY
              && type != Type.NSEC
              && lacks(nsec(set)::hasType, type, name);
      if (lacksType || (covers(set, name) && nsec(set).getNext().subdomain(name))) {
        return set;
      }
    }
    return null;
  }

  /** Finds a record showing that neither the name nor anything below it exists. */
  private @Nullable RecordSet absent(Name name) {
    for (RecordSet set : candidates) {
      if (covers(set, name) && !nsec(set).getNext().subdomain(name)) {
        return set;
      }
    }
    return null;
  }

  private boolean covers(RecordSet set, Name name) {
    NSECRecord nsec = nsec(set);
    Name next = nsec.getNext();
    return set.name.compareTo(name) < 0
        && next.subdomain(zone.name)
        && (name.compareTo(next) < 0 || next.equals(zone.name))
        && !(name.subdomain(set.name) && endsAuthority(nsec::hasType));
  }

  /** Returns the deepest ancestor of an absent name that exists. */
  private static Name encloser(RecordSet absent, Name name) {
    Name byOwner = Records.commonAncestor(name, absent.name);
    Name byNext = Records.commonAncestor(name, nsec(absent).getNext());
    return byOwner.labels() > byNext.labels() ? byOwner : byNext;
  }

  private static NSECRecord nsec(RecordSet set) {
    return (NSECRecord) record(set);
  }
}
