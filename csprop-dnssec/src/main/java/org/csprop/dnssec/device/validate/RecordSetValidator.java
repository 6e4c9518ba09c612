package org.csprop.dnssec.device.validate;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.csprop.dnssec.device.validate.Denial.Outcome;
import org.csprop.dnssec.device.validate.SignatureChecker.Signed;
import org.csprop.dnssec.wire.Records;
import org.csprop.dnssec.wire.SpecialZone;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** Decides whether a set, or the absence of one, is secure or insecure. Anything else fails. */
public final class RecordSetValidator {
  /** RFC 8767's cap, since nothing vouches for an unsigned TTL. */
  private static final long MAX_UNSIGNED_TTL = 604_800;

  private final ChainWalker walker;
  private final FetchedRecords fetched;
  private final SignatureChecker signatures;

  /** The zones that may have made a denial and are yet to be tried, deepest first. */
  private @Nullable List<Name> deniers;

  /** What the device accepts for one subject. */
  public static final class Ruling {
    public final List<Record> records;
    final int rcode;

    /** Absent exactly when the ruling is secure. */
    final @Nullable String insecureBecause;

    /** Where the records came from, for its RRSIGs. */
    public final @Nullable RecordSet set;

    /** The verified SOA and denials that the ruling rests on. */
    public final List<Signed> support = new ArrayList<>(0);

    /** The same from an unsigned zone or the device's own, where nothing can be verified. */
    public final List<RecordSet> hearsay = new ArrayList<>(0);

    private boolean isInOptOutSpan;

    private Ruling(
        List<Record> records,
        @Nullable RecordSet set,
        int rcode,
        @Nullable String insecureBecause) {
      this.set = set;
      this.records = records;
      this.rcode = rcode;
      this.insecureBecause = insecureBecause;
    }

    /** Returns what the device itself knows of a name, which no gateway can affect. */
    static Ruling onDevice(SpecialZone zone, Name name, int type) {
      Ruling ruling = new Ruling(zone.records(name, type), null, zone.rcode(name), null);
      if (ruling.records.isEmpty()) {
        RecordSet soa = new RecordSet(zone.apex(), Type.SOA);
        soa.records.add(zone.soa());
        ruling.hearsay.add(soa);
      }
      return ruling;
    }

    /** Returns the ruling on the CNAME that the device made from the DNAME of this ruling. */
    Ruling implying(Record cname) {
      return new Ruling(List.of(cname), null, Rcode.NOERROR, insecureBecause);
    }

    private Ruling restingOn(Denial denial, Outcome outcome) {
      isInOptOutSpan = outcome == Outcome.OPT_OUT;
      support.addAll(denial.verified());
      return this;
    }
  }

  RecordSetValidator(ChainWalker walker, FetchedRecords fetched, SignatureChecker signatures) {
    this.walker = walker;
    this.fetched = fetched;
    this.signatures = signatures;
  }

  /** Rules on a set that is owned by the subject's name. */
  Ruling present(NameToValidate subject, RecordSet set) throws Failure {
    List<Name> signers = subject.signers(List.of(set));
    if (signers.isEmpty()) {
      Zone zone = walker.walk(subject.home, subject.anchor);
      if (!zone.isSigned()) {
        return unsigned(set, zone);
      }
      throw set.signatures.isEmpty()
          ? Failure.unsigned(set)
          : Failure.bogus(set + " is signed only by zones that cannot speak for it");
    }
    Zone zone = walker.walk(signers.get(0), subject.anchor);
    if (!zone.isSigned()) {
      return unsigned(set, zone);
    }
    if (!signers.contains(zone.name)) {
      throw brokenChain(signers.get(0), zone);
    }
    Signed signed = signatures.verify(set, zone.name, zone.keysFor(set.type));
    return signed.wildcardParent == null
        ? new Ruling(signed.records(signed.ttl), set, Rcode.NOERROR, zone.insecureBecause)
        : expanded(set, signed, signed.wildcardParent, zone);
  }

  /** Rules on a reply that has nothing for the subject, which ends the lookup. */
  Ruling absent(NameToValidate subject, Reply reply) throws Failure {
    if (deniers == null) {
      List<RecordSet> claims = new ArrayList<>(fetched.denials());
      reply.soas().forEach(claims::add);
      deniers = subject.signers(claims);
    }
    while (!deniers.isEmpty()) {
      Zone zone = walker.walk(deniers.get(0), subject.anchor);
      if (!zone.isSigned()) {
        break;
      }
      // A denial holds without the zone's SOA, but an SOA says that the denial is this zone's.
      Optional<RecordSet> soa = reply.soas().filter(set -> set.name.equals(zone.name)).findFirst();
      Ruling ruling = denied(subject, reply.rcode, zone);
      List<Signed> signedSoa =
          soa.isEmpty() ? List.of() : List.of(signatures.verifyExact(soa.get(), zone));
      if (ruling != null) {
        ruling.support.addAll(0, signedSoa);
        if (ruling.isInOptOutSpan && soa.isEmpty()) {
          // In an opt-out span, an unsigned child made the denial. Only its SOA gives it a TTL.
          reply
              .soas()
              .filter(set -> subject.home.subdomain(set.name) && set.name.subdomain(zone.name))
              .forEach(ruling.hearsay::add);
          if (!ruling.hearsay.isEmpty()) {
            ruling.support.clear();
          }
        }
        return ruling;
      }
      if (soa.isPresent() && walker.unsignedChild(zone, subject.home) == null) {
        throw undenied(subject, reply, zone);
      }
      deniers.removeIf(signer -> signer.labels() >= zone.name.labels());
    }
    return absentWithoutProof(subject, reply);
  }

  private Ruling absentWithoutProof(NameToValidate subject, Reply reply) throws Failure {
    if (reply.isReferral) {
      throw FetchedRecords.notRecursive(subject.name);
    }
    Zone zone = walker.walk(subject.home, subject.anchor);
    if (!zone.isSigned()) {
      return unsignedAbsence(subject, reply, zone);
    }
    // Resolvers deny a name under test by themselves, but the walk has fetched the root's denial.
    SpecialZone special = SpecialZone.holding(subject.name);
    if (special != null && special.kind() == SpecialZone.Kind.TESTING) {
      Ruling ruling = zone.name.equals(Name.root) ? denied(subject, Rcode.NXDOMAIN, zone) : null;
      if (ruling != null) {
        return ruling;
      }
    }
    throw undenied(subject, reply, zone);
  }

  private static Ruling unsignedAbsence(NameToValidate subject, Reply reply, Zone zone) {
    Ruling ruling = new Ruling(List.of(), null, reply.rcode, zone.insecureBecause);
    for (RecordSet set : reply.authority) {
      boolean denies =
          set.type == Type.NSEC
              || set.type == Type.NSEC3
              || (set.type == Type.SOA && subject.home.subdomain(set.name));
      if (denies && set.name.subdomain(zone.name)) {
        ruling.hearsay.add(set);
      }
    }
    return ruling;
  }

  private static Failure undenied(NameToValidate subject, Reply reply, Zone zone) {
    boolean stripped = reply.authority.stream().allMatch(set -> set.signatures.isEmpty());
    return Failure.bogus(
        String.format(
            "the gateway says that %s does not exist, but no signed NSEC or NSEC3 of %s shows it%s",
            reply.rcode == Rcode.NXDOMAIN ? subject.name : subject,
            zone.name,
            stripped ? "; the reply has no RRSIG, so a forwarder may strip DNSSEC records" : ""),
        ExtendedErrorCodeOption.NSEC_MISSING);
  }

  private @Nullable Ruling denied(NameToValidate subject, int rcode, Zone zone) throws Failure {
    for (Denial denial : walker.denials(zone)) {
      Outcome outcome = rcode == Rcode.NXDOMAIN ? denial.noName(subject.name) : Outcome.UNPROVEN;
      if (outcome != Outcome.UNPROVEN) {
        return new Ruling(List.of(), null, Rcode.NXDOMAIN, doubt(outcome, subject.name, zone))
            .restingOn(denial, outcome);
      }
      // Some servers say NXDOMAIN for a name that exists with no records. The proof decides.
      outcome = denial.noData(subject.name, subject.type);
      if (outcome != Outcome.UNPROVEN) {
        int shown = outcome == Outcome.PROVEN ? Rcode.NOERROR : rcode;
        return new Ruling(List.of(), null, shown, doubt(outcome, subject.name, zone))
            .restingOn(denial, outcome);
      }
    }
    return null;
  }

  private Ruling expanded(RecordSet set, Signed signed, Name wildcardParent, Zone zone)
      throws Failure {
    if (set.type == Type.DNAME) {
      throw Failure.bogus(set + " is expanded from a wildcard, which RFC 6672 rules out");
    }
    for (Denial denial : walker.denials(zone)) {
      Outcome outcome = denial.noCloserMatch(set.name, wildcardParent);
      if (outcome != Outcome.UNPROVEN) {
        return new Ruling(
                signed.records(denial.ttl()), set, Rcode.NOERROR, doubt(outcome, set.name, zone))
            .restingOn(denial, outcome);
      }
    }
    throw Failure.bogus(set + " comes from a wildcard, with no proof that no closer name exists");
  }

  private Failure brokenChain(Name signer, Zone reached) {
    RecordSet ds = fetched.ds(signer);
    return ds != null && ds.signatures.isEmpty()
        ? Failure.unsigned(ds)
        : Failure.bogus(
            reached.name + " has signed neither a DS for " + signer + " nor a denial of one");
  }

  private static Ruling unsigned(RecordSet set, Zone zone) {
    List<Record> records = new ArrayList<>();
    for (Record record : set.records) {
      long ttl = Math.min(record.getTTL(), MAX_UNSIGNED_TTL);
      records.add(Records.of(set.name, set.type, ttl, Records.rdata(record)));
    }
    return new Ruling(records, set, Rcode.NOERROR, zone.insecureBecause);
  }

  private static @Nullable String doubt(Outcome outcome, Name name, Zone zone) {
    return outcome == Outcome.OPT_OUT
        ? name + " lies in an opt-out span of " + zone.name + ", where names are not signed"
        : zone.insecureBecause;
  }
}
