package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.Devices.lookUp;
import static org.csprop.dnssec.fixture.Devices.verdict;

import java.util.List;
import java.util.TreeMap;
import org.csprop.dnssec.fixture.Cases;
import org.csprop.dnssec.fixture.Devices;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.wire.Messages;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Transport;
import org.junit.jupiter.api.Test;
import org.xbill.DNS.ExtendedFlags;
import org.xbill.DNS.Message;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** A device that requires proofs, and a gateway whose replies have room for only some. */
class FullRepliesTest {
  private final Hierarchy zones = Hierarchy.get();

  @Test
  void whatDoesNotFitIsAskedFor() {
    Validator roomy = Devices.through(zones.gateway()).requireProofs().build();
    int askedAgain = 0;
    for (Cases.Case c : Cases.all()) {
      if (!c.question().endsWith("ANY")) {
        LookupResult truth = lookUp(roomy, c.question());
        LookupResult result =
            lookUp(Devices.through(cramped()).requireProofs().build(), c.question());
        assertThat(verdict(result))
            .as("%s: %s", c.question(), result.reason())
            .isEqualTo(verdict(truth));
        askedAgain += result.answers().stream().anyMatch(r -> r.getType() == Type.CNAME) ? 1 : 0;
      }
    }
    assertThat(askedAgain).isGreaterThan(10);
  }

  @Test
  void anyGivesTheSetsThatHaveTheirProofs() {
    String question = "www.evil.com ANY";
    var zsk = zones.zoneSigner("evil.com.");
    var sets =
        Lies.join(zsk.signed("www.evil.com. A 192.0.2.1"), zsk.signed("www.evil.com. TXT x"));
    Transport gateway = keeping(zones.lying(Lies.reply(question, 0, sets, List.of())));
    LookupResult result = lookUp(Devices.through(gateway).requireProofs().build(), question);
    assertThat(verdict(result)).isEqualTo("secure NOERROR [www.evil.com. A 192.0.2.1]");
  }

  @Test
  void aProofThatNeverComesIsStillRequired() {
    Transport withholding =
        query -> {
          Message reply = new Message(cramped().exchange(query));
          boolean isTarget = reply.getQuestion().equals(Dns.question("www.example.org A"));
          return (isTarget ? zones.unbound.transport() : cramped()).exchange(query);
        };
    LookupResult result =
        lookUp(Devices.through(withholding).requireProofs().build(), "alias.example.org A");
    assertThat(result.status()).isEqualTo(Status.BOGUS);
    assertThat(result.reason().orElseThrow()).contains("proofs are required");
  }

  private Transport cramped() {
    return keeping(zones.gateway());
  }

  /** Leaves one proof in a reply that has more than one set in its answer. */
  private static Transport keeping(Transport gateway) {
    return query -> {
      byte[] wire = gateway.exchange(query);
      Message reply = new Message(wire);
      boolean isAlias =
          reply.getSection(Section.ANSWER).stream().anyMatch(r -> r.getType() == Type.CNAME);
      int type = reply.getQuestion().getType();
      if (type != Type.ANY && (!isAlias || type == Type.CNAME)) {
        return wire;
      }
      TreeMap<Integer, byte[]> proofs = new TreeMap<>();
      ProofOption.entries(reply)
          .forEach((ordinal, proof) -> proofs.put(ordinal, Messages.rest(proof)));
      while (proofs.size() > 1) {
        proofs.pollLastEntry();
      }
      reply.removeRecord(reply.getOPT(), Section.ADDITIONAL);
      reply.addRecord(
          new OPTRecord(1232, 0, 0, ExtendedFlags.DO, List.of(ProofOption.forReply(proofs))),
          Section.ADDITIONAL);
      return reply.toWire();
    };
  }
}
