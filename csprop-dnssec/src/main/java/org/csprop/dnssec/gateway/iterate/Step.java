package org.csprop.dnssec.gateway.iterate;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.csprop.dnssec.gateway.source.Answer;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** What one authority's reply contributes to a lookup. Immutable. */
final class Step {
  final int rcode;
  final List<Record> answer;
  final List<Record> authority;

  /** The name that an alias leads to, if the lookup goes on there. */
  final @Nullable Name alias;

  /** The servers that a referral names, or that an answer about the root's NS set does. */
  final @Nullable Delegation delegation;

  final boolean isDegraded;

  /** Whether another of the zone's servers may well have a better reply. */
  final boolean isDoubtful;

  Step(
      int rcode,
      List<Record> answer,
      List<Record> authority,
      @Nullable Name alias,
      @Nullable Delegation delegation,
      boolean isDegraded,
      boolean isDoubtful) {
    this.rcode = rcode;
    this.answer = answer;
    this.authority = authority;
    this.alias = alias;
    this.delegation = delegation;
    this.isDegraded = isDegraded;
    this.isDoubtful = isDoubtful;
  }

  /** Returns the most bytes that this takes on the heap. */
  int weight() {
    return Stream.concat(answer.stream(), authority.stream()).mapToInt(Answer::weight).sum()
        + (delegation == null ? 0 : delegation.weight());
  }

  /** Returns this as something to be kept only as long as what came without EDNS. */
  Step degraded() {
    Delegation brief = delegation == null ? null : delegation.keptAtMost(Answer.DEGRADED_TTL);
    return new Step(rcode, answer, authority, alias, brief, true, isDoubtful);
  }

  boolean isEmpty() {
    return answer.isEmpty() && authority.isEmpty() && delegation == null;
  }

  /** Tells whether names below the one asked about may exist in the same zone. */
  boolean allowsNamesBelow() {
    return rcode == Rcode.NOERROR && answer.stream().noneMatch(r -> r.getType() == Type.DNAME);
  }

  /** Returns the zone further down to ask, if this is a referral. */
  Optional<Delegation> referral() {
    return answer.isEmpty() ? Optional.ofNullable(delegation) : Optional.empty();
  }

  /** Tells whether this is a denial by the zone with this apex. */
  boolean isDenialBy(Name zone) {
    return authority.stream().anyMatch(r -> r.getType() == Type.SOA && r.getName().equals(zone));
  }
}
