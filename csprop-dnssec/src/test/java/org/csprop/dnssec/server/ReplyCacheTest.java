package org.csprop.dnssec.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.Dns.query;

import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.wire.ChainOption;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Query;
import org.csprop.dnssec.wire.Responder;
import org.csprop.rsa.ProofRequest;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.xbill.DNS.CookieOption;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;

/** Replies that a server gives more than once. */
class ReplyCacheTest {
  private static final String WWW = "www.test A";

  @AutoClose private final Harness harness = new Harness(b -> b.replyCacheBytes(200_000));

  ReplyCacheTest() throws IOException {}

  @Test
  void aHitHasTheClientsIdAndLetterCaseAndCountedDownTtls() throws IOException {
    harness.udp(query(WWW));
    harness.pass(29);
    Message again = query("wWw.TEST A", new CookieOption(new byte[8]));
    Message reply = harness.udp(again);

    assertThat(harness.calls).hasValue(1);
    assertThat(reply.getHeader().getID()).isEqualTo(again.getHeader().getID());
    assertThat(reply.getQuestion().getName()).hasToString("wWw.TEST.");
    assertThat(Dns.all(reply).map(Record::getTTL))
        .containsExactly(31L, 1L, again.getOPT().getTTL());
  }

  @Test
  void aReplyEndsWithItsLeastTtlOrWhenItsResponderSays() throws IOException {
    assertThat(callsFor("once.test A", 0)).isEqualTo(2);
    assertThat(callsFor("brief.a.test A", 4)).isEqualTo(1);
    assertThat(callsFor("brief.b.test A", 5)).isEqualTo(2);
    assertThat(callsFor(WWW, 30)).isEqualTo(2);
    assertThat(callsFor("big.test A", 1)).as("a truncated reply").isEqualTo(2);
  }

  @Test
  void queriesThatMayGetDifferentRepliesShareNone() throws IOException {
    List<Message> queries =
        new ArrayList<>(
            List.of(
                query(WWW),
                query("www.test AAAA"),
                query("www.test TYPE65"),
                query("www.test TYPE97"),
                query(WWW, ProofOption.forQuery(ProofRequest.witness())),
                query(WWW, ChainOption.of(Name.root)),
                query(WWW, ChainOption.of(Dns.name("test"))),
                Message.newQuery(Dns.question(WWW))));
    for (int flag : new int[] {Flags.CD, Flags.AD}) {
      queries.add(query(WWW));
      queries.get(queries.size() - 1).getHeader().setFlag(flag);
    }
    for (int size : new int[] {512, 4096}) {
      queries.add(Message.newQuery(Dns.question(WWW)));
      queries.get(queries.size() - 1).addRecord(new OPTRecord(size, 0, 0), Section.ADDITIONAL);
    }
    for (int round = 0; round < 2; round++) {
      for (Message query : queries) {
        harness.udp(query);
      }
      Harness.rcode(harness.connect("127.0.0.1"), WWW);
      assertThat(harness.calls).hasValue(queries.size() + 1);
    }
  }

  @Test
  void aQueryThatIsDamagedAnywhereEitherHasAnotherKeyOrTheSameReply() {
    Responder echo = query -> query.truncate(Rcode.NOERROR);
    byte[] good = query(WWW, new CookieOption(new byte[8]), ChainOption.of(Name.root)).toWire();
    SharedReply shared = new SharedReply(Query.serve(good, false, echo).orElseThrow(), true, false);
    Random random = new Random(6);
    int same = 0;
    for (int i = 0; i < 20_000; i++) {
      byte[] bad = Arrays.copyOf(good, i % 4 == 0 ? random.nextInt(good.length + 4) : good.length);
      for (int flips = bad.length == 0 ? 0 : 1 + i % 2; flips > 0; flips--) {
        bad[random.nextInt(bad.length)] ^= 1 << random.nextInt(8);
      }
      if (QueryKey.of(good, false).equals(QueryKey.of(bad, false))) {
        same++;
        assertThat(Query.serve(bad, false, echo)).contains(shared.forQuery(bad, 0));
      }
    }
    assertThat(same).isGreaterThan(1000);
  }

  @Test
  void identicalQueriesInFlightTakeOneWorker() throws Exception {
    Socket socket = harness.connect("127.0.0.1");
    List<Integer> ids = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      Message query = query("slow.test A");
      ids.add(query.getHeader().getID());
      Harness.send(socket, query);
    }
    Harness.await(() -> harness.meter("dns_queries", "source", "merged"), 4);
    harness.gate.release();

    for (int i = 0; i < 5; i++) {
      assertThat(ids.remove((Integer) Harness.read(socket).getHeader().getID())).isTrue();
    }
    assertThat(harness.calls).hasValue(1);
  }

  @Test
  void forgettingCoversAReplyThatIsStillBeingMade() throws Exception {
    Socket socket = harness.connect("127.0.0.1");
    Harness.rcode(socket, WWW);
    Harness.send(socket, query("slow.test A"));
    Harness.await(harness.calls::get, 2);
    harness.server.forgetReplies();
    harness.gate.release(2);
    Harness.read(socket);

    Harness.rcode(socket, WWW);
    Harness.rcode(socket, "slow.test A");
    assertThat(harness.calls).hasValue(4);
  }

  @Test
  void aQueryAfterForgettingJoinsNoOlderOne() throws Exception {
    Harness.send(harness.connect("127.0.0.1"), query("slow.test A"));
    Harness.await(harness.calls::get, 1);
    harness.server.forgetReplies();
    Harness.send(harness.connect("127.0.0.1"), query("slow.test A"));
    Harness.await(harness.calls::get, 2);
    assertThat(harness.meter("dns_queries", "source", "merged")).isZero();
  }

  @Test
  void onlySoManyQueriesWaitForAnIdenticalOne() throws Exception {
    for (int i = 0; i < 129; i++) {
      Socket socket = harness.connect("127.0.0.1");
      for (int j = 0; j < 8; j++) {
        Harness.send(socket, query("slow.test A"));
      }
    }
    Harness.await(harness.calls::get, 8);
    assertThat(harness.meter("dns_queries", "source", "merged")).isEqualTo(1024);
  }

  @Test
  void theCacheIsBoundedByBytes() throws IOException {
    for (int i = 0; i < 600; i++) {
      harness.udp(query("n" + i + ".test A"));
    }
    assertThat(harness.meter("dns_cached_replies")).isBetween(100L, 200_000L / 700);
  }

  private int callsFor(String question, int secondsBetween) throws IOException {
    harness.calls.set(0);
    harness.udp(query(question));
    harness.pass(secondsBetween);
    harness.udp(query(question));
    return harness.calls.get();
  }
}
