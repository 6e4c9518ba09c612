package org.csprop.dnssec.device.validate;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.csprop.dnssec.device.validate.LookupBudget.Work;
import org.csprop.dnssec.wire.ChainOption;
import org.csprop.dnssec.wire.FlagsOption;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Records;
import org.csprop.proof.Wanted;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.DClass;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/**
 * Prepares queries for the gateway, and keeps the DS, DNSKEY, NSEC and NSEC3 sets from all its
 * replies during one lookup. So a chain that came with the answer saves the queries for its parts.
 */
public final class FetchedRecords {
  private final Settings settings;
  private final Route route;
  private final LookupBudget budget;
  private final Map<Name, RecordSet> dsSets = new HashMap<>();
  private final Map<Name, RecordSet> keySets = new HashMap<>();
  private final List<RecordSet> denials = new ArrayList<>();
  private final List<RecordSet> unprovenDenials = new ArrayList<>(0);
  private final Set<Name> askedForDs = new HashSet<>();
  private final Map<Name, Boolean> referredForKeys = new HashMap<>();
  private boolean viewsOneReply;
  private @Nullable Inquiry awaited;
  private boolean awaitsChain;

  public FetchedRecords(Settings settings, LookupBudget budget) {
    this(settings, new Route(settings.gateways), budget);
  }

  FetchedRecords(Settings settings, Route route, LookupBudget budget) {
    this.route = route;
    this.settings = settings;
    this.budget = budget;
  }

  /** Sends one query outside any lookup, and waits for its reply. */
  public Reply fetch(Name name, int type) throws Failure {
    ask(name, type).await();
    return receive();
  }

  /** Fetches a zone's DNSKEY set in the same way. */
  public RecordSet fetchKeys(Name zone) throws Failure {
    fetch(zone, Type.DNSKEY);
    return keys(zone);
  }

  /** Prepares a query, whose reply {@link #receive} takes. */
  Inquiry ask(Name name, int type) {
    return ask(name, type, null, /* holdsKeys= */ false);
  }

  /** With a trust point, it also asks for the chain below that, and for its keys unless held. */
  Inquiry ask(Name name, int type, @Nullable Name trustPoint, boolean holdsKeys) {
    Record question = Record.newRecord(name, type, DClass.IN);
    awaitsChain = trustPoint != null;
    awaited = new Inquiry(route, question, options(trustPoint, holdsKeys), budget);
    return awaited;
  }

  /** Returns the query whose reply has not been taken yet. */
  @Nullable Inquiry awaited() {
    return awaited;
  }

  /** Takes the reply to the last query, once that is settled. */
  Reply receive() throws Failure {
    Inquiry inquiry = Objects.requireNonNull(awaited);
    awaited = null;
    Message message = inquiry.reply();
    Name name = inquiry.question.getName();
    Reply reply = new Reply(inquiry.question, message, proofs(message), route.lastSender());
    if (inquiry.question.getType() == Type.DS) {
      askedForDs.add(name);
    } else if (inquiry.question.getType() == Type.DNSKEY) {
      referredForKeys.put(name, reply.isReferral);
    }
    // A long chain's last proofs may not fit. Asked for alone, those sets come with theirs.
    boolean askAgain =
        settings.proofs.requiresProofs && reply.hasProofs() && (awaitsChain || reply.hasAlias());
    for (RecordSet set : reply.authority) {
      if (!askAgain || !set.lacksProof()) {
        keep(set, denials);
      } else if (set.isDenial()) {
        keep(set, unprovenDenials);
      }
    }
    for (RecordSet set : reply.answer) {
      keep(set, denials);
    }
    return reply;
  }

  /** Suspends the lookup for the highest DS set below a zone, towards a target, not yet fetched. */
  void needDsSets(Name zone, Name target) throws Failure {
    for (int labels = zone.labels() + 1; labels <= target.labels(); labels++) {
      Name name = Records.suffix(target, labels);
      if (!askedForDs.contains(name)) {
        ask(name, Type.DS);
        throw Failure.SUSPENDED;
      }
    }
  }

  @Nullable RecordSet ds(Name name) {
    return dsSets.get(name);
  }

  /** Returns a zone's DNSKEY set, or suspends the lookup to ask for it. */
  RecordSet keys(Name zone) throws Failure {
    RecordSet keys = keySets.get(zone);
    if (keys != null) {
      return keys;
    }
    Boolean wasReferred = referredForKeys.get(zone);
    if (wasReferred == null) {
      ask(zone, Type.DNSKEY);
      throw Failure.SUSPENDED;
    }
    throw wasReferred
        ? notRecursive(zone)
        : Failure.bogus(
            zone + " is signed, but no DNSKEY came for it; a forwarder may strip DNSSEC records",
            ExtendedErrorCodeOption.DNSKEY_MISSING);
  }

  /** Returns the NSEC and NSEC3 records so far, each in a set of its own. */
  List<RecordSet> denials() {
    if (unprovenDenials.isEmpty()) {
      return denials;
    }
    List<RecordSet> all = new ArrayList<>(denials);
    all.addAll(unprovenDenials);
    return all;
  }

  /** Leaves out those that still await a required proof. None comes for a short key's. */
  List<RecordSet> denialsFor(Zone zone) {
    return !unprovenDenials.isEmpty() && zone.signsWithShortKey() ? denials() : denials;
  }

  static Failure notRecursive(Name name) {
    return Failure.error(
        "the server sent a referral for " + name + "; use a recursive resolver as the gateway");
  }

  private List<EDNSOption> options(@Nullable Name trustPoint, boolean holdsKeys) {
    List<EDNSOption> options = new ArrayList<>(3);
    Wanted wanted = settings.proofs.wanted;
    wanted.rsa.ifPresent(request -> options.add(ProofOption.forQuery(request)));
    int flags = (wanted.ecdsa ? FlagsOption.ECDSA : 0) | (holdsKeys ? FlagsOption.HOLDS_KEYS : 0);
    if (settings.proofs.requiresProofs) {
      flags |= FlagsOption.REQUIRES_RSA;
    }
    if (flags != 0) {
      options.add(FlagsOption.of(flags));
    }
    if (trustPoint != null) {
      options.add(ChainOption.of(trustPoint));
    }
    return options;
  }

  /**
   * A view of a proof keeps its whole reply on the heap, beside the records that were read from it.
   * So only the first reply, which is usually the only one, is spared the copying.
   */
  private Map<Integer, ByteBuffer> proofs(Message reply) {
    Map<Integer, ByteBuffer> proofs = ProofOption.entries(reply);
    if (viewsOneReply) {
      proofs.replaceAll((ordinal, view) -> ByteBuffer.allocate(view.remaining()).put(view).flip());
    }
    viewsOneReply = true;
    return proofs;
  }

  private void keep(RecordSet set, List<RecordSet> ifDenial) throws Failure {
    if (set.type == Type.DS) {
      dsSets.put(set.name, set);
    } else if (set.type == Type.DNSKEY) {
      keySets.put(set.name, set);
    } else if (set.isDenial()) {
      // At a zone cut, parent and child each have an NSEC under the same name.
      for (Record record : set.records) {
        budget.spend(Work.DENIAL_RECORD);
        ifDenial.add(set.only(record));
      }
    } else {
      return;
    }
    for (int i = set.records.size() + set.signatures.size(); i > 0; i--) {
      budget.spend(Work.KEPT_RECORD);
    }
  }
}
