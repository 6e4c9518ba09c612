package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.device.Lies.bogus;
import static org.csprop.dnssec.device.Lies.flipLastBit;
import static org.csprop.dnssec.device.Lies.join;
import static org.csprop.dnssec.device.Lies.reply;
import static org.csprop.dnssec.fixture.Devices.allChecks;
import static org.csprop.dnssec.fixture.Devices.lookUp;
import static org.csprop.dnssec.fixture.Devices.through;
import static org.csprop.dnssec.fixture.Devices.verdict;
import static org.csprop.dnssec.fixture.Dns.name;
import static org.csprop.dnssec.fixture.Dns.records;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.csprop.dnssec.device.validate.Attempts;
import org.csprop.dnssec.fixture.Devices;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.ZoneSigner;
import org.csprop.dnssec.wire.Records;
import org.csprop.dnssec.wire.Transport;
import org.csprop.rsa.Check;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xbill.DNS.DClass;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.Message;
import org.xbill.DNS.NSEC3Record;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;
import org.xbill.DNS.utils.base32;

/** Zones that sign odd or hostile things with their own, genuine keys. */
class ZoneRulesTest {
  private static final String WWW = "www.evil.com A";
  private static final String ADDRESS = "www.evil.com. A 192.0.2.1";

  private final Hierarchy zones = Hierarchy.get();
  private final ZoneSigner ksk = zones.keySigner("evil.com.");
  private final ZoneSigner zsk = zones.zoneSigner("evil.com.");

  @ParameterizedTest
  @CsvSource({"256, 1024, secure", "0, 1024, bogus", "384, 1024, bogus", "256, 1022, insecure"})
  void onlyAStrongUnrevokedZoneKeySigns(int flags, int bits, String status) {
    ZoneSigner key = ZoneSigner.generate(name("evil.com"), flags, 8, bits);
    Transport gateway = zones.lying(keys(key.key()).andThen(answer(WWW, key.signed(ADDRESS))));
    assertThat(verdict(allChecks(gateway, WWW))).startsWith(status);
  }

  @Test
  void aKeyOfAnotherProtocolDoesNotSign() {
    DNSKEYRecord key = new DNSKEYRecord(name("evil.com"), 1, 300, 256, 2, 8, zsk.key().getKey());
    List<Record> signed = new ZoneSigner(key, zsk.secret()).signed(ADDRESS);
    bogus(zones.lying(keys(key).andThen(answer(WWW, signed))), WWW, "no trusted key");
  }

  @Test
  void anNsecCannotDenyItself() {
    List<Record> nsec = zsk.signed("www.evil.com. NSEC x.evil.com. A");
    String question = "www.evil.com NSEC";
    bogus(zones.lying(reply(question, Rcode.NOERROR, List.of(), nsec)), question, "no signed NSEC");
  }

  @Test
  void nxdomainForANameWithOnlyChildrenIsCorrected() {
    Transport oldServer = zones.tampering(reply -> reply.getHeader().setRcode(Rcode.NXDOMAIN));
    assertThat(verdict(allChecks(oldServer, "empty.evil.com A"))).isEqualTo("secure NOERROR []");
  }

  @Test
  void aGatewayCannotUseAWeakKeyToCallAZoneInsecure() {
    ZoneSigner weak = ZoneSigner.generate(name("evil.com"), 257, 8, 512);
    Consumer<Message> added =
        reply -> {
          if (reply.getQuestion().equals(Dns.question("evil.com DNSKEY"))) {
            reply.addRecord(weak.key(), Section.ANSWER);
          }
        };
    bogus(zones.lying(added), WWW, "does not match");

    // The parent vouches for a weak key and a strong one, and the gateway hides the strong one.
    ZoneSigner feeble = ZoneSigner.generate(name("child.evil.com"), 257, 8, 512);
    ZoneSigner strong = ZoneSigner.generate(name("child.evil.com"), 257, 8, 1024);
    String question = "child.evil.com DNSKEY";
    Consumer<Message> keys = answer(question, feeble.signed(List.of(feeble.key())));
    List<Record> both = zsk.signed(List.of(feeble.ds(2), strong.ds(2)));
    bogus(
        zones.lying(keys.andThen(answer("child.evil.com DS", both))),
        question,
        "1024 bits or more");

    List<Record> onlyWeak = zsk.signed(List.of(feeble.ds(2)));
    Transport honest = zones.lying(keys.andThen(answer("child.evil.com DS", onlyWeak)));
    assertThat(allChecks(honest, question).status()).isEqualTo(Status.INSECURE);
    Validator anchored = through(honest).anchors(TrustAnchors.of(List.of(feeble.key()))).build();
    assertThat(lookUp(anchored, question).status()).isEqualTo(Status.BOGUS);
  }

  @Test
  void keysWithTheSameTagAreAllTried() {
    byte[] bytes = zsk.key().getKey().clone();
    // The tag sums 16-bit words, so swapping two of them keeps it.
    for (int i = 10; i < 12; i++) {
      byte held = bytes[i];
      bytes[i] = bytes[i + 2];
      bytes[i + 2] = held;
    }
    DNSKEYRecord twin = new DNSKEYRecord(name("evil.com"), DClass.IN, 300, 256, 3, 8, bytes);
    assertThat(twin.getFootprint()).isEqualTo(zsk.key().getFootprint());

    LookupResult result = allChecks(zones.lying(keys(twin, zsk.key())), WWW);
    assertThat(result.status()).isEqualTo(Status.SECURE);
    assertThat(result.checks(Check.WITNESS)).isEqualTo(6);
  }

  @Test
  void aSha1DsIsIgnoredBesideABetterOne() {
    ZoneSigner child = ZoneSigner.generate(name("child.evil.com"), 257, 8, 1024);
    String question = "child.evil.com DNSKEY";
    Consumer<Message> keys = answer(question, child.signed(List.of(child.key())));
    Record wrong = flipLastBit(child.ds(2), Type.DS);

    for (int digest : new int[] {1, 2, 4}) {
      Consumer<Message> ds = answer("child.evil.com DS", zsk.signed(List.of(child.ds(digest))));
      assertThat(allChecks(zones.lying(keys.andThen(ds)), question).status())
          .isEqualTo(Status.SECURE);
    }
    Consumer<Message> both = answer("child.evil.com DS", zsk.signed(List.of(child.ds(1), wrong)));
    bogus(zones.lying(keys.andThen(both)), question, "matches its DS");
  }

  @Test
  void aWildcardAboveTheZoneIsNotTheZones() {
    Instant now = Instant.now();
    Record rrsig =
        zsk.rrsig(records(ADDRESS), name("*.com"), 300, now.minusSeconds(60), now.plusSeconds(600));
    bogus(zones.lying(answer(WWW, join(records(ADDRESS), List.of(rrsig)))), WWW, "labels");
  }

  @Test
  void aDnameFromAWildcardIsBogus() {
    List<Record> dname =
        zsk.signed("*.evil.com. DNAME example.org.").stream()
            .map(r -> r.withName(name("b.evil.com")))
            .toList();
    List<Record> nsec = zsk.signed("a.evil.com. NSEC c.evil.com. A");
    String question = "www.b.evil.com A";
    bogus(zones.lying(reply(question, Rcode.NOERROR, dname, nsec)), question, "RFC 6672");
  }

  @Test
  void anNsecThatLeadsOutOfItsZoneDeniesNothing() {
    List<Record> nsec = zsk.signed("evil.com. NSEC example.com. NS SOA");
    bogus(zones.lying(reply(WWW, Rcode.NXDOMAIN, List.of(), nsec)), WWW, "no signed NSEC");
  }

  @Test
  void anAliasWithTwoTargetsIsAnError() {
    List<Record> both = zsk.signed("www.evil.com. CNAME com.\nwww.evil.com. CNAME org.");
    assertThat(allChecks(zones.lying(answer(WWW, both)), WWW).reason().orElseThrow())
        .contains("more than one target");
  }

  @Test
  void floodsOfSetsAreCutShort() {
    List<Record> sets = new ArrayList<>();
    for (int type = 1000; type < 1257; type++) {
      sets.add(Records.of(name("www.evil.com"), type, 300, new byte[1]));
    }
    bogus(zones.lying(answer(WWW, sets)), WWW, "more than 256 record sets");

    List<Record> signed = new ArrayList<>();
    sets.subList(0, 128).forEach(record -> signed.addAll(zsk.signed(List.of(record))));
    bogus(zones.lying(answer("www.evil.com ANY", signed)), "www.evil.com ANY", "128 signature");
  }

  @Test
  void duplicatesOrderAndLetterCaseChangeNothing() {
    Transport shuffled =
        zones.lying(
            reply -> {
              List<Record> answer = new ArrayList<>(reply.getSection(Section.ANSWER));
              answer.addAll(List.copyOf(answer));
              Collections.reverse(answer);
              answer.replaceAll(r -> r.withName(name(r.getName().toString().toUpperCase())));
              Dns.set(reply, Section.ANSWER, answer);
            });
    assertThat(verdict(allChecks(shuffled, WWW)))
        .isEqualTo(verdict(allChecks(zones.gateway(), WWW)));
  }

  @Test
  void theCaseOfAnHttpsTargetIsSigned() {
    // NSD lowers it, which breaks the signature, so these come from BIND's signed file.
    String question = "svc.evil.com HTTPS";
    Transport gateway =
        zones.lying(answer(question, zones.records("evil.com.", Dns.inSet(question))));
    assertThat(verdict(allChecks(gateway, question)))
        .startsWith("secure")
        .contains("Target.Example");
  }

  @Test
  void aRecordThatDnsjavaRefusesStillValidatesUnchanged() {
    byte[] caa = "\0\5Issueca".getBytes(StandardCharsets.US_ASCII);
    List<Record> signed = zsk.signed(List.of(Records.of(name("evil.com"), Type.CAA, 300, caa)));
    LookupResult result = allChecks(zones.lying(answer("evil.com CAA", signed)), "evil.com CAA");
    assertThat(result.status()).isEqualTo(Status.SECURE);
    assertThat(result.answers()).map(Records::rdata).containsExactly(caa);
  }

  @Test
  void requiredProofsThatDoNotFitAreAskedForAgain() {
    // Each alias adds a 4.6 KB proof, which crowds out those of the chain.
    List<Record> aliases = new ArrayList<>();
    for (int i = 0; i < 9; i++) {
      aliases.addAll(zsk.signed(i + ".evil.com. CNAME " + (i + 1) + ".evil.com."));
    }
    aliases.addAll(zsk.signed("9.evil.com. CNAME www.example.org."));
    aliases.addAll(zones.records("example.org.", Dns.inSet("www.example.org A")));
    Transport gateway = zones.lying(answer("0.evil.com A", aliases));

    LookupResult lenient = lookUp(through(gateway).build(), "0.evil.com A");
    assertThat(lenient.links()).anyMatch(link -> link.proofState() == Link.ProofState.MISSING);
    LookupResult strict = lookUp(through(gateway).requireProofs().build(), "0.evil.com A");
    assertThat(verdict(strict)).isEqualTo(verdict(lenient)).startsWith("secure");
  }

  @Test
  void compactDenialIsSecureNodata() {
    List<Record> nsec = zsk.signed("gone.evil.com. NSEC \\000.gone.evil.com. RRSIG NSEC TYPE128");
    Transport gateway = zones.lying(reply("gone.evil.com A", Rcode.NOERROR, List.of(), nsec));
    assertThat(verdict(allChecks(gateway, "gone.evil.com A"))).isEqualTo("secure NOERROR []");
  }

  @Test
  void costlyNsec3IsBogusAndSoNoWayToCallAForgeryInsecure() {
    String hash = "0".repeat(32);
    List<Record> nsec3 = zsk.signed(hash + ".evil.com. NSEC3 1 1 151 - " + hash + " A");
    Transport gateway = zones.lying(reply(WWW, Rcode.NOERROR, records(ADDRESS), nsec3));
    bogus(gateway, WWW, "151 iterations");
    assertThat(
            Attempts.run(Devices.through(gateway).build().settings(), Dns.question(WWW))
                .failure
                .code)
        .isEqualTo(27);
  }

  @ParameterizedTest
  @CsvSource({
    "RRSIG NSEC TYPE128, secure",
    "RRSIG NSEC, secure",
    "A RRSIG NSEC, bogus",
    "RRSIG NSEC TYPE128 CAA, bogus"
  })
  void aCompactDenialOfAnyHoldsOnlyWithNoOtherType(String types, String status) {
    String question = "www.evil.com ANY";
    List<Record> nsec = zsk.signed("www.evil.com. NSEC \\000.www.evil.com. " + types);
    Transport gateway = zones.lying(reply(question, Rcode.NOERROR, List.of(), nsec));
    assertThat(verdict(Devices.lookUp(Devices.through(gateway).build(), question)))
        .startsWith(status)
        .endsWith("[]");
  }

  @ParameterizedTest
  @CsvSource({"RRSIG TYPE128, secure", "A RRSIG, bogus"})
  void soDoesOneByNsec3(String types, String status) throws Exception {
    String question = "www.evil.com ANY";
    NSEC3Record parameters = (NSEC3Record) Dns.record("x. NSEC3 1 0 0 - " + "0".repeat(32));
    String hash =
        new base32(base32.Alphabet.BASE32HEX, false, false)
            .toString(parameters.hashName(name("www.evil.com")));
    List<Record> nsec3 = zsk.signed(hash + ".evil.com. NSEC3 1 0 0 - " + hash + " " + types);
    Transport gateway = zones.lying(reply(question, Rcode.NOERROR, List.of(), nsec3));
    assertThat(verdict(Devices.lookUp(Devices.through(gateway).build(), question)))
        .startsWith(status);
  }

  @Test
  void floodsOfSignaturesAndKeysAreCutShort() {
    List<Record> signed = zsk.signed(join(records(ADDRESS), records("www.evil.com. A 192.0.2.2")));
    List<Record> flood =
        new ArrayList<>(Collections.nCopies(9, flipLastBit(signed.get(2), Type.RRSIG)));
    flood.addAll(signed);
    bogus(zones.lying(answer(WWW, flood)), WWW, "more than 8 failed signature checks");
    flood.addAll(List.copyOf(flood));
    bogus(zones.lying(answer(WWW, flood)), WWW, "more than 16 RRSIGs");

    Record[] keys =
        IntStream.range(0, 32)
            .mapToObj(i -> new DNSKEYRecord(name("evil.com"), 1, 300, 256, 3, 8, new byte[i + 1]))
            .toArray(Record[]::new);
    bogus(zones.lying(keys(keys)), WWW, "more than 32 records");
  }

  @Test
  void floodsOfHashesAndQueriesAreCutShort() {
    String deep = "a.".repeat(100) + "evil.com A";
    List<Record> salted = new ArrayList<>();
    for (int salt = 10; salt < 14; salt++) {
      String hash = String.valueOf(salt).repeat(16);
      salted.addAll(zsk.signed(hash + ".evil.com. NSEC3 1 0 0 " + salt + " " + hash));
    }
    bogus(zones.lying(reply(deep, Rcode.NXDOMAIN, List.of(), salted)), deep, "256 NSEC3 hashes");
    bogus(zones.lying(reply(deep, Rcode.NXDOMAIN, List.of(), List.of())), deep, "64 queries");
  }

  @Test
  void aFloodOfCopiesOfAnAliasIsNotKept() {
    String question = "alias.example.com A";
    Transport flooding =
        zones.tampering(
            reply -> {
              List<Record> answer = new ArrayList<>(reply.getSection(Section.ANSWER));
              answer.stream()
                  .filter(record -> record.getType() == Type.CNAME)
                  .findFirst()
                  .ifPresent(cname -> answer.addAll(Collections.nCopies(3000, cname)));
              Dns.set(reply, Section.ANSWER, answer);
            });
    LookupResult result = Devices.lookUp(Devices.through(flooding).build(), question);
    assertThat(result.status()).isEqualTo(Status.BOGUS);
    assertThat(result.reason().orElseThrow()).contains("more than 16 records");
  }

  @Test
  void floodsOfUnsignedEvidenceAreCutShort() {
    List<Record> ds = records("junk. DS 1 8 99 00\n".repeat(1100));
    bogus(zones.tampering(reply -> Dns.set(reply, Section.AUTHORITY, ds)), WWW, "more than 1024");
    List<Record> nsec = records("junk. NSEC junk. A\n".repeat(300));
    bogus(zones.tampering(reply -> Dns.set(reply, Section.AUTHORITY, nsec)), WWW, "more than 256");
  }

  @Test
  void anAliasLoopEnds() {
    List<Record> loop = zsk.signed("www.evil.com. CNAME www.evil.com.");
    LookupResult result = allChecks(zones.lying(answer(WWW, loop)), WWW);
    assertThat(verdict(result)).isEqualTo("error SERVFAIL []");
    assertThat(result.reason().orElseThrow()).contains("16 aliases");
  }

  private Consumer<Message> keys(Record... others) {
    return answer("evil.com DNSKEY", ksk.signed(join(List.of(others), List.of(ksk.key()))));
  }

  private static Consumer<Message> answer(String question, List<Record> records) {
    return reply(question, Rcode.NOERROR, records, List.of());
  }
}
