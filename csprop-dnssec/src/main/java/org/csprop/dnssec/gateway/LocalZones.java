package org.csprop.dnssec.gateway;

import java.util.List;
import java.util.Optional;
import org.csprop.dnssec.wire.Query;
import org.csprop.dnssec.wire.SpecialZone;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/**
 * Keeps a LAN's private names from the internet's servers, which can only deny them (RFC 6303).
 *
 * <p>This holds only under a root with public addresses, and not for {@code test}.
 */
final class LocalZones {
  private LocalZones() {}

  /** Returns the reply, unless the question must be resolved as usual. */
  static Optional<byte[]> reply(Query query) {
    Record question = query.message().getQuestion();
    Name name = question.getName();
    SpecialZone zone = question.getDClass() == DClass.IN ? SpecialZone.holding(name) : null;
    if (zone == null || zone.kind() == SpecialZone.Kind.TESTING || needsSignedDenial(query, zone)) {
      return Optional.empty();
    }
    Message reply = query.newReply(zone.rcode(name), List.of());
    List<Record> records = zone.records(name, question.getType());
    records.forEach(record -> reply.addRecord(record, Section.ANSWER));
    if (records.isEmpty()) {
      reply.addRecord(zone.soa(), Section.AUTHORITY);
    }
    return Optional.of(query.render(reply));
  }

  /** A client that validates takes unsigned words only below a delegation that is unsigned. */
  private static boolean needsSignedDenial(Query query, SpecialZone zone) {
    Record question = query.message().getQuestion();
    return query.wantsDnssec()
        && (zone.kind() != SpecialZone.Kind.LAN
            || (question.getType() == Type.DS && question.getName().equals(zone.apex())));
  }
}
