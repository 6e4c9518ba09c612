package org.csprop.dnssec.survey;

import java.io.IOException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.bouncycastle.util.Arrays;
import org.csprop.dnssec.wire.DnssecAlgorithm;
import org.xbill.DNS.DSRecord;
import org.xbill.DNS.Name;

/** Counts delegations and their DS records, in whatever order the records come. */
public final class Delegations {
  static final int MAX_COUNT = 50_000_000;

  private final Fingerprints all = new Fingerprints();
  private final Fingerprints signed = new Fingerprints();
  private final Fingerprints withRsa = new Fingerprints();
  private final Map<Integer, Fingerprints> names = new TreeMap<>();
  private final Map<Integer, Fingerprints> records = new TreeMap<>();
  private final Fingerprints served = new Fingerprints();
  private final Fingerprints apexes = new Fingerprints();
  private final int limit;
  private int added;

  /** The limit is on SOA, NS and DS records together. */
  public Delegations(int limit) {
    this.limit = limit;
  }

  void addSoa(Name owner) throws IOException {
    apexes.add(count(owner));
  }

  public void addNs(Name owner) throws IOException {
    long name = count(owner);
    if (!owner.equals(Name.root)) {
      served.add(name);
    }
  }

  void addDs(DSRecord ds) throws IOException {
    long name = count(ds.getName());
    // The root has no parent, so its DS is a trust anchor.
    if (ds.getName().equals(Name.root)) {
      return;
    }
    all.add(name);
    signed.add(name);
    if (DnssecAlgorithm.isRsa(ds.getAlgorithm())) {
      withRsa.add(name);
    }
    byte[] record = Arrays.concatenate(ds.getName().toWireCanonical(), ds.rdataToWireCanonical());
    names.computeIfAbsent(ds.getAlgorithm(), unused -> new Fingerprints()).add(name);
    records
        .computeIfAbsent(ds.getAlgorithm(), unused -> new Fingerprints())
        .add(Fingerprints.of(record));
  }

  /** Ends a file. Its apex has NS records too, yet only another file can show it delegated. */
  void endFile() {
    all.takeDifference(served, apexes);
  }

  private long count(Name owner) throws IOException {
    if (++added > limit) {
      throw new IOException("there are more SOA, NS and DS records than the limit of " + limit);
    }
    return Fingerprints.of(owner.toWireCanonical());
  }

  int total() {
    return all.size();
  }

  int signed() {
    return signed.size();
  }

  int withRsa() {
    return withRsa.size();
  }

  /** Counts each delegation once for each algorithm among its DS records. */
  SortedMap<Integer, Integer> byAlgorithm() {
    return sizes(names);
  }

  /** Counts as the paper's table 2 does. */
  SortedMap<Integer, Integer> recordsByAlgorithm() {
    return sizes(records);
  }

  private static SortedMap<Integer, Integer> sizes(Map<Integer, Fingerprints> sets) {
    SortedMap<Integer, Integer> sizes = new TreeMap<>();
    sets.forEach((algorithm, set) -> sizes.put(algorithm, set.size()));
    return sizes;
  }
}
