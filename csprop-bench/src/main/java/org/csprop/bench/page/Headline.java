package org.csprop.bench.page;

import static org.csprop.bench.page.ComparedRatio.BITS;
import static org.csprop.bench.page.ComparedRatio.handshake;
import static org.csprop.bench.page.ComparedRatio.lookup;
import static org.csprop.bench.page.ComparedRatio.signature;
import static org.csprop.bench.rig.Exponents.CURVES;
import static org.csprop.bench.rig.Exponents.USUAL;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.csprop.bench.curve.EcdsaRows;
import org.csprop.bench.dnssec.LookupRows;
import org.csprop.bench.results.Profile;
import org.csprop.bench.results.Results;
import org.csprop.bench.rig.Label;
import org.csprop.bench.tls.HandshakeKind;
import org.csprop.bench.tls.HandshakeRows;

/** The first section: what the witness check gains, in work and in elapsed time. */
final class Headline {
  static final String TITLE = "Does it pay here?";

  private static final String HANDSHAKE = "A first TLS 1.3 handshake";

  private Headline() {}

  static Section of(Results results) {
    List<ComparedRatio> work = new ArrayList<>();
    Label ecdsa = new Label("ecdsa", EcdsaRows.KNOWN_KEY, 256, "bouncyCastle", CURVES);
    add(work, "One RSA-2048 signature", "the JDK", signature("verify", BITS));
    add(work, "One P-256 signature", "Bouncy Castle", ecdsa);
    add(work, "A cold lookup under com", "dnsjava", lookup(LookupRows.ECDSA_ZONES, USUAL));
    add(work, HANDSHAKE, "Bouncy Castle", firstContact("first"));
    List<ComparedRatio> elapsed = new ArrayList<>();
    for (String cache : List.of(LookupRows.CACHE_ON, LookupRows.CACHE_OFF)) {
      add(
          elapsed,
          "A cold lookup under com, resolver's " + cache,
          "dnsjava",
          lookup(cache + LookupRows.ON_ECDSA, USUAL));
    }
    add(elapsed, HANDSHAKE, "Bouncy Castle", firstContact("live"));
    Section section =
        new Section(
            TITLE,
            "The witness check beside its peers, and beside our own code with no proofs, which"
                + " shows what the gateway adds. The chains are like the internet's: ECDSA below an"
                + " RSA root with e = 65537. Elapsed time adds the waits for the gateway and the"
                + " origin. For slower links, see 'Link speed'.");
    results.profiles().forEach(profile -> section.add(chart(results, work, profile)));
    section.add(table(results, "The device's own work, times faster", work));
    return section.add(table(results, "Elapsed time, times faster", elapsed));
  }

  /** Sets one job against its peer in Java, OpenSSL if that was measured, and no proofs. */
  private static void add(List<ComparedRatio> claims, String job, String peer, Label baseline) {
    long e = baseline.exponent;
    claims.add(new ComparedRatio(job, peer, baseline, "witness", e));
    claims.add(
        new ComparedRatio(job, "native OpenSSL", baseline.sibling("openssl", e), "witness", e));
    claims.add(new ComparedRatio(job, "no proofs", baseline.sibling("full", e), "witness", e));
  }

  private static Label firstContact(String setting) {
    return handshake(HandshakeKind.TLS13, setting + HandshakeRows.ON_ECDSA, "stock", USUAL);
  }

  private static Chart chart(Results results, List<ComparedRatio> claims, Profile profile) {
    Chart chart =
        new Chart(
            Chart.Style.BARS,
            "The device's work with the witness check, " + profile.title,
            "Times faster");
    for (ComparedRatio claim : claims) {
      claim
          .ours(results, profile)
          .ifPresent(gain -> chart.add("Against " + claim.what, claim.source, gain.value));
    }
    return chart;
  }

  private static Table table(Results results, String caption, List<ComparedRatio> claims) {
    Map<String, Function<ComparedRatio, Cell>> columns = new LinkedHashMap<>();
    columns.put("Work", claim -> Cell.words(claim.source));
    columns.put("Against", claim -> Cell.words(claim.what));
    ComparedRatio.addOurs(results, columns);
    return Table.of(
        caption,
        claims.stream().filter(claim -> claim.isMeasured(results)).collect(Collectors.toList()),
        columns);
  }
}
