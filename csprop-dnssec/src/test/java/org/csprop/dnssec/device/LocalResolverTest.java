package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.csprop.dnssec.fixture.Devices.lookUp;
import static org.csprop.dnssec.fixture.Devices.verdict;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.csprop.dnssec.device.daemon.Leeway;
import org.csprop.dnssec.device.daemon.LocalResolver;
import org.csprop.dnssec.device.validate.Attempts;
import org.csprop.dnssec.device.validate.Verdict;
import org.csprop.dnssec.fixture.Cases;
import org.csprop.dnssec.fixture.Devices;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.InMemoryLoop;
import org.csprop.dnssec.wire.Records;
import org.csprop.dnssec.wire.Responder;
import org.csprop.dnssec.wire.Reuse;
import org.csprop.dnssec.wire.Transport;
import org.csprop.ops.Meters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xbill.DNS.DClass;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** What the daemon says to the programs on a device. */
class LocalResolverTest {
  private static final String WWW = "www.example.com A";
  private static final Duration GRACE = Duration.ofMinutes(10);

  private final Hierarchy zones = Hierarchy.get();
  private final InMemoryLoop loop = new InMemoryLoop();
  private final AtomicLong nanos = new AtomicLong();
  private final Transport daemon = daemon(Devices.through(zones.gateway()), Duration.ZERO);
  private final Transport liar =
      zones.lying(reply -> Dns.edit(reply, record -> Lies.flipLastBit(record, Type.A)));

  @Test
  void everyCaseGetsItsRcodeAndAdExactlyWhenSecure() throws IOException {
    for (Cases.Case c : Cases.all()) {
      Message reply = ask(daemon, c.question());
      String status = isSecure(reply) ? "secure" : error(reply) < 0 ? "insecure" : "bogus";
      assertThat(status + " " + Rcode.string(reply.getRcode()))
          .as(c.question())
          .isEqualTo(c.truth());
    }
  }

  @Test
  void withDoAClientGetsAllThatItNeedsToValidateAgain() {
    Transport withoutCd =
        query -> {
          byte[] checked = query.clone();
          checked[3] &= ~0x10;
          return daemon.exchange(checked);
        };
    Validator second = Devices.through(withoutCd).build();
    Validator first = Devices.through(zones.gateway()).build();
    for (Cases.Case c : Cases.all()) {
      if (!c.truth().startsWith("bogus")) {
        assertThat(verdict(lookUp(second, c.question())))
            .as(c.question())
            .isEqualTo(verdict(lookUp(first, c.question())));
      }
    }
  }

  @Test
  void withoutDoThereAreNoDnssecRecordsAndAdMustBeAskedFor() throws IOException {
    Message query = Message.newQuery(Dns.question("dangling.example.org A"));
    Message reply = new Message(daemon.exchange(query.toWire()));
    assertThat(Dns.all(reply).map(Record::getType)).containsExactly(Type.CNAME, Type.SOA);
    assertThat(isSecure(reply)).isFalse();

    query.getHeader().setFlag(Flags.AD);
    assertThat(isSecure(new Message(daemon.exchange(query.toWire())))).isTrue();
  }

  @Test
  void withCdBogusDataComesWithoutAdWhateverTheGatewaySets() throws IOException {
    Transport boasting = zones.tampering(reply -> reply.getHeader().setFlag(Flags.AD));
    Message query = Dns.query("www.altered.org A");
    query.getHeader().setFlag(Flags.CD);
    Message reply =
        new Message(daemon(Devices.through(boasting), Duration.ZERO).exchange(query.toWire()));

    assertThat(reply.toString()).contains("192.0.2.66", "RRSIG");
    assertThat(reply.getHeader().getFlag(Flags.CD)).isTrue();
    assertThat(isSecure(reply)).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "www.altered.org A, 6",
    "www.expired.org A, 7",
    "www.wrongds.org A, 9",
    "www.stripped.org A, 9",
    "loop.example.com A, 0"
  })
  void aFailureIsServfailWithItsExtendedError(String question, int code) throws IOException {
    Message reply = ask(daemon, question);
    assertThat(reply.getRcode()).isEqualTo(Rcode.SERVFAIL);
    assertThat(error(reply)).isEqualTo(code);
    assertThat(Dns.all(reply).map(Record::getType)).containsExactly(Type.OPT);
  }

  @Test
  void strippedSignaturesAndDenialsHaveTheirOwnErrors() throws IOException {
    assertThat(error(askThrough(r -> Dns.drop(r, x -> x.getType() == Type.RRSIG), WWW)))
        .isEqualTo(ExtendedErrorCodeOption.RRSIGS_MISSING);
    assertThat(error(askThrough(Lies.reply(WWW, Rcode.NXDOMAIN, List.of(), List.of()), WWW)))
        .isEqualTo(ExtendedErrorCodeOption.NSEC_MISSING);
  }

  @Test
  void whatCannotBeValidatedIsNotRelayed() throws IOException {
    Message chaos = Message.newQuery(Record.newRecord(Dns.name("id.server"), Type.TXT, DClass.CH));
    assertThat(new Message(daemon.exchange(chaos.toWire())).getRcode()).isEqualTo(Rcode.REFUSED);
    assertThat(ask(daemon, "www.example.com RRSIG").getRcode()).isEqualTo(Rcode.NOTIMP);
    assertThat(askThrough(r -> r.getHeader().setRcode(Rcode.YXDOMAIN), WWW).getRcode())
        .isEqualTo(Rcode.SERVFAIL);
  }

  @ParameterizedTest
  @CsvSource({"www.example.org A", "gone.example.org A", "gone.unsigned.org A"})
  void recordsThatAGatewayAddsNeverReachTheClient(String question) throws IOException {
    Consumer<Message> stuffing =
        reply -> {
          reply.addRecord(Dns.record("forged.example.org. A 203.0.113.66"), Section.ANSWER);
          reply.addRecord(Dns.record("example.org. NS forged.invalid."), Section.AUTHORITY);
          reply.addRecord(Dns.record(". SOA forged. a. 1 2 3 4 5"), Section.AUTHORITY);
          reply.addRecord(Dns.record("zz. NSEC forged. A"), Section.AUTHORITY);
          reply.addRecord(Dns.record("forged.invalid. A 203.0.113.66"), Section.ADDITIONAL);
        };
    Message reply = askThrough(stuffing, question);
    assertThat(reply.getRcode()).isNotEqualTo(Rcode.SERVFAIL);
    assertThat(reply.toString()).doesNotContain("forged");
  }

  @Test
  void anUnsignedAnswerLastsAnHourAtMost() throws IOException {
    String question = "www.unsigned.com A";
    List<Record> lasting = Dns.records("www.unsigned.com. 500000 A 203.0.113.66");
    Message reply = askThrough(Lies.reply(question, Rcode.NOERROR, lasting, List.of()), question);
    assertThat(reply.getSection(Section.ANSWER)).extracting(Record::getTTL).containsExactly(3600L);
  }

  @Test
  void aNegativeAnchorAdmitsLocalNamesButNotWhatTheyPointTo() throws IOException {
    Consumer<Message> router =
        Lies.reply("nas.lan A", Rcode.NOERROR, Dns.records("nas.lan. A 192.168.1.9"), List.of())
            .andThen(
                Lies.reply(
                    "out.lan A",
                    Rcode.NOERROR,
                    Dns.records("out.lan. CNAME www.example.com.\nwww.example.com. A 203.0.113.66"),
                    List.of()));
    assertThat(askThrough(router, "nas.lan A").getRcode()).isEqualTo(Rcode.SERVFAIL);

    Transport local = daemon(negative(zones.tampering(router), "LAN"), Duration.ZERO);
    Message reply = ask(local, "nas.lan A");
    assertThat(reply.toString()).contains("192.168.1.9");
    assertThat(isSecure(reply)).isFalse();
    assertThat(ask(local, "out.lan A").getRcode()).isEqualTo(Rcode.SERVFAIL);
    assertThat(isSecure(ask(local, "plan A"))).isTrue();
  }

  @Test
  void aTrustAnchorBelowANegativeOneStillCountsAndNoneCanBeUndone() {
    TrustAnchors both = TrustAnchors.parse(zones.ds(".") + "\n" + zones.ds("altered.org."));
    Validator device = negative(zones.gateway(), "org").anchors(both).build();
    assertThat(lookUp(device, "www.expired.org A").status()).isEqualTo(Status.INSECURE);
    assertThat(lookUp(device, "www.altered.org A").status()).isEqualTo(Status.BOGUS);

    for (String name : List.of(".", "altered.org")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> negative(zones.gateway(), name).anchors(both).build())
          .withMessageContaining("would undo a trust anchor");
    }
  }

  @ParameterizedTest
  @CsvSource({"1970, 14", "behind, 8"})
  void aClockThatIsBehindGivesOneSpellOfAnswersWithoutAd(String clock, int code)
      throws IOException {
    assertThat(error(ask(daemon(behind(zones.gateway(), clock), Duration.ZERO), WWW)))
        .isEqualTo(code);

    Transport booting = daemon(behind(zones.gateway(), clock), GRACE);
    nanos.addAndGet(Duration.ofDays(1).toNanos());
    for (String question : List.of(WWW, "www.unsigned.com A")) {
      Message reply = ask(booting, question);
      assertThat(reply.getSection(Section.ANSWER)).isNotEmpty().allMatch(r -> r.getTTL() == 0);
      assertThat(isSecure(reply)).isFalse();
      assertThat(error(reply)).isEqualTo(ExtendedErrorCodeOption.SIGNATURE_NOT_YET_VALID);
      nanos.addAndGet(GRACE.toNanos() / 2);
    }
    assertThat(ask(booting, WWW).getRcode()).isEqualTo(Rcode.SERVFAIL);
  }

  @Test
  void theSpellAdmitsNoForgeryAndNothingThatHasExpired() throws IOException {
    assertThat(ask(daemon(behind(liar, "1970"), GRACE), WWW).getRcode()).isEqualTo(Rcode.SERVFAIL);
    assertThat(error(ask(daemon(behind(zones.gateway(), "1970"), GRACE), "www.expired.org A")))
        .isEqualTo(ExtendedErrorCodeOption.SIGNATURE_EXPIRED);
  }

  @Test
  void aLookupThatIgnoresStartTimesIsNeverSecureAndProvesNoZoneForOthers() {
    Validator device = behind(zones.gateway(), "behind").build();
    assertThat(
            Attempts.run(device.settings().ignoringStartTimes(Name.root), Dns.question(WWW))
                .verdict())
        .isEqualTo(Verdict.INSECURE);
    assertThat(lookUp(device, "www.unsigned.com A").status()).isEqualTo(Status.BOGUS);
  }

  @Test
  void withARightClockTheSpellChangesNothing() throws IOException {
    assertThat(isSecure(ask(daemon(Devices.through(zones.gateway()), GRACE), WWW))).isTrue();
  }

  @Test
  void aForgedStartTimeNeitherOpensTheSpellNorTakesAdOffAnAnswer() throws IOException {
    AtomicInteger lies = new AtomicInteger(1);
    Transport postdating = zones.lying(reply -> Dns.edit(reply, LocalResolverTest::postdate));
    Transport once =
        query -> (lies.getAndDecrement() > 0 ? postdating : zones.gateway()).exchange(query);
    Transport resolver = daemon(Devices.through(once), GRACE);

    assertThat(ask(resolver, WWW).getRcode()).isEqualTo(Rcode.SERVFAIL);
    assertThat(isSecure(ask(resolver, WWW))).isTrue();
  }

  @Test
  void aLiarDoesNotKeepTheSpellFromADeviceThatHasAnotherGateway() throws IOException {
    Transport stripping = zones.tampering(r -> Dns.drop(r, x -> x.getType() == Type.RRSIG));
    Validator.Builder device =
        Validator.through(Gateways.of(List.of(stripping, zones.gateway())))
            .anchors(zones.anchors())
            .at(Instant.now().minus(Duration.ofDays(19)));

    assertThat(ask(daemon(device, GRACE), WWW).getSection(Section.ANSWER)).isNotEmpty();
  }

  @Test
  void aClockThatHasWrappedRoundRevivesNoSignature() throws IOException {
    Instant floor = Instant.now().plus(Duration.ofDays(3650));
    Clock wrapped = Clock.offset(Clock.systemUTC(), Duration.ofSeconds(1L << 32));
    Message reply = ask(daemon(Devices.through(zones.gateway()).clock(wrapped, floor), GRACE), WWW);

    assertThat(reply.getRcode()).isEqualTo(Rcode.SERVFAIL);
    assertThat(reply.toString()).contains("the clock looks wrong");
  }

  @Test
  void onlyAVerdictWithALifetimeMayBeReused() throws IOException {
    Responder resolver = resolver(Devices.through(zones.gateway()));
    assertThat(Reuse.seconds(resolver, Dns.query(WWW))).isEqualTo(86_400);
    assertThat(Reuse.seconds(resolver, Dns.query("gone.unsigned.org A"))).isEqualTo(3600);
    assertThat(Reuse.seconds(resolver, Dns.query("www.altered.org A"))).isZero();

    Message unchecked = Dns.query(WWW);
    unchecked.getHeader().setFlag(Flags.CD);
    assertThat(Reuse.seconds(resolver, unchecked)).isZero();

    assertThat(Reuse.seconds(resolver(behind(zones.gateway(), "1970")), Dns.query(WWW))).isZero();

    Transport withoutSoa = zones.tampering(r -> Dns.drop(r, x -> x.getType() == Type.SOA));
    Message gone = Dns.query("gone.unsigned.org A");
    assertThat(Reuse.seconds(resolver(Devices.through(withoutSoa)), gone)).isZero();
  }

  @Test
  void aDenialFromAnUnsignedZoneInAnOptOutSpanKeepsItsSoa() throws IOException {
    Message reply = ask(daemon, "gone.unsigned.com A");
    assertThat(isSecure(reply)).isFalse();
    assertThat(reply.getSection(Section.AUTHORITY))
        .extracting(Record::getType)
        .containsExactly(Type.SOA);
  }

  private Responder resolver(Validator.Builder device) {
    return loop.waitingFor(
        new LocalResolver(
            device.build().settings(),
            loop.lookups,
            new Leeway(GRACE, Duration.ZERO),
            Meters.NONE));
  }

  /** Moves an RRSIG's inception, which starts at its thirteenth byte, on by 194 days. */
  private static Record postdate(Record record) {
    if (record.getType() != Type.RRSIG) {
      return record;
    }
    byte[] rdata = Records.rdata(record);
    rdata[12]++;
    return Record.newRecord(record.getName(), Type.RRSIG, DClass.IN, record.getTTL(), rdata);
  }

  private static Validator.Builder behind(Transport gateway, String clock) {
    Instant floor = Instant.now().minus(Duration.ofDays(20));
    Instant now = clock.equals("1970") ? Instant.EPOCH : floor.plus(Duration.ofDays(1));
    return Devices.through(gateway).clock(Clock.fixed(now, ZoneOffset.UTC), floor);
  }

  private static Validator.Builder negative(Transport gateway, String... names) {
    return Devices.through(gateway).negativeAnchors(Stream.of(names).map(Dns::name).toList());
  }

  private Transport daemon(Validator.Builder device, Duration grace) {
    return loop.waitingFor(
            new LocalResolver(
                device.build().settings(),
                loop.lookups,
                new Leeway(grace, Duration.ZERO),
                Meters.NONE,
                nanos::get))
        .inMemory();
  }

  private Message askThrough(Consumer<Message> lie, String question) throws IOException {
    return ask(daemon(Devices.through(zones.tampering(lie)), Duration.ZERO), question);
  }

  private static Message ask(Transport server, String question) throws IOException {
    return new Message(server.exchange(Dns.query(question).toWire()));
  }

  private static boolean isSecure(Message reply) {
    return reply.getHeader().getFlag(Flags.AD);
  }

  private static int error(Message reply) {
    return reply.getOPT().getOptions().stream()
        .mapToInt(option -> ((ExtendedErrorCodeOption) option).getErrorCode())
        .findFirst()
        .orElse(-1);
  }
}
