package org.csprop.bench.page;

import static org.csprop.bench.rig.Exponents.CURVES;
import static org.csprop.bench.rig.Exponents.PAPERS;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.csprop.aq.AqRows;
import org.csprop.bench.curve.EcdsaRows;
import org.csprop.bench.dnssec.LookupRows;
import org.csprop.bench.page.Speeds.Ratio;
import org.csprop.bench.results.Profile;
import org.csprop.bench.results.Results;
import org.csprop.bench.rig.Label;
import org.csprop.bench.tls.HandshakeKind;
import org.csprop.bench.tls.HandshakeRows;

/** The sections that give each subject's rows in full. */
final class Subjects {
  private static final Map<HandshakeKind, String> HANDSHAKES =
      Map.of(
          HandshakeKind.TLS13,
          "TLS 1.3",
          HandshakeKind.ECDHE,
          "TLS 1.2 with ECDHE",
          HandshakeKind.RSA,
          "TLS 1.2 with RSA key exchange");

  private final Results results;
  private final Speeds speeds;

  Subjects(Results results) {
    this.results = results;
    speeds = new Speeds(results);
  }

  Section lookups() {
    Section section =
        new Section(
            "A cold DNSSEC lookup",
            "The device validates www.example.com from the root with no key cached: three zones and"
                + " six RSA-2048 signatures. dnsjava is its stock validator, which asks six"
                + " questions where ours asks one. 'full' is ours with no proofs.",
            "The live rows follow the paper's figure 5. The network's time includes the resolver's,"
                + " and with its cache off, that fetches every record and makes every proof"
                + " afresh. Both validators ask over a TCP connection that is already open.");
    section.add(
        speeds.table(
            "The device's work alone, replayed from memory",
            results.labels("dnssec", LookupRows.REPLAYED),
            Ratio.FASTER));
    section.add(
        speeds.table(
            "The same with P-256 zones under the RSA root, as under com",
            results.labels("dnssec", LookupRows.ECDSA_ZONES),
            Ratio.FASTER));
    for (String group : List.of(LookupRows.CACHE_ON, LookupRows.CACHE_OFF)) {
      for (String zones : List.of("", LookupRows.ON_ECDSA)) {
        addLive(
            section, "Live, resolver's " + group + zones, results.labels("dnssec", group + zones));
      }
    }
    return section;
  }

  Section handshakes() {
    Section section =
        new Section(
            "A TLS handshake",
            "The chain has three RSA-2048 signatures, and the handshake adds a signature or an"
                + " encryption. 'stock' is Bouncy Castle's client with the JDK's trust manager,"
                + " 'stockEcdsa' is the same with ECDHE and P-256 throughout, and 'full' is ours"
                + " with no proofs. Neither side pays for Bouncy Castle's primality test.",
            "With the chain cached, both sides skip its signatures. Ours also skips parsing it and"
                + " validating its path, which owes nothing to proofs: compare with 'full'.",
            "The live rows are first contacts, and follow the paper's figure 7. ClientHello is the"
                + " device's time until it has sent that message, ServerHello its time from then"
                + " until it answers the server's flight, and Finished the rest. 'origin' and"
                + " 'gateway' are its waits for them. TCP is connected before the timer starts, to"
                + " both.",
            "The origin sends each message as soon as it is made, so both clients check the chain"
                + " while it signs. Ours then asks the gateway twice.");
    for (HandshakeKind kind : HandshakeRows.REPLAYED) {
      addHandshake(section, HANDSHAKES.getOrDefault(kind, kind.name()), kind, "");
    }
    addHandshake(
        section,
        "TLS 1.3 with a P-256 leaf, a P-384 intermediate and an RSA-4096 root",
        HandshakeKind.TLS13,
        HandshakeRows.ON_ECDSA);
    return section;
  }

  Section signatures() {
    Section section =
        new Section(
            "One operation, by key size",
            "A verification is SHA-256 of 128 bytes with PKCS#1 v1.5, from the bytes of the"
                + " signature or proof to the verdict. OpenSSL's rows are its own speed command,"
                + " run between the JVMs. That hashes no message and has no RSA-8192.",
            "'full' is our own verifier with no proof. 'paper' with e = 65537 gets no help from a"
                + " gateway either.",
            "An encryption is RSA-OAEP of 32 bytes. 'paper' is the device's half.");
    List<Label> verify = results.labels("signature", "verify");
    List<Label> drawn =
        verify.stream()
            .filter(label -> label.exponent != CURVES && label.exponent != PAPERS)
            .collect(Collectors.toList());
    results
        .profiles()
        .forEach(profile -> section.add(speeds.bySize("Verification", drawn, profile)));
    section.add(speeds.table("Verification", verify, Ratio.FASTER));
    return section.add(
        speeds.table("Encryption", results.labels("signature", "encrypt"), Ratio.FASTER));
  }

  Section ecdsa() {
    return new Section(
            "One ECDSA signature",
            "A 128-byte message, from the bytes of the signature and its proof to the verdict. A"
                + " new key is decoded each time. For a known key Bouncy Castle keeps its tables.",
            "'prove' is the gateway's time for one proof, and 'refuse' its time to find that a"
                + " signature is false.")
        .add(speeds.table("A new key", results.labels("ecdsa", EcdsaRows.NEW_KEY), Ratio.FASTER))
        .add(
            speeds.table("A known key", results.labels("ecdsa", EcdsaRows.KNOWN_KEY), Ratio.FASTER))
        .add(speeds.table("Proving", results.labels("ecdsa", EcdsaRows.PROVING), Ratio.SLOWER));
  }

  Section gateway() {
    return new Section(
            "What a proof costs",
            "The gateway's time for one proof with nothing cached, also counted in the JDK's"
                + " ordinary verifications. 'drawPrime' is the device's secret, drawn at start-up"
                + " and then hourly.")
        .add(speeds.table("Proving", results.labels("signature", "prove"), Ratio.SLOWER));
  }

  Section aq() {
    return new Section(
            "AQ and BPV",
            "An exchange's row is one side's work, and the others are the sender's for 32 bytes."
                + " Each is set against the certified row above it. At first contact every row"
                + " checks a certificate or derives a key, except AqDbpv and the Comb rows that"
                + " seal, which did so when their table was built. The Wnaf rows are the baselines"
                + " with variable-time multiplication. On P-256, table draws use this library's own"
                + " field arithmetic, which is faster than the Bouncy Castle arithmetic of the"
                + " rest.")
        .add(
            speeds.table(
                "P-256 at first contact", results.labels("aq", "AqBench, .*"), Ratio.FASTER))
        .add(
            speeds.table(
                "P-256 at repeat contact", results.labels("aq", "AqRepeatBench, .*"), Ratio.FASTER))
        .add(
            speeds.table(
                "The paper's unsafe secp192r1 and table, at repeat contact",
                results.labels("aq", "AqUnsafePaperBench, .*"),
                Ratio.FASTER))
        .add(
            speeds.table("Built once, for P-256", results.labels("aq", AqRows.SET_UP), Ratio.NONE));
  }

  Section lake() {
    Section section =
        new Section(
            "LAKE",
            "rsaKeyTransport is the JDK's decryption of a premaster, and opensslPrivate is"
                + " OpenSSL's private-key operation. lakeOnline is the server's whole handshake for"
                + " a client with e = 3, with a one-time key in hand. lakeFromDisk adds the pool,"
                + " with its waits for fsync. No row counts the network.");
    List<Label> server = results.labels("lake", "server");
    List<Label> drawn =
        server.stream()
            .filter(label -> !label.name.matches("lake(Unsafe.*|Puzzle|Offline)"))
            .collect(Collectors.toList());
    results
        .profiles()
        .forEach(profile -> section.add(speeds.bySize("The server's handshake", drawn, profile)));
    section.add(speeds.table("The server", server, Ratio.FASTER));
    return section.add(
        speeds.table(
            "The client, for a chain that it has seen",
            results.labels("lake", "client"),
            Ratio.NONE));
  }

  private void addHandshake(Section section, String name, HandshakeKind kind, String keys) {
    section.add(
        speeds.table(
            name + " at first contact, replayed from memory",
            results.labels("tls", HandshakeRows.group(kind, "first" + keys)),
            Ratio.FASTER));
    section.add(
        speeds.table(
            name + " with the chain cached, replayed from memory",
            results.labels("tls", HandshakeRows.group(kind, "warm" + keys)),
            Ratio.FASTER));
    addLive(
        section, name + ", live", results.labels("tls", HandshakeRows.group(kind, "live" + keys)));
  }

  private void addLive(Section section, String title, List<Label> labels) {
    for (Profile profile : results.profiles()) {
      section.add(speeds.stacked(title, labels, profile)).add(speeds.parts(title, labels, profile));
    }
  }
}
