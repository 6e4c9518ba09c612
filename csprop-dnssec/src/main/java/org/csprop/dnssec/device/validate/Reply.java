package org.csprop.dnssec.device.validate;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.csprop.dnssec.transport.GatewayRotation;
import org.csprop.dnssec.wire.Messages;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.RRSIGRecord;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** One reply, sorted into sets. Its AD bit and its additional records are never read. */
public final class Reply {
  private static final int MAX_SETS = 256;
  private static final int MAX_SIGNATURES = 16;

  final Name askedName;
  final int askedType;
  final int rcode;
  final boolean isReferral;
  public final List<RecordSet> answer;
  final List<RecordSet> authority;

  private final Map<Integer, ByteBuffer> proofs;
  private final GatewayRotation.Member sender;
  private int ordinal;

  Reply(
      Record question,
      Message message,
      Map<Integer, ByteBuffer> proofs,
      GatewayRotation.Member sender)
      throws Failure {
    this.sender = sender;
    askedName = question.getName();
    askedType = question.getType();
    rcode = message.getRcode();
    isReferral = Messages.isReferral(message);
    this.proofs = proofs;
    answer = sets(message.getSection(Section.ANSWER));
    authority = sets(message.getSection(Section.AUTHORITY));
  }

  boolean hasProofs() {
    return !proofs.isEmpty();
  }

  /**
   * Tells whether the gateway proves, and left out a proof for these sets or for the denials that
   * they rest on. With no sets, the denials are the answer.
   */
  boolean lacksProofFor(List<RecordSet> sets) {
    boolean restsOnDenials = sets.isEmpty();
    for (RecordSet set : sets) {
      if (set.lacksProof()) {
        return hasProofs();
      }
      restsOnDenials |= set.claimsWildcard();
    }
    return restsOnDenials
        && hasProofs()
        && authority.stream()
            .anyMatch(set -> (set.isDenial() || set.type == Type.SOA) && set.lacksProof());
  }

  /** Tells whether the server may have followed aliases, and so filled the reply. */
  boolean hasAlias() {
    return answer.stream().anyMatch(set -> set.type == Type.CNAME);
  }

  /**
   * Returns the answer's sets of this type at this name: at most one, unless the type is ANY. At a
   * zone cut, the parent's sets answer only for DS.
   */
  List<RecordSet> answers(Name name, int type) {
    List<RecordSet> found = new ArrayList<>(1);
    for (RecordSet set : answer) {
      if ((set.type == type || type == Type.ANY)
          && set.name.equals(name)
          && (type == Type.DS || !set.isParentSide())) {
        found.add(set);
      }
    }
    return found;
  }

  /** Returns the highest DNAME strictly above the name, and at or below the anchor. */
  @Nullable RecordSet dnameAbove(Name name, Name anchor) {
    RecordSet highest = null;
    for (RecordSet set : answer) {
      if (set.type == Type.DNAME
          && set.name.labels() < (highest == null ? name : highest.name).labels()
          && name.subdomain(set.name)
          && set.name.subdomain(anchor)) {
        highest = set;
      }
    }
    return highest;
  }

  /** Tells whether the server itself followed the aliases as far as this name. */
  boolean reaches(Name name) {
    return name.equals(askedName) || soas().anyMatch(set -> name.subdomain(set.name));
  }

  Stream<RecordSet> soas() {
    return authority.stream().filter(set -> set.type == Type.SOA);
  }

  private List<RecordSet> sets(List<Record> section) throws Failure {
    List<RecordSet> sets = new ArrayList<>();
    for (Record record : section) {
      boolean isSignature = record instanceof RRSIGRecord;
      ByteBuffer proof = isSignature ? proofs.get(ordinal++) : null;
      int type = isSignature ? record.getRRsetType() : record.getType();
      if (record.getDClass() != DClass.IN || !Type.isRR(type)) {
        continue;
      }
      RecordSet set = find(sets, record.getName(), type);
      if (isSignature) {
        if (set.signatures.size() == MAX_SIGNATURES) {
          throw Failure.bogus(set + " has more than " + MAX_SIGNATURES + " RRSIGs");
        }
        set.signatures.add(new RecordSet.Signature((RRSIGRecord) record, proof, sender));
      } else {
        set.records.add(record);
      }
    }
    sets.removeIf(set -> set.records.isEmpty());
    return sets;
  }

  private static RecordSet find(List<RecordSet> sets, Name name, int type) throws Failure {
    for (int i = sets.size() - 1; i >= 0; i--) {
      RecordSet set = sets.get(i);
      if (set.type == type && set.name.equals(name)) {
        return set;
      }
    }
    if (sets.size() == MAX_SETS) {
      throw Failure.bogus("the reply has more than " + MAX_SETS + " record sets in one section");
    }
    RecordSet set = new RecordSet(name, type);
    sets.add(set);
    return set;
  }
}
