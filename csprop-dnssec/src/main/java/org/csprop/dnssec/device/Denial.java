package org.csprop.dnssec.device;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/**
 * What one secure zone's NSEC or NSEC3 records show about names at or below its apex. A method
 * picks the records that would make its case, and verifies those before it says yes.
 */
abstract class Denial {
  /** How far a denial holds. */
  enum Outcome {
    UNPROVEN,
    /** The name falls in an opt-out span, where an unsigned delegation could hide. */
    OPT_OUT,
    PROVEN
  }

  final Zone zone;

  /** The records of one type that claim to be this zone's, not yet verified. */
  final List<RecordSet> candidates = new ArrayList<>();

  private final SignatureChecker signatures;
  private long ttl = Long.MAX_VALUE;

  Denial(Zone zone, int type, List<RecordSet> sets, SignatureChecker signatures) {
    this.zone = zone;
    this.signatures = signatures;
    for (RecordSet set : sets) {
      if (set.type == type && set.name.subdomain(zone.name) && set.claimsSigner(zone.name)) {
        candidates.add(set);
      }
    }
  }

  /** Shows that the name does not exist, and that no wildcard stands in for it. */
  abstract Outcome noName(Name name) throws Failure;

  /** Shows that the name, or the wildcard that stands in for it, has no record of this type. */
  abstract Outcome noData(Name name, int type) throws Failure;

  /** Shows that nothing matches the name more closely than the wildcard under this parent. */
  abstract Outcome noCloserMatch(Name name, Name wildcardParent) throws Failure;

  /** Returns a name at or above the target that is, or may be, delegated with no DS. */
  abstract @Nullable Name unsignedCut(Name target) throws Failure;

  /** Returns the least TTL of the records verified so far. */
  final long ttl() {
    return ttl;
  }

  final void verify(RecordSet... sets) throws Failure {
    for (RecordSet set : sets) {
      ttl = Math.min(ttl, signatures.verifyExact(set, zone.name, zone.keys).ttl);
    }
  }

  static Record record(RecordSet set) {
    return set.records.get(0);
  }

  /** Tells whether a name's types show the parent's side of a zone cut. */
  static boolean isDelegation(IntPredicate has) {
    return has.test(Type.NS) && !has.test(Type.SOA);
  }

  static boolean isUnsignedDelegation(IntPredicate has) {
    return isDelegation(has) && !has.test(Type.DS);
  }

  /** Tells whether the names below this one are not the zone's to deny (RFC 6840 section 4.1). */
  static boolean endsAuthority(IntPredicate has) {
    return isDelegation(has) || has.test(Type.DNAME);
  }

  /** Tells whether a name's types rule out an answer of this type, other than ANY. */
  static boolean lacks(IntPredicate has, int type, Name name) {
    if (has.test(type) || has.test(Type.CNAME)) {
      return false;
    }
    // At a cut the parent speaks only for DS, and the child for all else. The root has no parent.
    return type == Type.DS ? !has.test(Type.SOA) || name.equals(Name.root) : !isDelegation(has);
  }

  /** Returns the wildcard directly under an ancestor of the name. */
  static Name wildcard(Name name, Name ancestor) {
    return name.wild(name.labels() - ancestor.labels());
  }
}
