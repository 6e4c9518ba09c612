package org.csprop.dnssec.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.csprop.dnssec.device.Gateways;
import org.csprop.dnssec.device.Validator;
import org.csprop.dnssec.device.daemon.Leeway;
import org.csprop.dnssec.device.daemon.LocalResolver;
import org.csprop.dnssec.device.daemon.WaitingLookups;
import org.csprop.dnssec.device.validate.ClockFloors;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.MovingClock;
import org.csprop.dnssec.fixture.ZoneSigner;
import org.csprop.dnssec.transport.GatewayRotation.Member;
import org.csprop.dnssec.transport.ReplyListener;
import org.csprop.dnssec.transport.Transports;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.Meters;
import org.csprop.ops.loop.EventLoop;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.RRSIGRecord;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** What the daemon's server makes of verdicts that it has: stale replies, and their order. */
class DaemonRepliesTest {
  private static final String WWW = "www.example.org A";
  private static final Duration PAST_TTL = Duration.ofHours(2);
  private static final Transport DOWN =
      query -> {
        throw new IOException("connection refused");
      };

  /** Its reply never comes. */
  private static final Transport SILENT = query -> null;

  private final Hierarchy zones = Hierarchy.get();
  private final Transport stripping =
      zones.tampering(r -> Dns.drop(r, x -> x.getType() == Type.RRSIG));
  private final MovingClock clock = new MovingClock();
  private final EventLoop loop = new EventLoop();
  private final AtomicInteger queries = new AtomicInteger();
  private volatile Transport first = zones.gateway();
  private volatile Transport second = DOWN;
  @AutoClose private DnsServer server;
  private volatile ClockFloors floors = ClockFloors.NONE;
  private Transport client;
  private InetSocketAddress address;

  @ParameterizedTest
  @CsvSource({
    WWW + ", NOERROR, true, 3",
    "gone.example.org A, NXDOMAIN, true, 19",
    "www.unsigned.org A, NOERROR, false, 3"
  })
  void whileNoGatewayAnswersAVerdictIsGivenStale(
      String question, String rcode, boolean secure, int code) throws IOException {
    start(Duration.ofDays(1), 1 << 20);
    Message fresh = ask(question);
    outage(PAST_TTL, DOWN);
    Message stale = ask(question);
    assertThat(Rcode.string(stale.getRcode())).isEqualTo(rcode);
    assertThat(stale.getHeader().getFlag(Flags.AD)).isEqualTo(secure);
    assertThat(stale.getSection(Section.ANSWER))
        .hasSameElementsAs(fresh.getSection(Section.ANSWER));
    assertThat(Dns.all(stale).filter(r -> r.getType() != Type.OPT))
        .isNotEmpty()
        .allMatch(r -> r.getTTL() == 30);
    assertThat(error(stale)).isEqualTo(code);
    assertThat(server.staleReplies()).isOne();
  }

  @Test
  void aGatewayThatOnlyFailsOrIsSilentCountsAsNone() throws IOException {
    start(Duration.ofDays(1), 1 << 20);
    ask(WWW);
    outage(PAST_TTL, zones.tampering(reply -> reply.getHeader().setRcode(Rcode.SERVFAIL)));
    assertThat(isStale(WWW)).isTrue();
    outage(PAST_TTL, SILENT);
    assertThat(isStale(WWW)).isTrue();
    assertThat(isStale(WWW)).as("a query that joins the first").isTrue();
  }

  @Test
  void afterAFailureNothingIsAskedForThirtySecondsAndThenAFreshAnswerWins() throws IOException {
    start(Duration.ofDays(1), 1 << 20);
    ask(WWW);
    outage(PAST_TTL, DOWN);
    ask(WWW);
    queries.set(0);
    outage(Duration.ofSeconds(29), zones.gateway());
    assertThat(isStale(WWW)).isTrue();
    assertThat(queries).hasValue(0);
    clock.pass(Duration.ofSeconds(1));
    assertThat(error(ask(WWW))).isEqualTo(-1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 5})
  void itLastsNoLongerThanItIsAllowedTo(int hours) throws IOException {
    start(Duration.ofHours(hours), 1 << 20);
    ask(WWW);
    outage(PAST_TTL, DOWN);
    assertThat(isStale(WWW)).isEqualTo(hours > 0);
    clock.pass(Duration.ofHours(4));
    assertThat(ask(WWW).getRcode()).isEqualTo(Rcode.SERVFAIL);
  }

  /** The first lookup proves the zones, so the second rests on them only through the cache. */
  @ParameterizedTest
  @CsvSource({
    "., DNSKEY, example.org",
    "., DS, example.org",
    "org., DNSKEY, example.org",
    "org., DS, example.org",
    "example.org., A, example.org",
    "org., NSEC3, unsigned.org",
    "., DS, unsigned.org"
  })
  void itEndsWithTheFirstSignatureOfItsWholeChain(String signer, String type, String zone)
      throws IOException {
    first = expiringIn(Duration.ofHours(3), signer, Type.value(type));
    start(Duration.ofDays(1), 1 << 20);
    List<String> questions = List.of("mail." + zone + " A", "www." + zone + " A");
    for (String question : questions) {
      assertThat(ask(question).getRcode()).isEqualTo(Rcode.NOERROR);
    }
    outage(Duration.ofHours(3).minusSeconds(10), DOWN);
    for (String question : questions) {
      assertThat(ask(question).getSection(Section.ANSWER))
          .isNotEmpty()
          .allMatch(r -> r.getTTL() == 10);
    }
    clock.set(Duration.ofSeconds(10));
    for (String question : questions) {
      assertThat(ask(question).getRcode()).isEqualTo(Rcode.SERVFAIL);
    }
  }

  @Test
  void aBogusReplyEndsItForEveryFormOfTheQuestion() throws IOException {
    start(Duration.ofDays(1), 1 << 20);
    Message plain = Message.newQuery(Dns.question("WWW.example.org A"));
    ask(WWW);
    ask("mail.example.org A");
    outage(PAST_TTL, stripping);
    assertThat(new Message(client.exchange(plain.toWire())).getRcode()).isEqualTo(Rcode.SERVFAIL);
    outage(Duration.ofSeconds(1), DOWN);
    assertThat(ask(WWW).getRcode()).isEqualTo(Rcode.SERVFAIL);
    assertThat(isStale("mail.example.org A")).isTrue();
  }

  @Test
  void aFloodOfBogusNamesDoesNotBringOneBack() throws IOException {
    start(Duration.ofDays(1), 1 << 20);
    ask(WWW);
    Message refused = Dns.query(WWW);
    refused.getHeader().setFlag(Flags.AD);
    outage(
        PAST_TTL,
        query -> {
          Message empty = new Message(query);
          empty.getHeader().setFlag(Flags.QR);
          return empty.toWire();
        });
    client.exchange(refused.toWire());
    for (int i = 0; i < 1100; i++) {
      assertThat(error(ask("n" + i + " A"))).isEqualTo(ExtendedErrorCodeOption.DNSKEY_MISSING);
    }
    outage(Duration.ofSeconds(1), DOWN);
    assertThat(ask(WWW).getRcode()).isEqualTo(Rcode.SERVFAIL);
  }

  @Test
  void aBogusReplyEndsItWhileAnotherGatewayIsStillAwaited() throws IOException {
    start(Duration.ofDays(1), 1 << 20);
    ask(WWW);
    outage(PAST_TTL, stripping);
    second = SILENT;
    Transport brief = Transports.udpFirst(address, Duration.ofSeconds(3));
    assertThatIOException().isThrownBy(() -> brief.exchange(Dns.query(WWW).toWire()));
  }

  @Test
  void aFloorThatHasRisenPastTheClockEndsIt() throws IOException {
    start(Duration.ofDays(1), 1 << 20);
    ask("across.example.com A");
    outage(PAST_TTL, DOWN);
    assertThat(isStale("across.example.com A")).isTrue();
    floors = ClockFloors.of(Map.of(Dns.name("org"), clock.instant().plusSeconds(1)), null);
    assertThat(ask("across.example.com A").getRcode()).isEqualTo(Rcode.SERVFAIL);
  }

  @Test
  void itEndsByTheTimerIfTheClockStandsStill() throws IOException {
    start(Duration.ofHours(5), 1 << 20);
    ask(WWW);
    outage(Duration.ofHours(6), DOWN);
    clock.set(Duration.ofHours(-6));
    assertThat(ask(WWW).getRcode()).isEqualTo(Rcode.SERVFAIL);
  }

  @Test
  void forgettingOrAClockSetBackEndsIt() throws IOException {
    start(Duration.ofDays(1), 1 << 20);
    ask(WWW);
    outage(PAST_TTL, DOWN);
    clock.set(PAST_TTL.plusSeconds(1).negated());
    assertThat(ask(WWW).getRcode()).isEqualTo(Rcode.SERVFAIL);
    clock.set(PAST_TTL);
    assertThat(isStale(WWW)).isTrue();
    server.forgetReplies();
    assertThat(ask(WWW).getRcode()).isEqualTo(Rcode.SERVFAIL);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1 << 20})
  void addressesComeInEveryOrderWithTheCacheAndWithout(int cacheBytes) throws IOException {
    start(Duration.ZERO, cacheBytes);
    Set<String> orders = new HashSet<>();
    for (int i = 0; i < 60; i++) {
      List<Record> answer = ask("alias.example.org A").getSection(Section.ANSWER);
      orders.add(
          answer.stream()
              .filter(r -> r.getType() != Type.RRSIG)
              .map(Record::rdataToString)
              .toList()
              .toString());
    }
    assertThat(orders)
        .containsOnly(
            "[www.example.org., 192.0.2.1, 192.0.2.2]", "[www.example.org., 192.0.2.2, 192.0.2.1]");
  }

  @Test
  void aQueryForNxnameIsMalformed() throws IOException {
    start(Duration.ZERO, 0);
    assertThat(ask("www.example.org TYPE128").getRcode()).isEqualTo(Rcode.FORMERR);
  }

  private void start(Duration maxStale, int cacheBytes) throws IOException {
    Validator device =
        Validator.through(Gateways.of(List.of(q -> first.exchange(q), q -> second.exchange(q))))
            .anchors(zones.anchors())
            .clock(clock, Instant.EPOCH)
            .build();
    LocalResolver resolver =
        new LocalResolver(
            device.settings().with(device.settings().anchors, ClockFloors.following(() -> floors)),
            new WaitingLookups(loop, this::send, 8),
            new Leeway(Duration.ZERO, maxStale),
            Meters.NONE,
            clock::nanoTime);
    server =
        DnsServer.on(loop, resolver, 512)
            .replyCacheBytes(cacheBytes)
            .nanoTime(clock::nanoTime)
            .build();
    address = server.listen(new InetSocketAddress("127.0.0.1", 0));
    client = Transports.udpFirst(address, Duration.ofMinutes(1));
  }

  private void send(Member gateway, byte[] query, ReplyListener listener) {
    queries.incrementAndGet();
    loop.execute(
        () -> {
          try {
            byte[] reply = gateway.transport.exchange(query);
            if (reply != null) {
              listener.replied(reply);
            }
          } catch (IOException e) {
            listener.failed(e);
          }
        });
  }

  /** Returns a gateway whose signatures by one zone, on one type, are made again to end sooner. */
  private Transport expiringIn(Duration left, String zone, int type) {
    ZoneSigner key = type == Type.DNSKEY ? zones.keySigner(zone) : zones.zoneSigner(zone);
    Instant now = clock.instant();
    return zones.lying(
        reply ->
            Dns.edit(
                reply,
                record -> {
                  if (record instanceof RRSIGRecord old
                      && old.getTypeCovered() == type
                      && old.getSigner().equals(Dns.name(zone))) {
                    List<Record> set =
                        zones.records(
                            zone, r -> r.getType() == type && r.getName().equals(old.getName()));
                    return key.rrsig(
                        set, old.getName(), old.getOrigTTL(), old.getTimeSigned(), now.plus(left));
                  }
                  return record;
                }));
  }

  private void outage(Duration after, Transport gateway) {
    clock.pass(after);
    first = gateway;
  }

  private boolean isStale(String question) throws IOException {
    return error(ask(question)) == ExtendedErrorCodeOption.STALE_ANSWER;
  }

  private Message ask(String question) throws IOException {
    return new Message(client.exchange(Dns.query(question).toWire()));
  }

  private static int error(Message reply) {
    return reply.getOPT().getOptions().stream()
        .mapToInt(option -> ((ExtendedErrorCodeOption) option).getErrorCode())
        .findFirst()
        .orElse(-1);
  }
}
