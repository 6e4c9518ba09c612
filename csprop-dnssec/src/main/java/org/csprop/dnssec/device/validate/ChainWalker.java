package org.csprop.dnssec.device.validate;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.csprop.dnssec.device.validate.SignatureChecker.Signed;
import org.csprop.dnssec.device.validate.Zone.Term;
import org.csprop.dnssec.wire.DnsKeys;
import org.csprop.dnssec.wire.DsRecords;
import org.csprop.dnssec.wire.Records;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.DSRecord;
import org.xbill.DNS.Name;

/**
 * Walks from a trust anchor down through zone cuts, for one lookup.
 *
 * <p>It leaves a signed zone only on that zone's signed word: a DS set, or a denial of one. It
 * needs no proof that a name is <em>not</em> a cut. If the gateway hides a cut, the walk stays in
 * the parent, whose keys have signed nothing below it.
 */
final class ChainWalker {
  private static final long MAX_CACHE_SECONDS = 86_400;

  private final Settings settings;
  private final FetchedRecords fetched;
  private final SignatureChecker signatures;
  private final Nsec3Denial.Hashes hashes;
  private final LookupBudget budget;
  private final long now;

  /** The shared cache may be off, or drop a zone between two steps. */
  private final Map<Name, Zone> proven = new HashMap<>();

  ChainWalker(
      Settings settings,
      FetchedRecords fetched,
      SignatureChecker signatures,
      LookupBudget budget,
      long now) {
    this.settings = settings;
    this.fetched = fetched;
    this.signatures = signatures;
    this.hashes = new Nsec3Denial.Hashes(budget);
    this.budget = budget;
    this.now = now;
  }

  /** Returns the deepest zone already proven from the anchor down to the name. */
  @Nullable Zone known(Name name, Name anchor) {
    String unchecked = settings.uncheckedBecause(anchor);
    if (unchecked != null) {
      return Zone.insecure(anchor, unchecked, new Term(now, now, Long.MAX_VALUE));
    }
    for (int labels = name.labels(); labels >= anchor.labels(); labels--) {
      Name ancestor = Records.suffix(name, labels);
      Zone zone = proven.get(ancestor);
      zone = zone != null ? zone : settings.zones.get(ancestor, now);
      if (zone != null) {
        keep(zone);
        signatures.relyOn(zone.term.expires);
        return zone;
      }
    }
    return null;
  }

  /**
   * Returns the deepest signed zone that can be proven at or above the target, or the unchecked one
   * that holds it. The anchor is the target's closest.
   */
  Zone walk(Name target, Name anchor) throws Failure {
    Zone zone = known(target, anchor);
    if (zone == null) {
      Term longest = new Term(now, now + MAX_CACHE_SECONDS, Long.MAX_VALUE);
      zone = remember(enter(anchor, null, settings.anchors.at(anchor), longest));
    }
    while (zone.isSigned() && !zone.name.equals(target)) {
      Zone child = signedChild(zone, target);
      child = child != null ? child : unsignedChild(zone, target);
      if (child == null) {
        fetched.needDsSets(zone.name, target);
        break;
      }
      zone = remember(child);
    }
    return zone;
  }

  /** Returns the ways in which the evidence so far could show that something is not in a zone. */
  List<Denial> denials(Zone zone) throws Failure {
    List<RecordSet> sets = fetched.denialsFor(zone);
    return sets.isEmpty()
        ? List.of()
        : List.of(
            new NsecDenial(zone, sets, signatures),
            new Nsec3Denial(zone, sets, signatures, hashes));
  }

  /** Returns the unsigned zone on the way to the target that the evidence so far proves. */
  @Nullable Zone unsignedChild(Zone parent, Name target) throws Failure {
    for (Denial denial : denials(parent)) {
      Name cut = denial.unsignedCut(target);
      if (cut != null) {
        String reason = cut + " is unsigned: " + parent.name + " proves that it has no DS record";
        return Zone.insecure(cut, reason, parent.term.and(now, denial.ttl(), denial.expires()));
      }
    }
    return null;
  }

  private @Nullable Zone signedChild(Zone parent, Name target) throws Failure {
    for (int labels = parent.name.labels() + 1; labels <= target.labels(); labels++) {
      Name name = Records.suffix(target, labels);
      RecordSet set = fetched.ds(name);
      if (set != null && set.claimsSigner(parent.name)) {
        Signed ds = signatures.verifyExact(set, parent);
        Term term = parent.term.and(now, ds.ttl, ds.expires);
        List<DSRecord> usable =
            DsRecords.usable(set.atMost(DnsKeys.MAX_IN_SET).records, settings.trustsSha1);
        return usable.isEmpty()
            ? Zone.insecure(name, name + " has only DS records of unsupported algorithms", term)
            : enter(name, parent, usable, term);
      }
    }
    return null;
  }

  /**
   * Authenticates a zone's DNSKEY set, by a key in it that one of the DS records vouches for. With
   * no parent, those are trust anchors.
   */
  private Zone enter(Name name, @Nullable Zone parent, List<DSRecord> vouchers, Term above)
      throws Failure {
    RecordSet set = fetched.keys(name).atMost(DnsKeys.MAX_IN_SET);
    KeyRoles roles = new KeyRoles(set, vouchers, parent == null, settings.trustsSha1);
    Signed keys = signatures.verifyExact(set, name, roles.entryKeys);
    return Zone.signed(name, roles, parent, above.and(now, keys.ttl, keys.expires));
  }

  private void keep(Zone zone) {
    if (proven.put(zone.name, zone) == null) {
      budget.hold(zone);
    }
  }

  private Zone remember(Zone zone) {
    keep(zone);
    settings.zones.put(zone);
    return zone;
  }
}
