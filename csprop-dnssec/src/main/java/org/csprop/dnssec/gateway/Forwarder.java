package org.csprop.dnssec.gateway;

import java.io.IOException;
import java.util.List;
import org.csprop.dnssec.wire.Messages;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.Printable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xbill.DNS.Message;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;

/** Asks the upstreams in turn, starting with the last one that answered. */
final class Forwarder implements Source {
  private static final Logger LOG = LoggerFactory.getLogger(Forwarder.class);

  private final List<Transport> upstreams;
  private volatile int preferred;

  /** Keeps an outage to one line of the log. */
  private volatile boolean down;

  Forwarder(List<Transport> upstreams) {
    this.upstreams = List.copyOf(upstreams);
  }

  @Override
  public Answer fetch(Record question) throws IOException {
    Message refusal = null;
    IOException failure = new IOException("the upstream does not speak EDNS");
    int first = preferred;
    for (int i = 0; i < upstreams.size(); i++) {
      int index = (first + i) % upstreams.size();
      try {
        Message reply = Messages.ask(upstreams.get(index), question, List.of());
        int rcode = reply.getRcode();
        if (Messages.isAnswer(rcode)) {
          preferred = index;
          down = false;
          return Answer.of(reply);
        }
        // These two are about our query, and would mislead the client about its own.
        if (rcode != Rcode.FORMERR && rcode < Rcode.BADVERS) {
          refusal = reply;
        }
      } catch (IOException e) {
        failure = e;
      }
    }
    if (refusal != null) {
      return Answer.of(refusal);
    }
    if (!down) {
      down = true;
      LOG.warn("no upstream answers: {}", Printable.of(failure));
    }
    throw failure;
  }
}
