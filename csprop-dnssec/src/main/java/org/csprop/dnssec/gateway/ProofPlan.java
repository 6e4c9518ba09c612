package org.csprop.dnssec.gateway;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.csprop.dnssec.gateway.source.Answer;
import org.csprop.dnssec.wire.DnsKeys;
import org.csprop.dnssec.wire.DnssecAlgorithm;
import org.csprop.dnssec.wire.DsRecords;
import org.csprop.proof.Wanted;
import org.csprop.rsa.ProofException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DSRecord;
import org.xbill.DNS.Name;
import org.xbill.DNS.RRSIGRecord;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** Works out which signatures of a reply the device will use, and so which to prove first. */
final class ProofPlan {
  private static final Logger LOG = LoggerFactory.getLogger(ProofPlan.class);
  private static final int MAX_KEYS_PER_TAG = 4;

  /** Each choice lists signatures that serve equally, of which one proof is enough. */
  private final List<List<ProofCandidate>> needed = new ArrayList<>();

  /** The other RSA signatures, which a device with other keys or another time may turn to. */
  private final List<List<ProofCandidate>> spare = new ArrayList<>();

  /** The RSA signatures of NS sets and glue, and those of zone-signing keys on DNSKEY sets. */
  private final List<List<ProofCandidate>> unlikely = new ArrayList<>();

  private final ChainLookups lookups;
  private final ProofService prover;
  private final Wanted wanted;
  private final List<SignedSet> sets;
  private boolean shed;

  /**
   * Finds the key for each signature, and makes no proof yet.
   *
   * @param known a zone whose keys in the chain need no proof
   */
  ProofPlan(
      ChainLookups lookups,
      ProofService prover,
      Answer reply,
      Wanted wanted,
      Optional<Name> known) {
    this.lookups = lookups;
    this.prover = prover;
    this.wanted = wanted;
    sets = SignedSet.in(reply);
    for (SignedSet set : sets) {
      if (set.type == Type.DNSKEY && !set.isAnswer && known.equals(Optional.of(set.name))) {
        continue;
      }
      if (set.isRead) {
        choose(set, candidates(set));
      } else if (!wanted.ecdsa) {
        candidates(set).forEach(candidate -> unlikely.add(List.of(candidate)));
      }
    }
  }

  /**
   * Returns the choices, from the one that matters most. RSA goes first, since a device may require
   * it. P-384 saves more for each byte than P-256.
   *
   * @param withSpares whether the device may refuse a set if the plan has guessed its key wrongly
   */
  List<List<ProofCandidate>> choices(boolean withSpares) {
    List<List<ProofCandidate>> all = new ArrayList<>(needed);
    if (withSpares) {
      all.addAll(spare);
    }
    all.sort(Comparator.comparingInt(choice -> rank(choice.get(0))));
    if (withSpares) {
      all.addAll(unlikely);
    }
    return all;
  }

  /** Tells whether a signature was left out only because the gateway was busy. */
  boolean hasShed() {
    return shed;
  }

  private void choose(SignedSet set, List<ProofCandidate> candidates) {
    candidates.sort(ProofCandidate.BEST_FIRST);
    List<ProofCandidate> usable = new ArrayList<>(candidates);
    SignedSet ds = set.type == Type.DNSKEY ? find(set.name, Type.DS) : null;
    if (ds != null) {
      // A device refuses a larger DS set, and each record may cost a hash.
      List<Record> records = ds.records();
      List<DSRecord> vouchers =
          DsRecords.usable(
              records.subList(0, Math.min(records.size(), DnsKeys.MAX_IN_SET)),
              /* trustsSha1= */ false);
      IdentityHashMap<DNSKEYRecord, Boolean> isVouchedFor = new IdentityHashMap<>();
      usable.removeIf(
          each ->
              !isVouchedFor.computeIfAbsent(
                  each.dnskey, key -> DsRecords.anyMatches(vouchers, key)));
    } else if (set.type == Type.DNSKEY && usable.stream().anyMatch(ProofCandidate::hasSepFlag)) {
      usable.removeIf(candidate -> !candidate.hasSepFlag());
    }
    // Only the device knows its anchors, so any key-signing key may be its way into the zone.
    boolean entersByAnchor = set.type == Type.DNSKEY && ds == null;
    if (entersByAnchor) {
      usable.forEach(candidate -> needed.add(List.of(candidate)));
      candidates.removeAll(usable);
    } else if (!usable.isEmpty()) {
      needed.add(usable);
      candidates.remove(usable.get(0));
    }
    for (ProofCandidate other : candidates) {
      if (other.isRsa()) {
        (set.type == Type.DNSKEY && !other.hasSepFlag() ? unlikely : spare).add(List.of(other));
      }
    }
  }

  /** Wire order puts the answer before the chain, whose links a device can ask for again. */
  private static int rank(ProofCandidate candidate) {
    return candidate.isRsa() ? Integer.MIN_VALUE + candidate.ordinal : -candidate.size;
  }

  private @Nullable SignedSet find(Name name, int type) {
    return sets.stream()
        .filter(set -> set.isRead && set.type == type && set.name.equals(name))
        .findFirst()
        .orElse(null);
  }

  private List<ProofCandidate> candidates(SignedSet set) {
    List<ProofCandidate> found = new ArrayList<>(1);
    for (int i = 0; i < set.signatures.size() && set.name.subdomain(set.signer); i++) {
      List<DNSKEYRecord> tagged = keysNamedBy(set.signatures.get(i));
      for (DNSKEYRecord dnskey : tagged) {
        try {
          ProofCandidate candidate = new ProofCandidate(set, i, dnskey, wanted);
          // Key tags can collide. ECDSA by the wrong key has no proof, but RSA has a useless one.
          if (!candidate.isRsa()) {
            found.add(candidate);
          } else if (tagged.size() == 1 || prover.queued(candidate::holds)) {
            found.add(candidate);
            break;
          }
        } catch (IllegalArgumentException | ProofException e) {
          LOG.debug("no proof by key {}: {}", dnskey.getFootprint(), e.getMessage());
        } catch (IOException busy) {
          shed = true;
        }
      }
    }
    return found;
  }

  /** It fetches no keys for a kind of signature that the device wants no proof of. */
  private List<DNSKEYRecord> keysNamedBy(RRSIGRecord rrsig) {
    if (!DnssecAlgorithm.isProvenFor(rrsig.getAlgorithm(), wanted)) {
      return List.of();
    }
    return lookups.set(rrsig.getSigner(), Type.DNSKEY).stream()
        .filter(DNSKEYRecord.class::isInstance)
        .map(DNSKEYRecord.class::cast)
        .filter(key -> key.getAlgorithm() == rrsig.getAlgorithm())
        .filter(key -> key.getFootprint() == rrsig.getFootprint())
        .limit(MAX_KEYS_PER_TAG)
        .collect(Collectors.toList());
  }
}
