package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.Dns.name;
import static org.csprop.dnssec.fixture.Dns.query;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.wire.ChainOption;
import org.csprop.dnssec.wire.Transport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.ExtendedFlags;
import org.xbill.DNS.Flags;
import org.xbill.DNS.GenericEDNSOption;
import org.xbill.DNS.Message;
import org.xbill.DNS.RRSIGRecord;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** The gateway's replies, read with none of the device's code. */
class GatewayTest {
  private static final EDNSOption WITNESS = proofOption("01 02 00000000000003");
  private static final EDNSOption PAPER = proofOption("01 00 00000000000003");
  private static final String WWW = "www.example.org A";

  private final Hierarchy zones = Hierarchy.get();
  private final List<Message> upstreamQueries = new ArrayList<>();
  private final AtomicLong time = new AtomicLong();
  private final Transport counted =
      query -> {
        upstreamQueries.add(new Message(query));
        return zones.nsd.transport().exchange(query);
      };
  private final Transport gateway =
      Gateway.forwardingTo(List.of(counted)).nanoTime(time::get).build().inMemory();

  @Test
  void anOrdinaryClientGetsTheUpstreamsRecordsAndNoAdBit() throws IOException {
    Transport boasting =
        query -> {
          Message validated = new Message(counted.exchange(query));
          validated.getHeader().setFlag(Flags.AD);
          return validated.toWire();
        };
    Message reply = ask(Gateway.forwardingTo(List.of(boasting)).build().inMemory(), query(WWW));
    assertThat(Dns.all(reply).filter(r -> r.getType() != Type.OPT))
        .containsExactlyInAnyOrderElementsOf(
            Dns.all(ask(zones.nsd.transport(), query(WWW)))
                .filter(r -> r.getType() != Type.OPT)
                .toList());
    assertThat(reply.getOPT().getOptions()).isEmpty();
    assertThat(reply.getHeader().printFlags()).isEqualTo("qr rd ra ");
  }

  @Test
  void withoutDoAClientGetsNoDnssecRecordsButTheUpstreamIsAskedWithDo() throws IOException {
    Message reply = ask(gateway, Message.newQuery(Dns.question("gone.example.org A")));
    assertThat(reply.getRcode()).isEqualTo(Rcode.NXDOMAIN);
    assertThat(Dns.all(reply)).map(Record::getType).containsExactly(Type.SOA);
    Message forwarded = upstreamQueries.get(0);
    assertThat(forwarded.getHeader().printFlags()).isEqualTo("rd ");
    assertThat(forwarded.getOPT().getFlags()).isEqualTo(ExtendedFlags.DO);
  }

  @Test
  void eachProofSitsUnderItsRrsigsOrdinal() throws IOException {
    Message reply = ask(gateway, query(WWW, WITNESS, ChainOption.of(name("org"))));
    List<Record> rrsigs = Dns.all(reply).filter(RRSIGRecord.class::isInstance).toList();
    assertThat(proofs(reply)).hasSameSizeAs(rrsigs);
    proofs(reply)
        .forEach(
            (ordinal, proof) -> {
              // With e_low = e, the base is the signature.
              byte[] signature = ((RRSIGRecord) rrsigs.get(ordinal)).getSignature();
              assertThat(proof)
                  .hasSize(8 + 18 * signature.length)
                  .startsWith(2, 0, 0, 0, 0, 1, 0, 1);
              assertThat(Arrays.copyOfRange(proof, 8, 8 + signature.length)).isEqualTo(signature);
            });
  }

  @Test
  void withoutQuotientsOnlyASmallFactorGetsAProof() throws IOException {
    assertThat(proofs(ask(gateway, query(WWW, PAPER)))).isEmpty();
    assertThat(proofs(ask(gateway, query("www.example.com A", PAPER))).get(0))
        .hasSize(264)
        .startsWith(0, 0, 0, 0, 0, 0, 0, 3);
    assertThat(proofs(ask(gateway, query("www.p384.org A", WITNESS)))).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "01", "02 02 00000000000003", "01 04 00000000000003", "01 02 03"})
  void anOptionThatIsNotUnderstoodGetsAnOrdinaryAnswer(String data) throws IOException {
    Message reply = ask(gateway, query(WWW, proofOption(data)));
    assertThat(reply.getSection(Section.ANSWER)).hasSize(3);
    assertThat(reply.getOPT().getOptions()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "., www.example.org A, . DNSKEY/org. DS/org. DNSKEY/example.org. DS/example.org. DNSKEY",
    "org, www.example.org A, org. DNSKEY/example.org. DS/example.org. DNSKEY",
    "org, example.org DNSKEY, org. DNSKEY/example.org. DS",
    "example.com, www.plain.example.com A, example.com. DNSKEY/plain.example.com. NSEC",
    "example.com, www.cut.deep.example.com A,"
        + " example.com. DNSKEY/cut.deep.example.com. DS/cut.deep.example.com. DNSKEY"
  })
  void theChainStartsAtTheTrustPointAndHasNoNsSets(String point, String question, String sets)
      throws IOException {
    Message reply = ask(gateway, query(question, ChainOption.of(name(point))));
    assertThat(reply.getSectionRRsets(Section.AUTHORITY))
        .allMatch(set -> !set.sigs().isEmpty())
        .map(set -> set.getName() + " " + Type.string(set.getType()))
        .containsExactly(sets.split("/"));
    assertThat(ChainOption.trustPoint(reply)).contains(name(point));
  }

  @Test
  void anUnrelatedOrEmptyTrustPointGetsNoChainAndAMalformedOneIsAnError() throws IOException {
    for (EDNSOption option : List.of(ChainOption.of(name("com")), ChainOption.empty())) {
      Message reply = ask(gateway, query(WWW, option));
      assertThat(Dns.all(reply)).noneMatch(record -> record.getType() == Type.DNSKEY);
      assertThat(reply.getOPT().getOptions()).containsExactly(ChainOption.empty());
    }
    assertThat(ask(gateway, query(WWW, new GenericEDNSOption(13, new byte[] {5, 'a'}))).getRcode())
        .isEqualTo(Rcode.FORMERR);
  }

  @Test
  void proofsThatDoNotFitIn64KibAreLeftOut() throws IOException {
    List<Record> sets = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      sets.addAll(zones.zoneSigner("evil.com.").signed(i + ".evil.com. A 192.0.2.1"));
    }
    Transport crowded =
        zones.lying(
            reply -> {
              if (reply.getQuestion().getType() == Type.A) {
                Dns.set(reply, Section.ANSWER, sets);
              }
            });
    Message reply = ask(crowded, query("www.evil.com A", WITNESS));
    assertThat(reply.getSection(Section.ANSWER)).hasSize(40);
    assertThat(proofs(reply)).hasSize(12);
    assertThat(reply.numBytes()).isBetween(65535 - 4620, 65535);
  }

  @ParameterizedTest
  @ValueSource(strings = {WWW, "gone.example.org A"})
  void cachedAnswersAgeAndExpire(String question) throws IOException {
    ask(gateway, query(question));
    time.set(TimeUnit.SECONDS.toNanos(3599));
    Message aged = ask(gateway, query(question.toUpperCase()));
    assertThat(aged.getQuestion().getName().toString()).isUpperCase();
    assertThat(aged.getSection(Section.AUTHORITY)).map(Record::getTTL).containsOnly(1L);
    assertThat(upstreamQueries).hasSize(1);

    time.set(TimeUnit.SECONDS.toNanos(3600));
    ask(gateway, query(question));
    assertThat(upstreamQueries).hasSize(2);
  }

  @Test
  void withTheCachesOffEachReplyIsMadeAfreshAndIsTheSame() throws IOException {
    Transport uncached =
        Gateway.forwardingTo(List.of(counted))
            .answerCacheBytes(0)
            .proofCacheBytes(0)
            .build()
            .inMemory();
    byte[] query = query(WWW, WITNESS, ChainOption.of(name("."))).toWire();
    byte[] first = uncached.exchange(query);
    assertThat(uncached.exchange(query)).isEqualTo(first);
    assertThat(upstreamQueries).hasSize(12);

    assertThat(gateway.exchange(query)).isEqualTo(first);
    assertThat(gateway.exchange(query)).isEqualTo(first);
    assertThat(upstreamQueries).hasSize(18);
  }

  @Test
  void theAnswerCacheIsBounded() throws IOException {
    Transport small =
        Gateway.forwardingTo(List.of(counted)).answerCacheBytes(20_000).build().inMemory();
    for (int i = 0; i < 200; i++) {
      ask(small, query("n" + i % 100 + ".example.org A"));
    }
    assertThat(upstreamQueries).hasSizeGreaterThan(180);
  }

  @Test
  void theNextUpstreamTakesOverAndStays() throws IOException {
    List<String> tried = new ArrayList<>();
    Transport dead =
        query -> {
          tried.add("dead");
          throw new IOException("down");
        };
    Transport failing = zones.tampering(reply -> reply.getHeader().setRcode(Rcode.SERVFAIL));
    Transport three = Gateway.forwardingTo(List.of(dead, failing, counted)).build().inMemory();
    assertThat(ask(three, query(WWW)).getRcode()).isEqualTo(Rcode.NOERROR);
    assertThat(ask(three, query("com SOA")).getRcode()).isEqualTo(Rcode.NOERROR);
    assertThat(tried).hasSize(1);

    Transport none = Gateway.forwardingTo(List.of(dead)).nanoTime(time::get).build().inMemory();
    assertThat(ask(none, query(WWW)).getRcode()).isEqualTo(Rcode.SERVFAIL);
    assertThat(ask(none, query(WWW)).getRcode()).isEqualTo(Rcode.SERVFAIL);
    assertThat(tried).as("the failure is cached").hasSize(2);
  }

  private static Message ask(Transport server, Message query) throws IOException {
    return new Message(server.exchange(query.toWire()));
  }

  private static EDNSOption proofOption(String hex) {
    return new GenericEDNSOption(65463, HexFormat.of().parseHex(hex.replace(" ", "")));
  }

  private static Map<Integer, byte[]> proofs(Message reply) {
    ByteBuffer data = ByteBuffer.wrap(reply.getOPT().getOptions(65463).get(0).toWire()).position(4);
    assertThat(data.get()).isEqualTo((byte) 1);
    Map<Integer, byte[]> proofs = new TreeMap<>();
    while (data.hasRemaining()) {
      int ordinal = data.getShort();
      proofs.put(ordinal, new byte[data.getShort()]);
      data.get(proofs.get(ordinal));
    }
    return proofs;
  }
}
