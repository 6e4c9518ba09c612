package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.device.Lies.bogus;
import static org.csprop.dnssec.device.Lies.flipLastBit;
import static org.csprop.dnssec.device.Lies.reply;
import static org.csprop.dnssec.fixture.Devices.lookUp;
import static org.csprop.dnssec.fixture.Devices.onBoard;
import static org.csprop.dnssec.fixture.Devices.onBoth;
import static org.csprop.dnssec.fixture.Devices.through;
import static org.csprop.dnssec.fixture.Devices.verdict;
import static org.csprop.dnssec.fixture.Dns.inSet;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.csprop.dnssec.fixture.Cases.Case;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.gateway.Gateway;
import org.csprop.dnssec.wire.Transport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** A gateway that backs false claims with genuine records from anywhere in the hierarchy. */
class ReplayedDenialsTest {
  private static final Predicate<Record> DENIAL =
      r -> r.getRRsetType() == Type.NSEC || r.getRRsetType() == Type.NSEC3;

  private final Hierarchy zones = Hierarchy.get();

  /**
   * One gateway tells thousands of lies in turn. It keeps no answers, and makes each proof once.
   */
  private static final AtomicReference<Transport> UPSTREAM = new AtomicReference<>();

  private static final Transport LIAR =
      Gateway.forwardingTo(List.of(query -> UPSTREAM.get().exchange(query)))
          .answerCacheBytes(0)
          .build()
          .inMemory();

  private record Claim(int rcode, List<Record> answer) {}

  @ParameterizedTest
  @MethodSource("org.csprop.dnssec.fixture.Cases#all")
  void noChoiceOfGenuineDenialsBacksAFalseClaim(Case c) {
    Record question = Dns.question(c.question());
    Name name = question.getName();
    LookupResult truth = lookUp(through(zones.gateway()).build(), c.question());
    boolean forgeable = truth.status() == Status.INSECURE || name.toString().contains("unsigned");
    Random random = new Random(c.question().hashCode());
    int lies = 0;

    for (Claim claim : claims(question)) {
      for (List<Record> evidence : evidence(name, random)) {
        // The gateway also hides the DS set of a zone on the way, or of none.
        Name hidden = new Name(name, random.nextInt(name.labels()));
        Consumer<Message> lie = reply(c.question(), claim.rcode, claim.answer, evidence);
        if (random.nextBoolean()) {
          lie = reply(hidden + " DS", Rcode.NOERROR, List.of(), evidence).andThen(lie);
        }
        // Linux's validator judges by the board's code, and takes longer, so it meets every fourth.
        LookupResult result =
            lies++ % 4 == 0 ? onBoth(lying(lie), c.question()) : onBoard(lying(lie), c.question());
        if (result.status() == Status.INSECURE) {
          assertThat(forgeable).as("insecure from %s with %s", claim, evidence).isTrue();
          // The signed start of an insecure answer cannot be forged either.
          if (c.question().startsWith("out.")) {
            assertThat(result.answers()).startsWith(truth.answers().get(0));
          }
        } else if (result.status() == Status.SECURE) {
          assertThat(verdict(result)).as("from %s", claim).isEqualTo(verdict(truth));
        }
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gone.example.com A",
        "gone.example.org A",
        "www.example.com MX",
        "www.example.org MX",
        "empty.example.com A",
        "a.wild.example.com A",
        "a.wild.example.org A",
        "z.wild.example.com MX",
        "a.wild.example.org MX",
        "gone.p256.com A",
        "a.wild.p256.com A",
        "www.p384.com MX",
        "gone.com A",
        "unsigned.com DS",
        "www.unsigned.com A",
        "www.unsigned.org A",
        "www.plain.example.com A"
      })
  void aForgedDenialRecordIsNoBetterThanAMissingOne(String question) {
    Status truth = lookUp(through(zones.gateway()).build(), question).status();
    int needed = 0;
    List<Record> sent = new ArrayList<>();
    lookUp(through(zones.tampering(reply -> Dns.all(reply).forEach(sent::add))).build(), question);
    for (Record record : sent.stream().filter(DENIAL).toList()) {
      Transport without = zones.lying(reply -> Dns.drop(reply, record::sameRRset));
      Transport forged =
          zones.lying(
              reply -> Dns.edit(reply, r -> record.sameRRset(r) ? flipLastBit(r, Type.RRSIG) : r));
      Status status = onBoth(without, question).status();
      assertThat(status).isIn(Status.BOGUS, truth);
      assertThat(onBoth(forged, question).status()).isEqualTo(status);
      needed += status == Status.BOGUS ? 1 : 0;
    }
    assertThat(needed).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"example.com.", "example.org."})
  void noDenialHidesEveryTypeOfANameThatHasSome(String zone) {
    String question = "www." + zone + " ANY";
    bogus(zones.lying(reply(question, 0, List.of(), zones.records(zone, DENIAL))), question, "");
  }

  @Test
  void aWildcardsNsecCannotBeRenamedToDenyARealName() {
    List<Record> renamed =
        zones.records("example.com.", inSet("*.wild.example.com NSEC")).stream()
            .map(record -> record.withName(Dns.name("real.wild.example.com")))
            .toList();
    String question = "real.wild.example.com TXT";
    bogus(zones.lying(reply(question, 0, List.of(), renamed)), question, "wildcard");
  }

  @Test
  void aDenialHoldsWithoutItsSoaButNotWithAForgedOne() {
    String question = "gone.example.com A";
    Transport noSoa = zones.lying(reply -> Dns.drop(reply, inSet("example.com SOA")));
    assertThat(onBoth(noSoa, question).status()).isEqualTo(Status.SECURE);
    bogus(zones.lying(reply -> Dns.edit(reply, r -> flipLastBit(r, Type.SOA))), question, "SOA");
  }

  @ParameterizedTest
  @ValueSource(strings = {"www.unsigned.org MX", "alias.unsigned.com MX"})
  void unsignedNodataNeedsNoSoa(String question) {
    Transport noSoa = zones.lying(reply -> Dns.drop(reply, r -> r.getType() == Type.SOA));
    assertThat(verdict(onBoth(noSoa, question))).startsWith("insecure NOERROR");
  }

  /** As {@link Hierarchy#lying}, until the next call. */
  private Transport lying(Consumer<Message> lie) {
    UPSTREAM.set(remembering(zones.tampering(lie)));
    return remembering(LIAR);
  }

  /** Gives the same reply to queries that differ only in their id. */
  private static Transport remembering(Transport server) {
    Map<ByteBuffer, byte[]> replies = new ConcurrentHashMap<>();
    return query -> {
      ByteBuffer key = ByteBuffer.wrap(query.clone()).position(2);
      if (!replies.containsKey(key)) {
        replies.put(key, server.exchange(query));
      }
      return ByteBuffer.wrap(replies.get(key).clone()).put(query, 0, 2).array();
    };
  }

  /** Returns NXDOMAIN, NODATA, an unsigned answer, and each wildcard above the name expanded. */
  private List<Claim> claims(Record question) {
    Name name = question.getName();
    List<Claim> claims = new ArrayList<>();
    claims.add(new Claim(Rcode.NXDOMAIN, List.of()));
    claims.add(new Claim(Rcode.NOERROR, List.of()));
    claims.add(new Claim(Rcode.NOERROR, Dns.records(name + " CNAME www.evil.com.")));
    for (int labels = 1; labels < name.labels(); labels++) {
      Name wildcard = name.wild(labels);
      List<Record> source = zones.records(DENIAL.negate().and(r -> r.getName().equals(wildcard)));
      if (!source.isEmpty()) {
        claims.add(new Claim(Rcode.NOERROR, source.stream().map(r -> r.withName(name)).toList()));
      }
    }
    return claims;
  }

  /** Returns, for each zone above the name, all its denials and two random halves of them. */
  private List<List<Record>> evidence(Name name, Random random) {
    List<List<Record>> choices = new ArrayList<>();
    for (String zone : zones.zonesAbove(name)) {
      List<Record> all = zones.records(zone, DENIAL);
      choices.add(all);
      for (int i = 0; i < 2; i++) {
        int salt = random.nextInt();
        choices.add(
            all.stream()
                .filter(r -> new Random(salt * 31L + r.getName().hashCode()).nextInt(99) < 50)
                .toList());
      }
    }
    return choices;
  }
}
