package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.Devices.allChecks;
import static org.csprop.dnssec.fixture.Devices.verdict;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.wire.Records;
import org.csprop.dnssec.wire.Transport;
import org.xbill.DNS.Message;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;

/** Building blocks for lying gateways. */
final class Lies {
  private Lies() {}

  /** Replaces the reply to one question. */
  static Consumer<Message> reply(
      String question, int rcode, List<Record> answer, List<Record> authority) {
    return reply -> {
      if (reply.getQuestion().equals(Dns.question(question))) {
        reply.getHeader().setRcode(rcode);
        Dns.set(reply, Section.ANSWER, answer);
        Dns.set(reply, Section.AUTHORITY, authority);
      }
    };
  }

  static void bogus(Transport gateway, String question, String cause) {
    LookupResult result = allChecks(gateway, question);
    assertThat(verdict(result)).as(result.reason().toString()).isEqualTo("bogus SERVFAIL []");
    assertThat(result.reason().orElseThrow()).contains(cause);
  }

  static List<Record> join(List<Record> first, List<Record> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  static Record flipLastBit(Record record, int type) {
    if (record.getType() != type) {
      return record;
    }
    byte[] rdata = Records.rdata(record);
    rdata[rdata.length - 1] ^= 2;
    return Record.newRecord(record.getName(), type, record.getDClass(), record.getTTL(), rdata);
  }
}
