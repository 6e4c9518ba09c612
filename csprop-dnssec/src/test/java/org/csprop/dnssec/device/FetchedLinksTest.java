package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.Board.fetching;
import static org.csprop.dnssec.fixture.Dns.inSet;
import static org.csprop.dnssec.fixture.Edits.answering;
import static org.csprop.dnssec.fixture.Edits.editing;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.csprop.dnssec.fixture.Board;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.ZoneSigner;
import org.csprop.dnssec.wire.Transport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xbill.DNS.Message;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/**
 * The C++ validator as Linux has it, which asks for the links that a reply lacks. The lying
 * gateways of the other tests meet it through {@link Board#assertAgreesWhenFetching}.
 */
class FetchedLinksTest {
  private static final String WWW = "www.example.com A";

  private final Hierarchy zones = Hierarchy.get();
  private final Transport plain = zones.unbound.transport();

  @Test
  void rememberedKeysAreOnlySeenAgain() throws IOException {
    try (Board device = fetching(plain)) {
      assertThat(costOf(device.lookUp(WWW))).containsExactly(6, 6);
      assertThat(costOf(device.lookUp("mail.example.com A"))).containsExactly(2, 1);
      assertThat(costOf(device.lookUp("www.p256.com A"))).containsExactly(4, 3);
    }
  }

  @Test
  void keysThatHaveChangedAreProvenAfresh() throws IOException {
    ZoneSigner[] zone = new ZoneSigner[1];
    Transport rolling =
        query -> {
          List<Record> ds = zones.zoneSigner("evil.com.").signed(List.of(zone[0].ds(2)));
          Consumer<Message> child =
              Lies.reply("a.evil.com DS", 0, ds, List.of())
                  .andThen(
                      Lies.reply(
                          "a.evil.com DNSKEY",
                          0,
                          zone[0].signed(List.of(zone[0].key())),
                          List.of()))
                  .andThen(
                      Lies.reply(
                          "a.evil.com A", 0, zone[0].signed("a.evil.com. A 10.0.0.1"), List.of()));
          return editing(plain, child).exchange(query);
        };
    try (Board device = fetching(rolling)) {
      for (int i = 0; i < 2; i++) {
        zone[0] = ZoneSigner.generate(Dns.name("a.evil.com"), 257, 13, 256);
        assertThat(device.lookUp("a.evil.com A").message()).isEqualTo("secure");
      }
    }
  }

  @Test
  void aSetThatHasHeldGainsNoMemberFromALaterReply() throws IOException {
    String forged = "example.com. NSEC zzzz.example.com. SOA NS";
    List<Record> denial = zones.records("example.com.", inSet("example.com NSEC"));
    // With a chain, the true record's signature holds by its proof as the first reply is read.
    Transport liar =
        editing(
            zones.lying(Lies.reply(WWW, 3, List.of(), denial)),
            reply -> {
              if (reply.getQuestion().getType() == Type.DS) {
                Dns.records(forged).forEach(record -> reply.addRecord(record, Section.AUTHORITY));
              }
            });
    try (Board device = fetching(liar)) {
      Board.Result result = device.lookUp(WWW);
      assertThat(result.message()).startsWith("bogus");
      assertThat(result.roundTrips()).isGreaterThan(1);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "across.example.com A, secure",
    "www.moved.example.com A, secure",
    "across.unsigned.org A, insecure",
    "out.example.com A, insecure",
    "tobogus.unsigned.org A, bogus",
    "loop.example.com A, error"
  })
  void aReplyMayStopAtAnAlias(String question, String status) throws IOException {
    Transport terse =
        query -> {
          Record asked = Dns.parse(query).getQuestion();
          Message reply = Dns.parse(plain.exchange(Dns.query(asked.getName() + " CNAME").toWire()));
          List<Record> step = reply.getSection(Section.ANSWER);
          return step.isEmpty()
              ? plain.exchange(query)
              : editing(plain, Lies.reply(asked.getName() + " A", 0, step, List.of()))
                  .exchange(query);
        };
    try (Board device = fetching(terse)) {
      Board.Result result = device.lookUp(question);
      assertThat(result.message()).startsWith(status);
      assertThat(result.answers()).hasSize(status.endsWith("secure") ? 2 : 0);
    }
  }

  @Test
  void aLookupSendsAtMostSixtyFourQueries() throws IOException {
    String question = "a.".repeat(100) + "example.com A";
    List<Message> replies = new ArrayList<>();
    Consumer<Message> forging =
        answering(question, Dns.records(question.replace(" A", ". A 10.0.0.1")));
    try (Board device = fetching(editing(plain, forging.andThen(replies::add)))) {
      assertThat(device.lookUp(question).message()).contains("too much work");
      assertThat(replies).hasSize(64);
    }
  }

  private static List<Integer> costOf(Board.Result result) {
    assertThat(result.message()).isEqualTo("secure");
    return List.of(result.roundTrips(), result.inFull());
  }
}
