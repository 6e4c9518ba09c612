package org.csprop.dnssec.testbed;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.spec.ECGenParameterSpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.csprop.dnssec.wire.Query;
import org.csprop.dnssec.wire.Responder;
import org.csprop.ops.anchors.ZoneText;
import org.csprop.rsa.SignaturePropagation;
import org.xbill.DNS.CNAMERecord;
import org.xbill.DNS.DClass;
import org.xbill.DNS.DNSSEC.DNSSECException;
import org.xbill.DNS.DSRecord;
import org.xbill.DNS.Flags;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Rcode;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.Type;

/**
 * The paper's hierarchy: a signed root, com and example.com, each with a fresh key-signing and
 * zone-signing key. It answers for all three at once, so a gateway can use it as its upstream.
 */
public final class Testbed implements Responder {
  private static final String APEX =
      "@ SOA ns.example.com. hostmaster.example.com. 1 7200 900 1209600 3600\n"
          + "@ NS ns.example.com.\n";
  private static final String EXAMPLE =
      "@ A 192.0.2.1\n"
          + "@ TXT \"CSProp testbed\"\n"
          + "ns A 127.0.0.1\n"
          + "www A 192.0.2.1\n"
          + "www AAAA 2001:db8::1\n"
          + "alias CNAME www\n";

  /** Deepest first. */
  private final List<TestZone> zones = new ArrayList<>();

  /** Makes six keys and signs the zones, valid from a day before {@code now} for a year. */
  public Testbed(int bits, BigInteger exponent, Instant now, SecureRandom random) {
    this(() -> SignaturePropagation.keyGen(bits, exponent, random), now);
  }

  /** Returns today's internet in small: an RSA root over zones that are signed with P-256. */
  public static Testbed withEcdsaZones(
      int bits, BigInteger exponent, Instant now, SecureRandom random)
      throws GeneralSecurityException {
    KeyPairGenerator p256 = KeyPairGenerator.getInstance("EC");
    p256.initialize(new ECGenParameterSpec("secp256r1"), random);
    return of(
        () -> SignaturePropagation.keyGen(bits, exponent, random), p256::generateKeyPair, now);
  }

  /** Takes the root's two keys from one supply, and the other four from another. */
  public static Testbed of(Supplier<KeyPair> rootKeys, Supplier<KeyPair> otherKeys, Instant now) {
    Stream<KeyPair> zones = Stream.generate(otherKeys).limit(4);
    Stream<KeyPair> root = Stream.generate(rootKeys).limit(2);
    return new Testbed(Stream.concat(zones, root).iterator()::next, now);
  }

  /** Takes the first six RSA or P-256 keys of a supply: two for each zone, the deepest first. */
  public Testbed(Supplier<KeyPair> keys, Instant now) {
    String content = EXAMPLE;
    try {
      for (String zone : List.of("example.com.", "com.", ".")) {
        Name apex = Name.fromString(zone);
        TestZone signed =
            new TestZone(apex, ZoneText.parse(APEX + content, apex, TestZone.TTL), keys, now);
        zones.add(signed);
        content = zone + " NS ns.example.com.\n" + signed.ds + "\n";
      }
    } catch (IOException | DNSSECException e) {
      throw new IllegalArgumentException("cannot sign with such keys: " + e.getMessage(), e);
    }
  }

  /** Returns the root's trust anchor. */
  public DSRecord anchor() {
    return zones.get(zones.size() - 1).ds;
  }

  @Override
  public byte[] respond(Query query) {
    Record question = query.message().getQuestion();
    if (question.getDClass() != DClass.IN) {
      return query.render(query.newReply(Rcode.REFUSED, List.of()));
    }
    Name name = question.getName();
    int type = question.getType();
    TestZone zone = zoneOf(type == Type.DS && name.labels() > 1 ? new Name(name, 1) : name);

    boolean follows = type != Type.CNAME && type != Type.NSEC && type != Type.ANY;
    List<Record> answer = follows ? zone.get(name, Type.CNAME) : new ArrayList<>();
    if (!answer.isEmpty()) {
      name = ((CNAMERecord) answer.get(0)).getTarget();
    }
    boolean found = answer.addAll(zone.get(name, type));
    Set<Record> authority = found ? new LinkedHashSet<>() : denial(zone, name);

    Message reply = query.newReply(zone.has(name) ? Rcode.NOERROR : Rcode.NXDOMAIN, List.of());
    reply.getHeader().setFlag(Flags.AA);
    if (!query.wantsDnssec()) {
      answer.removeIf(record -> record.getType() == Type.RRSIG);
      authority.removeIf(record -> record.getType() != Type.SOA);
    }
    answer.forEach(record -> reply.addRecord(record, Section.ANSWER));
    authority.forEach(record -> reply.addRecord(record, Section.AUTHORITY));
    return query.render(reply);
  }

  private TestZone zoneOf(Name name) {
    return zones.stream().filter(zone -> name.subdomain(zone.apex)).findFirst().orElseThrow();
  }

  private static Set<Record> denial(TestZone zone, Name name) {
    Set<Record> records = new LinkedHashSet<>(zone.get(zone.apex, Type.SOA));
    records.addAll(zone.nsecFor(name));
    int missingLabels = 0;
    while (!zone.has(new Name(name, missingLabels))) {
      missingLabels++;
    }
    if (missingLabels > 0) {
      records.addAll(zone.nsecFor(name.wild(missingLabels)));
    }
    return records;
  }
}
