package org.csprop.dnssec.device.validate;

import java.util.ArrayList;
import java.util.List;
import org.csprop.dnssec.wire.DnsKeys;
import org.csprop.dnssec.wire.DsRecords;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DSRecord;
import org.xbill.DNS.ExtendedErrorCodeOption;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;

/**
 * Which keys of a DNSKEY set may sign what, and whether the zone can be secure. It is decided from
 * that set and the DS records alone, so a gateway cannot change it by its choice of RRSIGs. It
 * means nothing until an entry key's signature on the set has been verified.
 *
 * <p>A zone-signing key is one without the SEP flag, or one that a DS names if its algorithm has no
 * such key. A short key authenticates the set only if every DS that counts matches a short key.
 */
final class KeyRoles {
  /** The keys that may authenticate the set. */
  final List<ZoneKey> entryKeys = new ArrayList<>(2);

  private final Name zone;
  private final List<ZoneKey> keys = new ArrayList<>();
  private final Weakness entry;
  private final Weakness signing;

  /** The vouchers are the zone's anchors, or its {@link DsRecords#usable usable} DS records. */
  KeyRoles(RecordSet set, List<DSRecord> vouchers, boolean anchored, boolean trustsSha1)
      throws Failure {
    zone = set.name;
    boolean bySha1 = !trustsSha1 && DsRecords.areAllSha1(vouchers);
    List<DNSKEYRecord> shortKeys = new ArrayList<>(0);
    for (Record record : set.records) {
      DNSKEYRecord dnskey = (DNSKEYRecord) record;
      Weakness weakness = Weakness.of(dnskey, trustsSha1);
      if (DnsKeys.maySign(dnskey) && (bySha1 || !weakness.isSha1)) {
        keys.add(new ZoneKey(dnskey, weakness));
        if (weakness.isShort) {
          shortKeys.add(dnskey);
        }
      }
    }
    // A DS does not show its key's size, so one whose key did not come may be a strong key's.
    entry =
        Weakness.of(
            bySha1, !anchored && !shortKeys.isEmpty() && DsRecords.allMatch(vouchers, shortKeys));
    for (ZoneKey key : keys) {
      if (key.weakness.isWithin(entry) && DsRecords.anyMatches(vouchers, key.record)) {
        entryKeys.add(key);
      }
    }
    if (entryKeys.isEmpty()) {
      throw Failure.bogus(
          String.format(
              "no DNSKEY of %s%s matches its %s",
              zone,
              shortKeys.isEmpty() ? "" : " with 1024 bits or more",
              anchored ? "trust anchor" : "DS records"),
          ExtendedErrorCodeOption.DNSKEY_MISSING);
    }
    signing = ofBestZoneSigningKey();
  }

  /** Returns the keys that are no weaker than the best zone-signing key. */
  List<ZoneKey> dataKeys() {
    return within(signing);
  }

  /** Returns the keys for the DNSKEY, CDS and CDNSKEY sets, which a weaker entry key signs too. */
  List<ZoneKey> keySetKeys() {
    return within(signing.plus(entry));
  }

  /** Returns why nothing that the zone signs is secure, or null if it may be. */
  @Nullable String insecureBecause() {
    Weakness weakness = signing.plus(entry);
    if (weakness.isShort) {
      return zone + " depends on an RSA key of fewer than 1024 bits";
    }
    return weakness.isSha1 ? zone + " depends on RSASHA1, which RFC 9905 makes insecure" : null;
  }

  private Weakness ofBestZoneSigningKey() {
    Weakness best = Weakness.BOTH;
    for (ZoneKey key : keys) {
      if (key.weakness.compareTo(best) < 0 && (!key.hasSepFlag() || isCombined(key))) {
        best = key.weakness;
      }
    }
    return best;
  }

  /** Each algorithm signs all of a zone (RFC 4035 section 2.2), if need be by its entry key. */
  private boolean isCombined(ZoneKey key) {
    for (ZoneKey other : keys) {
      if (!other.hasSepFlag() && other.record.getAlgorithm() == key.record.getAlgorithm()) {
        return false;
      }
    }
    return entryKeys.contains(key);
  }

  private List<ZoneKey> within(Weakness tolerated) {
    List<ZoneKey> counted = new ArrayList<>(keys.size());
    for (ZoneKey key : keys) {
      if (key.weakness.isWithin(tolerated)) {
        counted.add(key);
      }
    }
    return counted;
  }
}
