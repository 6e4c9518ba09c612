package org.csprop.dnssec.device.validate;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.csprop.dnssec.device.validate.LookupBudget.Work;
import org.csprop.dnssec.device.validate.RecordSetValidator.Ruling;
import org.csprop.dnssec.wire.SpecialZone;
import org.csprop.ops.Faults;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.CNAMERecord;
import org.xbill.DNS.DClass;
import org.xbill.DNS.DNAMERecord;
import org.xbill.DNS.Name;
import org.xbill.DNS.NameTooLongException;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/**
 * One lookup. It follows the aliases from the question and has every step judged, even after an
 * insecure one. The result holds only what was ruled on; the rest of a reply is ignored.
 *
 * <p>It never waits. A step that lacks a record is suspended, and starts again when the reply has
 * come. That is as if the gateway had sent the record unasked, which it is always free to do. What
 * was verified is remembered, so no check is made twice.
 */
final class Lookup {
  /** Copies of a signed alias verify, and each step's set is kept until the lookup ends. */
  private static final int MAX_ALIAS_COPIES = 16;

  private final Settings settings;
  private final Record question;
  private final Instant now;
  private final LookupBudget budget;
  private final FetchedRecords fetched;
  private final SignatureChecker signatures;
  private final ChainWalker walker;
  private final RecordSetValidator validator;
  private final List<Ruling> rulings = new ArrayList<>();

  /** The name that the aliases have led to, once the lookup has begun. */
  private @Nullable NameToValidate current;

  /** The last reply to a question about such a name, unless a later one is awaited. */
  private @Nullable Reply lastReply;

  private int rulingsOfEarlierSteps;

  Lookup(Settings settings, Record question, Instant now, Route route, LookupBudget budget) {
    this.settings = settings;
    this.question = question;
    this.now = now;
    this.budget = budget;
    fetched = new FetchedRecords(settings, route, budget);
    signatures = new SignatureChecker(settings, budget, now.getEpochSecond());
    walker = new ChainWalker(settings, fetched, signatures, budget, now.getEpochSecond());
    validator = new RecordSetValidator(walker, fetched, signatures);
  }

  /**
   * Works until it has the outcome. Returns null if it must first have the {@link #awaited} reply,
   * or has made its signature checks for this turn.
   */
  @SuppressWarnings("ReferenceEquality") // There is one such failure.
  @Nullable LookupOutcome advance(int checks) {
    budget.startTurn(checks);
    Failure failure;
    try {
      return resolve();
    } catch (Failure e) {
      failure = e;
    } catch (RuntimeException e) {
      Faults.escalate(e);
      failure = Failure.unprocessable(e);
    }
    if (failure != Failure.SUSPENDED) {
      return failed(failure);
    }
    rulings.subList(rulingsOfEarlierSteps, rulings.size()).clear();
    return null;
  }

  @Nullable Inquiry awaited() {
    return fetched.awaited();
  }

  LookupOutcome failed(Failure failure) {
    return LookupOutcome.failed(question, failure, signatures, budget);
  }

  private @Nullable LookupOutcome resolve() throws Failure {
    if (current == null) {
      if (answersItself(question.getName())) {
        return answered(lastRuling().rcode);
      }
      current = subject(question.getName());
      ask(current, current.type);
      return null;
    }
    if (fetched.awaited() != null) {
      Reply reply = fetched.receive();
      lastReply = lastReply != null ? lastReply : reply;
    }
    while (lastReply != null) {
      rulingsOfEarlierSteps = rulings.size();
      LookupOutcome outcome = step(current, lastReply);
      if (outcome != null) {
        return outcome;
      }
    }
    return null;
  }

  /** Ends the lookup, follows one alias or asks about the subject. */
  private @Nullable LookupOutcome step(NameToValidate subject, Reply reply) throws Failure {
    int type = question.getType();
    RecordSet dname = reply.dnameAbove(subject.name, subject.anchor);
    List<RecordSet> wanted = reply.answers(subject.name, type);
    if (dname == null && !wanted.isEmpty()) {
      return asksForProofs(subject, type, wanted, reply)
          ? null
          : answered(found(subject, wanted, reply));
    }
    List<RecordSet> cname = reply.answers(subject.name, Type.CNAME);
    if (dname == null && cname.isEmpty()) {
      if (!reply.reaches(subject.name)) {
        ask(subject, type);
        return null;
      }
      return asksForProofs(subject, type, List.of(), reply)
          ? null
          : answered(accept(validator.absent(subject, reply)).rcode);
    }
    if (dname == null && type == Type.NSEC) {
      // An NSEC may sit beside a CNAME, so the CNAME does not show that there is none.
      throw Failure.error(subject.name + " is an alias, and its own NSEC did not come");
    }
    if (asksForProofs(subject, Type.CNAME, dname != null ? List.of(dname) : cname, reply)) {
      return null;
    }
    Name target =
        dname != null
            ? followDname(subject, dname, cname)
            : ((CNAMERecord) alias(subject, cname.get(0))).getTarget();
    budget.spend(Work.ALIAS);
    if (type == Type.CNAME) {
      return answered(Rcode.NOERROR);
    }
    if (answersItself(target)) {
      return answered(lastRuling().rcode);
    }
    current = subject(target);
    return null;
  }

  private NameToValidate subject(Name name) throws Failure {
    settings.floors.check(name, now);
    return NameToValidate.of(name, question.getType(), settings);
  }

  /**
   * A full reply leaves its last proofs out. If they are required, this asks for just the sets that
   * a step needs, unless the reply is to that very question.
   */
  private boolean asksForProofs(
      NameToValidate subject, int type, List<RecordSet> sets, Reply reply) {
    boolean asks =
        settings.proofs.requiresProofs
            && !(reply.askedName.equals(subject.name) && reply.askedType == type)
            && reply.lacksProofFor(sets);
    if (asks) {
      ask(subject, type);
    }
    return asks;
  }

  private LookupOutcome answered(int rcode) {
    return LookupOutcome.answered(question, rcode, rulings, signatures, budget);
  }

  /** Rules on a name that is not the gateway's to answer, and tells whether this is one. */
  private boolean answersItself(Name name) {
    SpecialZone zone = settings.zoneOnDevice(name);
    if (zone != null) {
      accept(Ruling.onDevice(zone, name, question.getType()));
    }
    return zone != null;
  }

  private Ruling lastRuling() {
    return rulings.get(rulings.size() - 1);
  }

  /** Asks for the chain too, unless the device already knows all that it could hold. */
  private void ask(NameToValidate subject, int type) {
    Zone known = walker.known(subject.home, subject.anchor);
    Name trustPoint = known == null ? subject.anchor : known.name;
    boolean settled = known != null && (!known.isSigned() || known.name.equals(subject.home));
    lastReply = null;
    if (settled) {
      fetched.ask(subject.name, type);
    } else {
      fetched.ask(subject.name, type, trustPoint, /* holdsKeys= */ known != null);
    }
  }

  private int found(NameToValidate subject, List<RecordSet> sets, Reply reply) throws Failure {
    // ANY promises only some of a name's sets (RFC 8482), so those whose proofs did not fit can go.
    boolean skipsUnproven =
        sets.size() > 1
            && settings.proofs.requiresProofs
            && !sets.stream().allMatch(RecordSet::lacksProof);
    for (RecordSet set : sets) {
      if (!skipsUnproven || !set.lacksProof()) {
        accept(validator.present(subject, set));
      }
    }
    // After a CNAME that was asked for, some servers give the rcode of its target.
    if (reply.rcode == Rcode.NXDOMAIN && reply.answers(subject.name, Type.CNAME).isEmpty()) {
      throw Failure.bogus("the gateway says NXDOMAIN, yet sends " + sets.get(0));
    }
    return Rcode.NOERROR;
  }

  /** Makes the CNAME here, since the one that a server adds is never signed. */
  private Name followDname(NameToValidate subject, RecordSet set, List<RecordSet> offered)
      throws Failure {
    DNAMERecord dname = (DNAMERecord) alias(subject.above(set.name), set);
    Name target;
    try {
      target = subject.name.fromDNAME(dname);
    } catch (NameTooLongException e) {
      throw Failure.error(set + " makes " + subject.name + " too long", Rcode.YXDOMAIN);
    }
    Record cname = new CNAMERecord(subject.name, DClass.IN, dname.getTTL(), target);
    if (!offered.isEmpty() && !offered.get(0).records.stream().allMatch(cname::equals)) {
      throw Failure.bogus(offered.get(0) + " does not follow from " + set);
    }
    accept(lastRuling().implying(cname));
    return target;
  }

  private Record alias(NameToValidate subject, RecordSet set) throws Failure {
    List<Record> records = accept(validator.present(subject, set.atMost(MAX_ALIAS_COPIES))).records;
    if (records.size() > 1) {
      throw Failure.error(set + " has more than one target");
    }
    return records.get(0);
  }

  private Ruling accept(Ruling ruling) {
    rulings.add(ruling);
    return ruling;
  }
}
