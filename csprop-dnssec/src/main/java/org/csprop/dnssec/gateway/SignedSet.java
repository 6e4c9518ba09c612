package org.csprop.dnssec.gateway;

import java.util.ArrayList;
import java.util.List;
import org.csprop.dnssec.gateway.source.Answer;
import org.csprop.dnssec.wire.CanonicalSet;
import org.csprop.dnssec.wire.Nsec;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Name;
import org.xbill.DNS.RRSIGRecord;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** One set of a reply, with one zone's RRSIGs and their ordinals in the proof option. */
final class SignedSet {
  /** Later RRSIGs get no proof. */
  private static final int MAX_SIGNATURES = 64;

  final Name name;
  final int type;
  final Name signer;
  final List<RRSIGRecord> signatures = new ArrayList<>(1);
  final List<Integer> ordinals = new ArrayList<>(1);

  /** Whether a device reads it. None reads the authority's NS set, or the additional section. */
  final boolean isRead;

  final boolean isAnswer;

  private final List<Record> section;
  private @Nullable CanonicalSet content;

  private SignedSet(RRSIGRecord first, List<Record> section, int sectionNumber) {
    name = first.getName();
    type = first.getTypeCovered();
    signer = first.getSigner();
    this.section = section;
    isAnswer = sectionNumber == Section.ANSWER;
    isRead = isAnswer || (sectionNumber == Section.AUTHORITY && type != Type.NS);
  }

  /** Returns a reply's signed sets, in wire order. */
  static List<SignedSet> in(Answer reply) {
    List<SignedSet> sets = new ArrayList<>();
    int ordinal = 0;
    for (int number = Section.ANSWER; number <= Section.ADDITIONAL; number++) {
      List<Record> section =
          List.of(reply.answer, reply.authority, reply.additional).get(number - 1);
      int first = sets.size();
      for (Record record : section) {
        if (record instanceof RRSIGRecord && ordinal < MAX_SIGNATURES) {
          RRSIGRecord rrsig = (RRSIGRecord) record;
          SignedSet set = find(sets.subList(first, sets.size()), rrsig);
          if (set == null) {
            set = new SignedSet(rrsig, section, number);
            sets.add(set);
          }
          set.signatures.add(rrsig);
          set.ordinals.add(ordinal++);
        }
      }
    }
    return sets;
  }

  /** Returns the bytes that an RRSIG signs, as a device builds them. */
  byte[] signedData(RRSIGRecord rrsig) {
    if (content == null) {
      content = new CanonicalSet(name, type, records());
    }
    return content.signedData(rrsig);
  }

  List<Record> records() {
    List<Record> records = new ArrayList<>(section);
    records.removeIf(
        record ->
            record.getType() != type
                || record.getDClass() != DClass.IN
                || !record.getName().equals(name));
    if (type == Type.NSEC && records.size() > 1) {
      // At a zone cut, parent and child each have an NSEC. Only the child's lists the SOA.
      records.removeIf(record -> listsSoa(record) != signer.equals(name));
    }
    return records;
  }

  private static boolean listsSoa(Record nsec) {
    return Nsec.read(nsec).filter(fields -> fields.types().has(Type.SOA)).isPresent();
  }

  private static @Nullable SignedSet find(List<SignedSet> sets, RRSIGRecord rrsig) {
    for (SignedSet set : sets) {
      if (set.type == rrsig.getTypeCovered()
          && set.name.equals(rrsig.getName())
          && set.signer.equals(rrsig.getSigner())) {
        return set;
      }
    }
    return null;
  }
}
