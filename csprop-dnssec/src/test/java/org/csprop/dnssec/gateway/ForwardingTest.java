package org.csprop.dnssec.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.csprop.dnssec.device.Status;
import org.csprop.dnssec.device.TrustAnchors;
import org.csprop.dnssec.device.Validator;
import org.csprop.dnssec.fixture.Devices;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.ZoneSigner;
import org.csprop.dnssec.gateway.source.Answer;
import org.csprop.dnssec.gateway.source.InFlight;
import org.csprop.dnssec.gateway.source.QueryBudget;
import org.csprop.dnssec.gateway.source.Source;
import org.csprop.dnssec.wire.ChainOption;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Records;
import org.csprop.dnssec.wire.Responder;
import org.csprop.dnssec.wire.Reuse;
import org.csprop.dnssec.wire.Transport;
import org.csprop.rsa.ProofRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** The forwarding gateway under load, and while its upstream misbehaves. */
@Timeout(60)
class ForwardingTest {
  private static final String WWW = "www.example.com A";
  private static final ZoneSigner KEY = ZoneSigner.generate(Name.root, 257, 8, 1024);
  private static final Map<Name, List<Record>> SIGNED = new ConcurrentHashMap<>();

  /** A signed root zone in which every name has an address. */
  private static final Responder ORIGIN =
      query -> {
        Message reply = query.newReply(Rcode.NOERROR, List.of());
        Name name = query.message().getQuestion().getName();
        Dns.set(reply, Section.ANSWER, SIGNED.computeIfAbsent(name, ForwardingTest::sign));
        return query.render(reply);
      };

  private final AtomicLong time = new AtomicLong();
  private final Mocks.Counters counters = new Mocks.Counters();
  private final List<Message> asked = new CopyOnWriteArrayList<>();
  private final ProofQueue queue = new ProofQueue(1, 1);
  private volatile Consumer<Message> edit = reply -> {};
  private final Transport upstream =
      query -> {
        asked.add(new Message(query));
        Message reply = new Message(ORIGIN.inMemory().exchange(query));
        try {
          edit.accept(reply);
        } catch (UncheckedIOException e) {
          throw e.getCause();
        }
        return reply.toWire();
      };
  private final Gateway gateway = builder().meters(counters).proofQueue(queue).build();

  @Test
  void aClientWithoutCdKeepsTheUpstreamsValidation() {
    edit =
        reply -> {
          if (!reply.getHeader().getFlag(Flags.CD)) {
            reply.getHeader().setRcode(Rcode.SERVFAIL);
          }
        };
    Message unchecked = Dns.query(WWW);
    unchecked.getHeader().setFlag(Flags.CD);
    assertThat(Mocks.ask(gateway, unchecked).getRcode()).isEqualTo(Rcode.NOERROR);
    assertThat(Mocks.ask(gateway, WWW).getRcode()).isEqualTo(Rcode.SERVFAIL);

    Validator device =
        Validator.through(gateway.inMemory())
            .anchors(TrustAnchors.of(List.of(KEY.ds(2))))
            .requireProofs()
            .build();
    assertThat(Devices.lookUp(device, WWW).status()).isEqualTo(Status.SECURE);
  }

  @ParameterizedTest
  @ValueSource(ints = {Rcode.FORMERR, Rcode.NOERROR})
  void aSpellWithoutEdnsGivesAnswersAndIsForgottenInThreeSeconds(int rcode) throws IOException {
    edit = reply -> Mocks.withoutEdns(reply, rcode);
    Message ordinary = Message.newQuery(Dns.question(WWW));
    assertThat(Mocks.ask(gateway, ordinary).getSection(Section.ANSWER))
        .map(Record::getTTL)
        .containsExactly(3600L);
    assertThat(Mocks.ask(gateway, WWW).getSection(Section.ANSWER))
        .map(Record::getTTL)
        .containsExactly(3L);
    assertThat(Reuse.seconds(gateway, ordinary)).isZero();
    assertThat(Reuse.seconds(gateway, Dns.query(WWW))).isZero();
    assertThat(counters.get("dns_upstream_without_edns")).isOne();

    edit = reply -> {};
    pass(3);
    assertThat(Mocks.ask(gateway, WWW).getSection(Section.ANSWER))
        .map(Record::getType)
        .containsExactly(Type.A, Type.RRSIG);
  }

  @Test
  void anUpstreamThatClearsDoGivesWayToOneThatKeepsIt() {
    edit =
        reply -> {
          Mocks.withoutEdns(reply, Rcode.NOERROR);
          reply.addRecord(new OPTRecord(1232, 0, 0), Section.ADDITIONAL);
        };
    Gateway two = Gateway.forwardingTo(List.of(upstream, ORIGIN.inMemory())).build();
    assertThat(Mocks.ask(two, WWW).getSection(Section.ANSWER)).hasSize(2);
    assertThat(asked).hasSize(1);
  }

  @Test
  void keysAreFetchedWithCdForEveryClient() {
    Mocks.ask(gateway, proving(WWW));
    assertThat(asked).map(query -> query.getHeader().printFlags()).containsExactly("rd ", "rd cd ");
  }

  @Test
  void manySilentUpstreamsDoNotHideTheLast() {
    Transport silent =
        query -> {
          pass(3);
          throw new IOException("timed out");
        };
    Gateway five =
        Gateway.forwardingTo(List.of(silent, silent, silent, silent, upstream))
            .nanoTime(time::get)
            .build();
    assertThat(Mocks.failure(Mocks.ask(five, WWW))).isEqualTo("no answer within 10 seconds");
    pass(1);
    assertThat(Mocks.ask(five, WWW).getRcode()).isEqualTo(Rcode.NOERROR);
  }

  @Test
  void aWholeReplyMayBeReusedWhileEachOfItsPartsIsCached() throws IOException {
    edit =
        onKeys(
            reply -> Dns.edit(reply, r -> r.getType() == Type.OPT ? r : Records.withTtl(r, 100)));
    assertThat(Reuse.seconds(gateway, Dns.query(WWW))).isBetween(3597L, 3600L);
    assertThat(Reuse.seconds(gateway, proving(WWW))).isBetween(97L, 100L);
    pass(60);
    assertThat(Reuse.seconds(gateway, proving(WWW))).isBetween(37L, 40L);
    assertThat(Reuse.seconds(gateway, Message.newQuery(Dns.question(WWW)))).isBetween(3537L, 3540L);
  }

  @Test
  void nothingIsReusedPastACacheThatIsOff() throws IOException {
    assertThat(Reuse.seconds(builder().answerCacheBytes(0).build(), Dns.query(WWW))).isZero();
    Gateway noProofCache = builder().proofCacheBytes(0).build();
    assertThat(Reuse.seconds(noProofCache, proving(WWW))).isZero();
    assertThat(Reuse.seconds(noProofCache, Dns.query(WWW))).isPositive();
  }

  @Test
  void aReplyThatMayLackAPartIsNotReused() throws IOException {
    List<Consumer<Message>> faults =
        List.of(
            reply -> reply.getHeader().setRcode(Rcode.SERVFAIL),
            reply -> Mocks.withoutEdns(reply, Rcode.NOERROR),
            reply -> {
              throw new UncheckedIOException(new IOException("down"));
            });
    for (Consumer<Message> fault : faults) {
      edit = onKeys(fault);
      assertThat(Reuse.seconds(builder().build(), Dns.query(WWW, ChainOption.of(Name.root))))
          .isZero();
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 48", "1, 3"})
  void extraLookupsEndAtTheirCapAndThenNothingIsReused(int secondsEach, int cap) {
    Answer answer = Answer.of(Mocks.ask(gateway, WWW), Type.A, false);
    Source slow =
        (question, work) -> {
          pass(secondsEach);
          return answer;
        };
    ChainLookups lookups =
        new ChainLookups(slow, new QueryBudget(time::get), Dns.question(WWW), answer);
    for (int i = 0; i < cap; i++) {
      assertThat(lookups.get(Dns.name("n" + i), Type.DS)).isPresent();
    }
    assertThat(lookups.lifetime()).isEqualTo(3600);
    assertThat(lookups.get(Name.root, Type.DS)).isEmpty();
    assertThat(lookups.lifetime()).isZero();
  }

  @Test
  void identicalLookupsShareOneQuery() throws Exception {
    edit = reply -> Mocks.await(() -> counters.get("dns_lookups_merged") == 7);
    for (Future<Message> reply : atOnce(8, Dns.query(WWW))) {
      assertThat(reply.get().getSection(Section.ANSWER)).hasSize(2);
    }
    Mocks.ask(gateway, WWW);
    assertThat(asked).hasSize(1);
    assertThat(counters.get("dns_upstream_queries")).isOne();
    assertThat(counters.get("dns_answer_cache_lookups hit")).isOne();
  }

  @Test
  void aLookupDoesNotFailBecauseTheOneItJoinedRanOutOfWork() throws Exception {
    LongAdder merged = new LongAdder();
    InFlight<String, String> flights = new InFlight<>(merged);
    CompletableFuture<Future<String>> follower = new CompletableFuture<>();
    InFlight.Task<String> spent =
        () -> {
          follower.complete(
              Mocks.inBackground(() -> flights.run("key", () -> Long.MAX_VALUE, () -> "own")));
          Mocks.await(() -> merged.sum() == 1);
          throw new QueryBudget.Spent("spent");
        };
    assertThatThrownBy(() -> flights.run("key", () -> 0, spent)).hasMessage("spent");
    assertThat(follower.get().get()).isEqualTo("own");
  }

  @Test
  void identicalProofsShareOnePlaceAndAFullQueueShedsOnlyWhatIsNotCached() throws Exception {
    Message cached = proving("cached A");
    int cachedProofs = proofs(Mocks.ask(gateway, cached));
    CompletableFuture<Void> started = new CompletableFuture<>();
    CompletableFuture<Void> release = new CompletableFuture<>();
    Future<Void> hog =
        Mocks.inBackground(() -> queue.run(() -> started.complete(null) ? release.join() : null));
    started.get();

    List<Future<Message>> waiting = atOnce(4, proving(WWW));
    Mocks.await(
        () -> counters.get("dns_proofs merged") == 3 && counters.get("dns_proof_queue_full") == 1);
    assertThat(proofs(Mocks.ask(gateway, cached))).isEqualTo(cachedProofs).isOne();
    Message shed = Mocks.ask(gateway, proving("shed A"));
    assertThat(shed.getSection(Section.ANSWER)).hasSize(2);
    assertThat(proofs(shed)).isZero();
    assertThat(Reuse.seconds(gateway, proving("shed A"))).isZero();
    assertThat(waiting).noneMatch(Future::isDone);

    release.complete(null);
    hog.get();
    for (Future<Message> reply : waiting) {
      assertThat(proofs(reply.get())).isOne();
    }
    assertThat(Stream.of("fresh", "cached", "shed").map(how -> counters.get("dns_proofs " + how)))
        .containsExactly(2L, 1L, 2L);
    assertThat(proofs(Mocks.ask(gateway, proving("shed A")))).isOne();
  }

  @Test
  void troubleComesAndGoesWithoutClients() {
    assertThat(gateway.trouble()).isEmpty();
    edit = reply -> reply.getHeader().setRcode(Rcode.REFUSED);
    pass(3);
    assertThat(gateway.trouble().orElseThrow()).contains("REFUSED");
    assertThat(gateway.trouble()).isPresent();
    assertThat(asked).as("one probe a second").hasSize(2);
    assertThat(counters.get("dns_upstream_failures")).isOne();

    edit = reply -> {};
    pass(1);
    assertThat(gateway.trouble()).isEmpty();
  }

  @Test
  void oneBrokenDomainIsNoTrouble() {
    edit =
        reply -> {
          if (!reply.getQuestion().getName().equals(Name.root)) {
            throw new UncheckedIOException(new IOException("timed out"));
          }
        };
    for (int i = 0; i < 10; i++) {
      Mocks.failure(Mocks.ask(gateway, WWW));
      pass(1);
    }
    assertThat(gateway.trouble()).isEmpty();
  }

  private Gateway.Builder builder() {
    return Gateway.forwardingTo(List.of(upstream)).nanoTime(time::get);
  }

  private List<Future<Message>> atOnce(int clients, Message query) {
    byte[] wire = query.toWire();
    return IntStream.range(0, clients)
        .mapToObj(i -> Mocks.inBackground(() -> new Message(gateway.inMemory().exchange(wire))))
        .toList();
  }

  private void pass(long seconds) {
    time.addAndGet(TimeUnit.SECONDS.toNanos(seconds));
  }

  private static List<Record> sign(Name name) {
    return name.equals(Name.root)
        ? KEY.signed(List.of(KEY.key()))
        : KEY.signed(name + " 3600 A 192.0.2.1");
  }

  private static Consumer<Message> onKeys(Consumer<Message> change) {
    return reply -> {
      if (reply.getQuestion().getType() == Type.DNSKEY) {
        change.accept(reply);
      }
    };
  }

  private static Message proving(String question) {
    return Dns.query(question, ProofOption.forQuery(ProofRequest.witness()));
  }

  private static int proofs(Message reply) {
    return ProofOption.entries(reply).size();
  }
}
