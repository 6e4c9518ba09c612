package org.csprop.dnssec.device.validate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.csprop.dnssec.wire.DnsKeys;
import org.csprop.dnssec.wire.DsRecords;
import org.csprop.ops.anchors.ZoneText;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.DClass;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DNSSEC;
import org.xbill.DNS.DSRecord;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Type;

/** The DS records that a device trusts, by zone. Covers at least one zone. Immutable. */
public final class AnchorSet {
  private final Map<Name, List<DSRecord>> byZone = new HashMap<>();

  /** The newest inceptions in the state that these came from, which have surely passed. */
  public final ClockFloors floors;

  /** Takes the DS and DNSKEY records among these, and throws if a zone has no usable one. */
  public AnchorSet(Collection<? extends Record> records) {
    floors = ClockFloors.NONE;
    for (Record record : records) {
      if (record.getDClass() == DClass.IN
          && (record.getType() == Type.DS || record.getType() == Type.DNSKEY)) {
        List<DSRecord> anchors = byZone.computeIfAbsent(record.getName(), z -> new ArrayList<>());
        if (record instanceof DSRecord) {
          anchors.add(checked((DSRecord) record));
        } else if (DnsKeys.maySign((DNSKEYRecord) record)) {
          DNSKEYRecord key = (DNSKEYRecord) record;
          anchors.add(new DSRecord(key.getName(), DClass.IN, 0, DNSSEC.Digest.SHA256, key));
        }
      }
    }
    for (Record record : records) {
      boolean isChildsWish = record.getType() == Type.CDS || record.getType() == Type.CDNSKEY;
      if (isChildsWish && !byZone.containsKey(record.getName())) {
        throw new IllegalArgumentException(
            record.getName() + " has only CDS or CDNSKEY records; give its DS or DNSKEY");
      }
    }
    if (byZone.isEmpty()) {
      throw new IllegalArgumentException("no trust anchor found: expected a DS or DNSKEY record");
    }
    byZone.replaceAll(AnchorSet::usable);
  }

  /** A zone with an empty list stays anchored, so everything in it is bogus. */
  public AnchorSet(Map<Name, List<DSRecord>> managed, ClockFloors floors) {
    this.floors = floors;
    byZone.putAll(managed);
  }

  /** Returns the built-in anchors of the DNS root. */
  public static AnchorSet root() {
    try (InputStream in = AnchorSet.class.getResourceAsStream("root.ds")) {
      String text = new String(Objects.requireNonNull(in).readAllBytes(), UTF_8);
      return new AnchorSet(ZoneText.parse(text, Name.root, 0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Map<Name, List<DSRecord>> byZone() {
    return Collections.unmodifiableMap(byZone);
  }

  /** Returns the anchors at exactly this name. */
  public List<DSRecord> at(Name zone) {
    return byZone.getOrDefault(zone, List.of());
  }

  /** Tells whether the root is anchored, and by none of the internet's built-in keys. */
  boolean hasPrivateRoot() {
    return byZone.containsKey(Name.root)
        && Collections.disjoint(at(Name.root), root().at(Name.root));
  }

  /** Returns the deepest anchored name at or above this one. */
  public @Nullable Name closest(Name name) {
    Name closest = null;
    for (Name zone : byZone.keySet()) {
      if (name.subdomain(zone) && (closest == null || zone.labels() > closest.labels())) {
        closest = zone;
      }
    }
    return closest;
  }

  private static DSRecord checked(DSRecord ds) {
    int length = DsRecords.digestLength(ds.getDigestID());
    if (length != 0 && ds.getDigest().length != length) {
      throw new IllegalArgumentException(
          String.format(
              "the digest of anchor %d for %s has %d bytes, not %d; copy all of it",
              ds.getFootprint(), ds.getName(), ds.getDigest().length, length));
    }
    return ds;
  }

  /** Unlike a parent's DS set, anchors are all the user's own, so SHA-1 ones stay beside others. */
  private static List<DSRecord> usable(Name zone, List<DSRecord> anchors) {
    anchors.removeIf(ds -> !DsRecords.isSupported(ds));
    if (anchors.isEmpty()) {
      throw new IllegalArgumentException(
          "every anchor for "
              + zone
              + " is revoked or pending, or has an unsupported algorithm or digest");
    }
    return List.copyOf(anchors);
  }
}
