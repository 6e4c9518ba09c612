package org.csprop.dnssec.replay;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.csprop.dnssec.gateway.Gateway;
import org.csprop.dnssec.wire.Responder;
import org.csprop.dnssec.wire.Transport;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;

/** A stored reply. It is served from memory, so the addresses in it are never contacted. */
record Canned(int rcode, List<Record> answer, List<Record> authority) {
  static final Canned MISSING = new Canned(Rcode.SERVFAIL, List.of(), List.of());

  /** Returns a server that replies from a store. */
  static Transport server(Function<Record, Canned> store) {
    Responder responder =
        query -> {
          Canned canned = store.apply(query.message().getQuestion());
          Message reply = query.newReply(canned.rcode, List.of());
          canned.answer.forEach(record -> reply.addRecord(record, Section.ANSWER));
          canned.authority.forEach(record -> reply.addRecord(record, Section.AUTHORITY));
          return query.render(reply);
        };
    return responder.inMemory();
  }

  /** Returns our gateway in front of such a server. */
  static Transport gateway(Function<Record, Canned> store) {
    return Gateway.forwardingTo(List.of(server(store))).build().inMemory();
  }

  Stream<Record> records() {
    return Stream.concat(answer.stream(), authority.stream());
  }
}
