package org.csprop.dnssec.device.validate;

import java.util.ArrayList;
import java.util.List;
import org.csprop.dnssec.device.validate.SignatureChecker.Signed;
import org.csprop.dnssec.wire.TypeBitmap;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Name;
import org.xbill.DNS.Type;

/**
 * What one signed zone's NSEC or NSEC3 records show about names at or below its apex. A method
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

  private final SignatureChecker signatures;
  private final List<Signed> verified = new ArrayList<>();

  Denial(Zone zone, SignatureChecker signatures) {
    this.zone = zone;
    this.signatures = signatures;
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
    long least = Long.MAX_VALUE;
    for (Signed signed : verified) {
      least = Math.min(least, signed.ttl);
    }
    return least;
  }

  /** Returns the second at which the first signature of those records expires. */
  final long expires() {
    long first = Long.MAX_VALUE;
    for (Signed signed : verified) {
      first = Math.min(first, signed.expires);
    }
    return first;
  }

  final List<Signed> verified() {
    return verified;
  }

  final void verify(RecordSet... sets) throws Failure {
    for (RecordSet set : sets) {
      verified.add(signatures.verifyExact(set, zone));
    }
  }

  /** Tells whether a set claims to be this zone's. Nothing is verified yet. */
  static boolean isCandidate(RecordSet set, Zone zone) {
    return set.name.subdomain(zone.name) && set.claimsSigner(zone.name);
  }

  /** Tells whether a name's types show the parent's side of a zone cut. */
  static boolean isDelegation(TypeBitmap types) {
    return types.has(Type.NS) && !types.has(Type.SOA);
  }

  static boolean isUnsignedDelegation(TypeBitmap types) {
    return isDelegation(types) && !types.has(Type.DS);
  }

  /** Tells whether the names below this one are not the zone's to deny (RFC 6840 section 4.1). */
  static boolean endsAuthority(TypeBitmap types) {
    return isDelegation(types) || types.has(Type.DNAME);
  }

  /** Tells whether a name's types rule out an answer of this type. */
  static boolean lacks(TypeBitmap types, int type, Name name) {
    if (type == Type.ANY) {
      return types.showsNoData();
    }
    if (types.has(type) || types.has(Type.CNAME)) {
      return false;
    }
    // At a cut the parent speaks only for DS, and the child for all else. The root has no parent.
    return type == Type.DS ? !types.has(Type.SOA) || name.equals(Name.root) : !isDelegation(types);
  }

  /** Returns the wildcard directly under an ancestor of the name. */
  static Name wildcard(Name name, Name ancestor) {
    return name.wild(name.labels() - ancestor.labels());
  }
}
