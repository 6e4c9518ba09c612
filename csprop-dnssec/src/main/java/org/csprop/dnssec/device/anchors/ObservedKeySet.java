package org.csprop.dnssec.device.anchors;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.csprop.dnssec.device.validate.Failure;
import org.csprop.dnssec.device.validate.FetchedRecords;
import org.csprop.dnssec.device.validate.LookupBudget;
import org.csprop.dnssec.device.validate.RecordSet;
import org.csprop.dnssec.device.validate.RecordSet.Signature;
import org.csprop.dnssec.device.validate.Settings;
import org.csprop.dnssec.device.validate.SignatureChecker;
import org.csprop.dnssec.device.validate.Weakness;
import org.csprop.dnssec.device.validate.ZoneKey;
import org.csprop.dnssec.wire.DnsKeys;
import org.xbill.DNS.DClass;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DNSKEYRecord.Flags;
import org.xbill.DNS.RRSIGRecord;
import org.xbill.DNS.Record;

/** A trust point's DNSKEY set, and which of the tracked keys have really signed it. */
final class ObservedKeySet {

  private static final Duration LEAST_INTERVAL = Duration.ofHours(1);
  private static final Duration MOST_INTERVAL = Duration.ofDays(15);

  final Instant now;

  /** The keys without the REVOKE bit. They mean nothing unless there is a signer. */
  final Set<DNSKEYRecord> published = new LinkedHashSet<>();

  /** The keys with the REVOKE bit, here without it. The same holds for them. */
  final Set<DNSKEYRecord> flagged = new LinkedHashSet<>();

  /** The trusted keys that signed the set and do not revoke themselves in it. */
  final Map<DNSKEYRecord, RRSIGRecord> signers = new HashMap<>();

  /** The tracked keys that signed the set with their REVOKE bit on, here without it. */
  final Map<DNSKEYRecord, RRSIGRecord> revokers = new HashMap<>();

  private final TrustPoint point;
  private final RecordSet set;
  private final SignatureChecker checker;
  private String fault;

  private ObservedKeySet(TrustPoint point, RecordSet set, SignatureChecker checker, Instant now) {
    this.point = point;
    this.set = set;
    this.checker = checker;
    this.now = now;
    fault = set + ": no trusted key signs it";
  }

  /** Returns only a set that a tracked key has signed, and that is not older than the last one. */
  static ObservedKeySet fetch(Settings settings, TrustPoint point, Instant now) throws Failure {
    LookupBudget budget = new LookupBudget();
    RecordSet set =
        new FetchedRecords(settings, budget).fetchKeys(point.zone).atMost(DnsKeys.MAX_IN_SET);
    SignatureChecker checker = new SignatureChecker(settings, budget, now.getEpochSecond());
    ObservedKeySet sighting = new ObservedKeySet(point, set, checker, now);
    sighting.validator(settings.trustsSha1);
    return sighting;
  }

  /** Returns when the signers last signed. A revoked key's date counts for nothing here. */
  Instant inception() {
    return newest(signers);
  }

  /** Returns the add hold-down of RFC 5011 section 2.4.1. */
  Duration addHoldDown() {
    long ttl = signers.values().stream().mapToLong(RRSIGRecord::getOrigTTL).max().orElse(0);
    return Collections.max(List.of(HoldDown.LEAST, Duration.ofSeconds(ttl)));
  }

  /** Returns the query interval of RFC 5011 section 2.3. */
  Duration queryInterval() {
    Duration interval = signers.isEmpty() ? LEAST_INTERVAL : MOST_INTERVAL;
    for (RRSIGRecord rrsig : signers.values()) {
      long left = rrsig.getExpire().getEpochSecond() - now.getEpochSecond();
      Duration half = Duration.ofSeconds(Math.min(rrsig.getOrigTTL(), left) / 2);
      interval = Collections.min(List.of(interval, half));
    }
    return Collections.max(List.of(LEAST_INTERVAL, interval));
  }

  private void validator(boolean trustsSha1) throws Failure {
    for (Record record : set.records) {
      DNSKEYRecord sent = (DNSKEYRecord) record;
      if (sent.getKey() == null) {
        continue;
      }
      DNSKEYRecord key = unflagged(sent);
      if (!DnsKeys.maySign(key)) {
        continue;
      }
      boolean isFlagged = sent.getFlags() != key.getFlags();
      if (!(isFlagged ? flagged : published).add(key) || !mayCount(key, isFlagged)) {
        continue;
      }
      // What a weak key vouched for would be secure. An RSASHA1 key may still revoke itself.
      Weakness weakness = Weakness.of(key, trustsSha1);
      if (weakness.isWithin(isFlagged ? Weakness.SHA1 : Weakness.NONE)) {
        checkSignatures(new ZoneKey(sent, weakness), key, isFlagged ? revokers : signers);
      } else {
        fault += "; key " + key.getFootprint() + " is RSASHA1 or too short, so it does not count";
      }
    }
    signers.keySet().removeAll(revokers.keySet());
    if (signers.isEmpty() && revokers.isEmpty()) {
      throw Failure.bogus(fault);
    }
    if (newest(signers).isBefore(point.inception) && newest(revokers).isBefore(point.inception)) {
      throw Failure.bogus(
          String.format(
              "%s was signed before the set of %s that the device has seen; it is stale or"
                  + " replayed",
              set, point.inception));
    }
  }

  /** A pending key can vouch for nothing, but it can revoke itself. */
  private boolean mayCount(DNSKEYRecord key, boolean isFlagged) {
    return point.keys.stream()
        .anyMatch(known -> (isFlagged ? !known.isRevoked() : known.isTrusted()) && known.is(key));
  }

  private void checkSignatures(
      ZoneKey sent, DNSKEYRecord key, Map<DNSKEYRecord, RRSIGRecord> found) {
    for (Signature signature : set.signatures) {
      if (sent.isNamedBy(signature.rrsig) && verifies(signature, sent)) {
        found.merge(
            key, signature.rrsig, (a, b) -> a.getTimeSigned().isAfter(b.getTimeSigned()) ? a : b);
      }
    }
  }

  private boolean verifies(Signature signature, ZoneKey key) {
    // RRSIG times wrap, so a clock that is 136 years ahead would see today's signature as valid.
    long age = now.getEpochSecond() - signature.rrsig.getTimeSigned().getEpochSecond();
    if (age != (int) age) {
      fault = set + ": the clock looks wrong: it reads " + now;
      return false;
    }
    RecordSet single = new RecordSet(set.name, set.type);
    single.records.addAll(set.records);
    single.signatures.add(signature);
    try {
      checker.verifyExact(single, point.zone, List.of(key));
      return true;
    } catch (Failure e) {
      fault = e.reason;
      return false;
    }
  }

  private DNSKEYRecord unflagged(DNSKEYRecord key) {
    int flags = key.getFlags() & ~Flags.REVOKE;
    return new DNSKEYRecord(
        point.zone, DClass.IN, 0, flags, key.getProtocol(), key.getAlgorithm(), key.getKey());
  }

  private static Instant newest(Map<DNSKEYRecord, RRSIGRecord> signatures) {
    return signatures.values().stream()
        .map(RRSIGRecord::getTimeSigned)
        .max(Instant::compareTo)
        .orElse(Instant.MIN);
  }
}
