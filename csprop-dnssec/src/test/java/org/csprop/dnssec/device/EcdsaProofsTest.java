package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.device.Lies.join;
import static org.csprop.dnssec.device.Lies.reply;
import static org.csprop.dnssec.fixture.Devices.lookUp;
import static org.csprop.dnssec.fixture.Devices.through;
import static org.csprop.dnssec.fixture.Devices.verdict;
import static org.csprop.dnssec.fixture.Dns.inSet;
import static org.csprop.dnssec.fixture.Dns.name;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.csprop.dnssec.device.Link.ProofState;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.ZoneSigner;
import org.csprop.dnssec.gateway.Gateway;
import org.csprop.dnssec.server.DnsServer;
import org.csprop.dnssec.transport.GatewayRotation;
import org.csprop.dnssec.transport.Transports;
import org.csprop.dnssec.wire.ChainOption;
import org.csprop.dnssec.wire.FlagsOption;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Transport;
import org.csprop.rsa.Check;
import org.csprop.rsa.Checker;
import org.csprop.rsa.Hash;
import org.csprop.rsa.ProofRequest;
import org.csprop.testkit.ecdsa.PlainCurve;
import org.csprop.testkit.ecdsa.Signed;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DNSSEC;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.GenericEDNSOption;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.RRSIGRecord;
import org.xbill.DNS.RRset;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** Which ECDSA proofs a gateway sends, and what a device makes of them. */
class EcdsaProofsTest {
  private static final String WWW = "www.p256.com A";

  private final Hierarchy zones = Hierarchy.get();
  private final List<Message> replies = new ArrayList<>();
  private final Transport recorded = zones.tampering(replies::add);

  /** Each case lists the root's algorithms, and then the one that the device has an anchor for. */
  @ParameterizedTest
  @CsvSource({"13, 13", "8 13, 8", "8 13, 13", "13 8, 13", "14 13, 13", "13 13, 13"})
  void aRootOfAnyAlgorithmsGivesSixWitnessesInOneRoundTrip(String algorithms, int anchored) {
    List<ZoneSigner> entries = new ArrayList<>();
    List<ZoneSigner> signers = new ArrayList<>();
    for (String algorithm : algorithms.split(" ")) {
      entries.add(key(".", 257, Integer.parseInt(algorithm)));
      signers.add(key(".", 256, Integer.parseInt(algorithm)));
    }
    List<Record> keys = join(keysOf(entries), keysOf(signers));
    List<Record> ds = Dns.records(zones.ds("com."));
    Transport gateway =
        zones.lying(
            answer(". DNSKEY", signedBy(entries, keys))
                .andThen(answer("com DS", signedBy(signers, ds))));
    ZoneSigner anchor =
        entries.stream().filter(e -> e.key().getAlgorithm() == anchored).reduce((a, b) -> b).get();
    Validator device =
        through(gateway).anchors(TrustAnchors.of(List.of(anchor.ds(2)))).requireProofs().build();
    LookupResult result = lookUp(device, WWW);
    assertThat(counts(result)).as(result.reason().toString()).containsExactly(6, 0, 0);
    assertThat(result.roundTrips()).isOne();
  }

  @Test
  void ofSeveralSignaturesTheOneThatTheDeviceUsesIsProven() {
    ZoneSigner vouched = key("two.evil.com", 257, 13);
    List<ZoneSigner> all =
        List.of(key("two.evil.com", 257, 13), key("two.evil.com", 256, 13), vouched);
    List<Record> ds = zones.zoneSigner("evil.com.").signed(List.of(vouched.ds(2)));
    List<Record> address = Dns.records("two.evil.com. A 192.0.2.1");
    Instant now = Instant.now();
    Record expired =
        all.get(1).rrsig(address, name("two.evil.com"), 300, Instant.EPOCH, now.minusSeconds(99));
    Transport gateway =
        zones.lying(
            answer("two.evil.com DS", ds)
                .andThen(answer("two.evil.com DNSKEY", signedBy(all, keysOf(all))))
                .andThen(answer("two.evil.com A", join(List.of(expired), signedBy(all, address)))));
    LookupResult result = lookUp(through(recording(gateway)).build(), "two.evil.com A");
    assertThat(counts(result)).containsExactly(8, 0, 0);
    assertThat(ProofOption.entries(replies.get(0))).hasSize(8);
  }

  @Test
  void aDeviceThatRequiresProofsGetsOneForEachRsaSignature() {
    Transport gateway = zones.lying(signedTwice(zones.zoneSigner("evil.com."), "www.evil.com"));
    assertThat(counts(lookUp(through(gateway).requireProofs().build(), "www.evil.com A")))
        .containsExactly(6, 0, 0);
    assertThat(counts(lookUp(through(gateway).build(), "www.evil.com A"))).containsExactly(5, 0, 1);
  }

  @Test
  void aLongChainDoesNotCrowdOutTheAnswersSpareProof() {
    ZoneSigner parent = zones.zoneSigner("evil.com.");
    ZoneSigner signer = zones.keySigner("evil.com.");
    Consumer<Message> chain = reply -> {};
    String zone = "evil.com";
    for (int depth = 0; depth < 7; depth++) {
      zone = "a." + zone;
      var key = new DNSKEYRecord(name(zone), 1, 3600, 257, 3, 8, signer.key().getKey());
      ZoneSigner child = new ZoneSigner(key, signer.secret());
      chain =
          chain
              .andThen(answer(zone + " DS", parent.signed(List.of(child.ds(2)))))
              .andThen(answer(zone + " DNSKEY", child.signed(List.of(key))));
      parent = child;
    }
    Transport gateway = zones.lying(chain.andThen(signedTwice(parent, zone)));
    LookupResult result = lookUp(through(gateway).requireProofs().build(), zone + " A");
    assertThat(result.status()).as(result.reason().toString()).isEqualTo(Status.SECURE);
    assertThat(result.roundTrips()).isGreaterThan(1);
  }

  @Test
  void whereProofsOverflowTheReplyRsasComeFirstAndTheRestFillIt() {
    LookupResult result = lookUp(through(recorded).requireProofs().build(), "across.p384.com A");
    assertThat(result.status()).isEqualTo(Status.SECURE);
    assertThat(result.roundTrips()).isOne();
    assertThat(result.links()).map(Link::proofState).contains(ProofState.MISSING);
    assertThat(result.links())
        .filteredOn(link -> link.proofState() != ProofState.USED)
        .allMatch(link -> link.proofState() == ProofState.MISSING && link.algorithm() >= 13);
    assertThat(Message.MAXLENGTH - replies.get(0).numBytes()).isLessThan(7_724);
  }

  @Test
  void keysThatTheDeviceHoldsAreNotSentAgain() {
    Validator device = through(recorded).build();
    lookUp(device, "www.example.com A");
    LookupResult warm = lookUp(device, WWW);
    assertThat(counts(warm)).containsExactly(3, 0, 0);
    assertThat(warm.roundTrips()).isOne();
    assertThat(Dns.all(replies.get(1))).noneMatch(inSet("com DNSKEY"));
    assertThat(ProofOption.entries(replies.get(1))).hasSize(3);
  }

  @Test
  void theFlagsAloneDecideWhatACachedReplyHolds() throws IOException {
    Gateway gateway = Gateway.forwardingTo(List.of(zones.unbound.transport())).build();
    try (DnsServer server = DnsServer.builder(gateway).build()) {
      InetSocketAddress address =
          server.listen(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      Transport tcp = Transports.tcpFirst(address, Duration.ofMinutes(1));
      Map<List<Integer>, Integer> ecdsaProofs =
          Map.of(
              List.of(), 0,
              List.of(0), 0,
              List.of(1), 4,
              List.of(2), 0,
              List.of(3), 3,
              List.of(9), 3,
              List.of(0xf1, 0xff), 4);
      for (int pass = 0; pass < 2; pass++) {
        for (var expected : ecdsaProofs.entrySet()) {
          List<Integer> flags = expected.getKey();
          Message reply = new Message(tcp.exchange(flagged(flags).toWire()));
          assertThat(ProofOption.entries(reply)).as("%s", flags).hasSize(expected.getValue());
          assertThat(Dns.all(reply).noneMatch(inSet("com DNSKEY")))
              .isEqualTo(!flags.isEmpty() && (flags.get(0) & 2) != 0);
        }
      }
      tcp.close();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PAPER", "FULL"})
  void onlyTheWitnessCheckAsksForThem(Check check) {
    LookupResult result = lookUp(through(recorded).checker(Checker.of(check)).build(), WWW);
    assertThat(result.links().subList(2, 6))
        .map(Link::proofState)
        .containsOnly(ProofState.NOT_WANTED);
    assertThat(ProofOption.entries(replies.get(0)).values()).noneMatch(EcdsaProofsTest::isEcdsa);
  }

  @Test
  void aFalseProofFallsBackEvenWhereProofsAreRequiredAndSetsItsSenderAside() {
    Transport spoiling =
        query -> {
          byte[] wire = recorded.exchange(query);
          // The reply ends with the proof of the last ECDSA signature.
          wire[wire.length - 1] ^= 1;
          return wire;
        };
    Validator device = withSpare(spoiling).requireProofs().build();
    LookupResult result = lookUp(device, WWW);
    assertThat(verdict(result)).startsWith("secure NOERROR");
    assertThat(result.links()).map(Link::proofState).containsOnlyOnce(ProofState.BAD);
    assertThat(counts(result)).containsExactly(5, 0, 1);
    lookUp(device, "mail.p256.com A");
    assertThat(replies).hasSize(1);
  }

  @Test
  void aValidSignatureThatHasNoProofBlamesNobody() throws Exception {
    List<Record> address = Dns.records("www.evil.com. A 192.0.2.1");
    List<Record> keyAndSignature = signWithoutAProof(address);
    ZoneSigner entry = zones.keySigner("evil.com.");
    List<Record> keys = entry.signed(List.of(entry.key(), keyAndSignature.get(0)));
    Transport gateway =
        zones.lying(
            answer("evil.com DNSKEY", keys)
                .andThen(answer("www.evil.com A", join(address, keyAndSignature.subList(1, 2)))));
    Validator device = withSpare(recording(gateway)).requireProofs().build();
    LookupResult result = lookUp(device, "www.evil.com A");
    assertThat(result.status()).isEqualTo(Status.SECURE);
    assertThat(counts(result)).containsExactly(5, 0, 1);
    assertThat(result.links().get(5).proofState()).isEqualTo(ProofState.MISSING);
    lookUp(device, WWW);
    assertThat(replies).hasSize(2);
  }

  /**
   * The key follows from the digest, which holds the key's tag, so spare flags must make up that.
   */
  private static List<Record> signWithoutAProof(List<Record> records) {
    RRset set = new RRset(records.toArray(Record[]::new));
    for (int tag = 0; ; tag++) {
      byte[] digest = Hash.SHA256.digest(DNSSEC.digestRRset(rrsig(set, tag, new byte[0]), set));
      Signed signed = Signed.withVerticalLine(PlainCurve.P256, digest);
      for (int flags = 0; flags <= 0xffff; flags++) {
        var key = new DNSKEYRecord(name("evil.com"), 1, 3600, flags, 3, 13, signed.coordinates());
        if ((flags & 0x180) == 0x100 && key.getFootprint() == tag) {
          return List.of(key, rrsig(set, tag, signed.pair()));
        }
      }
    }
  }

  private static RRSIGRecord rrsig(RRset set, int tag, byte[] signature) {
    Instant from = Instant.parse("2026-01-01T00:00:00Z");
    Instant until = Instant.parse("2066-01-01T00:00:00Z");
    Name zone = name("evil.com");
    return new RRSIGRecord(
        set.getName(), 1, 300, Type.A, 13, 300, until, from, tag, zone, signature);
  }

  /** Answers with two signatures, of which the one that expires last is not valid yet. */
  private static Consumer<Message> signedTwice(ZoneSigner signer, String name) {
    List<Record> address = Dns.records(name + ". A 192.0.2.1");
    Instant later = Instant.now().plus(Duration.ofDays(1));
    List<Record> early = signer.signed(address, later, later.plus(Duration.ofDays(99)));
    return answer(name + " A", join(early, signer.signed(address).subList(1, 2)));
  }

  private Validator.Builder withSpare(Transport first) {
    return Validator.through(
            new Gateways(GatewayRotation.of(List.of(first, zones.gateway()), () -> 0)))
        .anchors(zones.anchors());
  }

  private Transport recording(Transport gateway) {
    return query -> {
      byte[] reply = gateway.exchange(query);
      replies.add(new Message(reply));
      return reply;
    };
  }

  private static Message flagged(List<Integer> flags) {
    byte[] bytes = new byte[flags.size()];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = flags.get(i).byteValue();
    }
    EDNSOption option = new GenericEDNSOption(FlagsOption.CODE, bytes);
    return Dns.query(
        WWW, ProofOption.forQuery(ProofRequest.witness()), option, ChainOption.of(name("com")));
  }

  private static boolean isEcdsa(ByteBuffer proof) {
    return proof.get(proof.position()) == 4;
  }

  private static ZoneSigner key(String zone, int flags, int algorithm) {
    return ZoneSigner.generate(
        name(zone), flags, algorithm, Map.of(8, 1024, 13, 256, 14, 384).get(algorithm));
  }

  private static List<Record> keysOf(List<ZoneSigner> signers) {
    return signers.stream().<Record>map(ZoneSigner::key).toList();
  }

  private static List<Record> signedBy(List<ZoneSigner> signers, List<Record> records) {
    return join(records, signers.stream().map(s -> s.signed(records).get(records.size())).toList());
  }

  private static Consumer<Message> answer(String question, List<Record> records) {
    return reply(question, 0, records, List.of());
  }

  private static List<Integer> counts(LookupResult result) {
    return List.of(Check.values()).stream().map(result::checks).toList();
  }
}
