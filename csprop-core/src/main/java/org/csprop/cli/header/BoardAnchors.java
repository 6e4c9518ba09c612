package org.csprop.cli.header;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.csprop.ops.anchors.AnchorFormats;
import org.xbill.DNS.DClass;
import org.xbill.DNS.DNSKEYRecord;
import org.xbill.DNS.DNSSEC.Digest;
import org.xbill.DNS.DSRecord;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;

/** Writes the DNS root's anchors as the data of DS records, which is how a board takes them. */
final class BoardAnchors {
  private static final Set<Integer> ALGORITHMS = Set.of(5, 7, 8, 10, 13, 14, 15, 16);
  private static final Map<Integer, Integer> DIGEST_SIZES =
      Map.of(Digest.SHA1, 20, Digest.SHA256, 32, Digest.SHA384, 48);

  private BoardAnchors() {}

  static void define(HeaderText out, String text) {
    // Having no logger's backend is no fault here, and dnsjava would make SLF4J say that it is.
    System.setProperty("slf4j.internal.verbosity", "ERROR");
    Set<DSRecord> anchors = new LinkedHashSet<>();
    List<Record> records = AnchorFormats.parse(text);
    // A whole DNSKEY set has zone-signing keys too, which are not kept safe for a board's lifetime.
    boolean hasEntryKey = records.stream().anyMatch(BoardAnchors::isEntryKey);
    for (Record record : records) {
      if (record instanceof DSRecord
          || (record instanceof DNSKEYRecord && (isEntryKey(record) || !hasEntryKey))) {
        add(anchors, record);
      }
    }
    if (anchors.isEmpty()) {
      throw new IllegalArgumentException(
          "it has no key or certificate, and no DS or DNSKEY record that a board can use");
    }
    List<String> arrays = new ArrayList<>();
    for (DSRecord ds : anchors) {
      out.comment("Key tag " + ds.getFootprint());
      arrays.add(out.array(String.valueOf(arrays.size()), ds.rdataToWireCanonical()));
    }
    out.list("csprop::Bytes", arrays);
  }

  private static void add(Set<DSRecord> anchors, Record record) {
    if (!record.getName().equals(Name.root)) {
      throw new IllegalArgumentException(
          "it has an anchor for " + record.getName() + ", and a board takes only the root's");
    }
    if (record.getDClass() != DClass.IN
        || (record instanceof DNSKEYRecord && !maySign((DNSKEYRecord) record))) {
      return;
    }
    DSRecord ds =
        record instanceof DSRecord
            ? (DSRecord) record
            : new DSRecord(Name.root, DClass.IN, 0, Digest.SHA256, (DNSKEYRecord) record);
    Integer size = DIGEST_SIZES.get(ds.getDigestID());
    if (size != null && size != ds.getDigest().length) {
      throw new IllegalArgumentException(
          "the digest of anchor " + ds.getFootprint() + " does not have " + size + " bytes");
    }
    if (size != null && ALGORITHMS.contains(ds.getAlgorithm())) {
      anchors.add(ds);
    }
  }

  private static boolean isEntryKey(Record record) {
    return record instanceof DNSKEYRecord
        && (((DNSKEYRecord) record).getFlags() & DNSKEYRecord.Flags.SEP_KEY) != 0;
  }

  private static boolean maySign(DNSKEYRecord key) {
    int flags = key.getFlags() & (DNSKEYRecord.Flags.ZONE_KEY | DNSKEYRecord.Flags.REVOKE);
    return flags == DNSKEYRecord.Flags.ZONE_KEY
        && key.getProtocol() == DNSKEYRecord.Protocol.DNSSEC;
  }
}
