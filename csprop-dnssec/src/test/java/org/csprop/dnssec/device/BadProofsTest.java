package org.csprop.dnssec.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.csprop.dnssec.fixture.Devices.lookUp;
import static org.csprop.dnssec.fixture.Devices.onBoth;
import static org.csprop.dnssec.fixture.Devices.through;
import static org.csprop.dnssec.fixture.Devices.verdict;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.bouncycastle.util.BigIntegers;
import org.csprop.dnssec.device.Link.ProofState;
import org.csprop.dnssec.device.validate.FetchedRecords;
import org.csprop.dnssec.device.validate.LookupBudget;
import org.csprop.dnssec.device.validate.Reply;
import org.csprop.dnssec.fixture.Board;
import org.csprop.dnssec.fixture.Dns;
import org.csprop.dnssec.fixture.Hierarchy;
import org.csprop.dnssec.fixture.ZoneSigner;
import org.csprop.dnssec.wire.DnsKeys;
import org.csprop.dnssec.wire.ProofOption;
import org.csprop.dnssec.wire.Transport;
import org.csprop.rsa.Check;
import org.csprop.rsa.Checker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.xbill.DNS.EDNSOption;
import org.xbill.DNS.ExtendedFlags;
import org.xbill.DNS.GenericEDNSOption;
import org.xbill.DNS.Message;
import org.xbill.DNS.OPTRecord;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/** A gateway that spoils its proofs. The four RSA keys on the way all have a small factor. */
class BadProofsTest {
  private static final String WWW = "www.example.com A";
  private static final int RSA_LINKS = 4;
  private static final int ECDSA_LINKS = 2;

  private final Hierarchy zones = Hierarchy.get();

  private record Entry(int ordinal, byte[] proof) {}

  @Test
  void onlyTheFirstReplyOfALookupIsKeptOnTheHeapByItsProofs() throws Exception {
    FetchedRecords fetched =
        new FetchedRecords(through(zones.gateway()).build().settings(), new LookupBudget());
    Record question = Dns.question(WWW);
    fetched.fetch(question.getName(), question.getType());
    Reply second = fetched.fetch(question.getName(), question.getType());

    assertThat(second.answer.get(0).signatures)
        .isNotEmpty()
        .allMatch(signature -> signature.proof.array().length == signature.proof.remaining());
  }

  static Stream<Arguments> spoilers() {
    List<Arguments> cases = new ArrayList<>();
    for (Check check : List.of(Check.WITNESS, Check.PAPER)) {
      cases.add(Arguments.of(check, "altered base", each(p -> flip(p, 100))));
      cases.add(Arguments.of(check, "altered end", each(p -> flip(p, p.length - 1))));
      cases.add(Arguments.of(check, "cut", each(p -> Arrays.copyOf(p, p.length - 1))));
      cases.add(Arguments.of(check, "longer", each(p -> Arrays.copyOf(p, p.length + 1))));
      cases.add(Arguments.of(check, "empty", each(p -> new byte[0])));
      cases.add(Arguments.of(check, "unknown flag", each(p -> with(p, 0, p[0] | 0x80))));
      for (int lowExponent : new int[] {0, 1, 2, 5}) {
        cases.add(Arguments.of(check, "e_low " + lowExponent, each(p -> with(p, 7, lowExponent))));
      }
      cases.add(Arguments.of(check, "swapped", (UnaryOperator<List<Entry>>) BadProofsTest::swap));
    }
    return cases.stream();
  }

  @ParameterizedTest(name = "{0} check, {1}")
  @MethodSource("spoilers")
  void badProofsFallBackAndAreCounted(Check check, String what, UnaryOperator<List<Entry>> spoil) {
    LookupResult result = lookUp(device(spoiling(spoil), check).build(), WWW);
    assertThat(verdict(result)).isEqualTo(truth());
    assertThat(result.checks(Check.FULL)).isEqualTo(RSA_LINKS + ECDSA_LINKS);
    assertThat(result.links())
        .filteredOn(link -> link.proofState() == ProofState.BAD && link.proofFault().isPresent())
        .hasSize(RSA_LINKS + (check == Check.WITNESS && !what.equals("empty") ? ECDSA_LINKS : 0));

    LookupResult strict = lookUp(device(spoiling(spoil), check).requireProofs().build(), WWW);
    assertThat(strict.status()).isEqualTo(Status.BOGUS);
    assertThat(strict.reason().orElseThrow()).contains("proofs are required");
  }

  @ParameterizedTest(name = "{0} check, {1}")
  @MethodSource("spoilers")
  void theBoardFallsBackToo(Check check, String what, UnaryOperator<List<Entry>> spoil)
      throws Exception {
    try (Board board = new Board(spoiling(spoil))) {
      board.hasEntropy = check == Check.WITNESS;
      Board.Result result = board.start().lookUp(WWW);
      assertThat(result.message()).isEqualTo("secure");
      assertThat(result.inFull()).isEqualTo(RSA_LINKS + ECDSA_LINKS);
      board.options += " require-proofs";
      assertThat(board.start().lookUp(WWW).message()).contains("bogus: proofs are required");
    }
  }

  @ParameterizedTest(name = "{0} check, {1}")
  @MethodSource("spoilers")
  void noBadProofCarriesAForgedRecord(Check check, String what, UnaryOperator<List<Entry>> spoil) {
    Transport liar =
        zones.tampering(
            reply -> {
              List<Entry> entries = entries(reply);
              // Only the answer's proof is spoiled, so the walk gets that far.
              entries.set(0, spoil.apply(entries).get(0));
              setOption(reply, encode(entries));
              Dns.edit(reply, record -> Lies.flipLastBit(record, Type.A));
            });
    assertThat(verdict(lookUp(device(liar, check).build(), WWW))).isEqualTo("bogus SERVFAIL []");
    assertThat(onBoth(liar, WWW).status()).isEqualTo(Status.BOGUS);
  }

  @ParameterizedTest
  @EnumSource(names = {"WITNESS", "PAPER"})
  void misnumberedProofsFallBack(Check check) {
    for (int shift : new int[] {1, 1000, 65535}) {
      Transport liar =
          spoiling(all -> all.stream().map(e -> new Entry(e.ordinal + shift, e.proof)).toList());
      LookupResult result = lookUp(device(liar, check).build(), WWW);
      assertThat(verdict(result)).isEqualTo(truth());
      assertThat(result.checks(check)).isZero();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"WITNESS", "PAPER"})
  void aBasePastTheModulusIsABadProof(Check check) {
    // With 1030 bits, base + N still fits.
    ZoneSigner zone = ZoneSigner.generate(Dns.name("odd"), 257, 8, 1030);
    BigInteger n = DnsKeys.rsaKey(zone.key().getKey()).modulus();
    Transport honest =
        zones.lying(Lies.reply("odd DNSKEY", 0, zone.signed(List.of(zone.key())), List.of()));
    Transport liar =
        query -> {
          Message reply = new Message(honest.exchange(query));
          byte[] proof = entries(reply).get(0).proof;
          BigIntegers.asUnsignedByteArray(new BigInteger(1, proof, 8, 129).add(n), proof, 8, 129);
          setOption(reply, encode(List.of(new Entry(0, proof))));
          return reply.toWire();
        };
    Validator device = device(liar, check).anchors(TrustAnchors.of(List.of(zone.key()))).build();
    assertThat(lookUp(device, "odd DNSKEY").links())
        .singleElement()
        .satisfies(link -> assertThat(link.check()).isEqualTo(Check.FULL))
        .satisfies(
            link -> assertThat(link.proofFault().orElseThrow()).contains("base is not below"));
  }

  @Test
  void aGatewayCannotTurnTheWitnessIntoThePapersCheck() {
    Transport liar = spoiling(each(p -> with(Arrays.copyOf(p, 8 + 256), 0, 0)));
    LookupResult result = lookUp(through(liar).build(), WWW);
    assertThat(List.of(Check.values())).map(result::checks).containsExactly(0, 0, 6);
  }

  @Test
  void theGatewayHonoursTheDevicesMinimum() {
    Checker checker = Checker.of(Check.WITNESS).withMinExponent(5);
    LookupResult result = lookUp(through(zones.gateway()).checker(checker).build(), ". SOA");
    // 65541 = 3·7·3121, and the chain of 7 has four steps.
    assertThat(result.links()).map(Link::proofBytes).containsExactly(8 + 5 * 256, 8 + 5 * 256);
    assertThat(result.checks(Check.WITNESS)).isEqualTo(2);
  }

  @Test
  void anOptionCutAnywhereStillGivesTheTruth() {
    for (int length = 0; length < 800; length += length < 20 ? 1 : 97) {
      int kept = length;
      Transport liar =
          zones.tampering(reply -> setOption(reply, Arrays.copyOf(encode(entries(reply)), kept)));
      assertThat(verdict(onBoth(liar, WWW))).isEqualTo(truth());
    }
  }

  @Test
  void randomDamageToTheWireGivesTheTruthOrAFailure() {
    Random random = new Random(11);
    Checker checker = Checker.of(Check.WITNESS);
    for (String question : List.of("a.wild.example.org A", "gone.moved.sha1.org A")) {
      String truth = verdict(lookUp(through(zones.gateway()).build(), question));
      int failures = 0;
      for (int i = 0; i < 600; i++) {
        Transport noisy =
            query -> {
              byte[] wire = zones.gateway().exchange(query);
              // The records come first, and the proofs fill the rest.
              int index = random.nextInt(random.nextInt(8) == 0 ? wire.length : wire.length / 5);
              wire[index] ^= (byte) (1 << random.nextInt(8));
              return wire;
            };
        LookupResult result = lookUp(through(noisy).checker(checker).build(), question);
        if (result.status() == Status.BOGUS || result.status() == Status.ERROR) {
          assertThat(result.answers()).isEmpty();
          failures++;
        } else {
          assertThat(verdict(result)).isEqualTo(truth);
        }
      }
      assertThat(failures).isBetween(50, 550);
    }
  }

  private String truth() {
    return verdict(lookUp(through(zones.gateway()).build(), WWW));
  }

  private static Validator.Builder device(Transport gateway, Check check) {
    return through(gateway).checker(Checker.of(check));
  }

  private Transport spoiling(UnaryOperator<List<Entry>> spoil) {
    return zones.tampering(reply -> setOption(reply, encode(spoil.apply(entries(reply)))));
  }

  private static UnaryOperator<List<Entry>> each(UnaryOperator<byte[]> change) {
    return all -> all.stream().map(e -> new Entry(e.ordinal, change.apply(e.proof))).toList();
  }

  private static List<Entry> swap(List<Entry> entries) {
    List<Entry> swapped = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      swapped.add(new Entry(entries.get(i).ordinal, entries.get((i + 1) % entries.size()).proof));
    }
    return swapped;
  }

  private static List<Entry> entries(Message reply) {
    List<Entry> entries = new ArrayList<>();
    new TreeMap<>(ProofOption.entries(reply))
        .forEach(
            (ordinal, buffer) -> {
              byte[] proof = new byte[buffer.remaining()];
              buffer.get(proof);
              entries.add(new Entry(ordinal, proof));
            });
    return entries;
  }

  private static byte[] encode(List<Entry> entries) {
    ByteBuffer data = ByteBuffer.allocate(Message.MAXLENGTH).put((byte) 1);
    entries.forEach(
        e -> data.putShort((short) e.ordinal).putShort((short) e.proof.length).put(e.proof));
    return Arrays.copyOf(data.array(), data.position());
  }

  private static void setOption(Message reply, byte[] data) {
    List<EDNSOption> options = new ArrayList<>(reply.getOPT().getOptions());
    options.replaceAll(old -> old.getCode() == 65463 ? new GenericEDNSOption(65463, data) : old);
    Record opt = new OPTRecord(1232, 0, 0, ExtendedFlags.DO, options);
    Dns.set(reply, Section.ADDITIONAL, List.of(opt));
  }

  private static byte[] flip(byte[] proof, int index) {
    return with(proof, index, proof[index] ^ 1);
  }

  private static byte[] with(byte[] proof, int index, int value) {
    byte[] copy = proof.clone();
    copy[index] = (byte) value;
    return copy;
  }
}
