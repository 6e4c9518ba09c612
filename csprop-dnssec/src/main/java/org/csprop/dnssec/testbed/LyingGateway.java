package org.csprop.dnssec.testbed;

import java.io.IOException;
import java.util.List;
import org.csprop.dnssec.wire.Query;
import org.csprop.dnssec.wire.Responder;
import org.csprop.dnssec.wire.Transport;
import org.xbill.DNS.ARecord;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;

/**
 * Relays an honest gateway's replies with their chains and proofs, but changes every IPv4 address
 * in the answer to 203.0.113.66 and sets AD.
 */
public final class LyingGateway implements Responder {
  private static final byte[] FALSE_ADDRESS = {(byte) 203, 0, 113, 66};

  private final Transport honest;

  /** Lies about what this gateway says. */
  public LyingGateway(Transport honest) {
    this.honest = honest;
  }

  @Override
  public byte[] respond(Query query) {
    Message reply;
    try {
      reply = new Message(honest.exchange(query.message().toWire()));
    } catch (IOException e) {
      return query.fail(Rcode.SERVFAIL, ExtendedErrorCodeOption.NETWORK_ERROR, "no upstream");
    }
    List<Record> answer = List.copyOf(reply.getSection(Section.ANSWER));
    reply.removeAllRecords(Section.ANSWER);
    for (Record record : answer) {
      reply.addRecord(
          record instanceof ARecord
              ? new ARecord(record.getName(), record.getDClass(), record.getTTL(), FALSE_ADDRESS)
              : record,
          Section.ANSWER);
    }
    reply.getHeader().setFlag(Flags.AD);
    return query.render(reply);
  }
}
