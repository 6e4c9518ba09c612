package org.csprop.dnssec.survey;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.csprop.rsa.Hash;

/**
 * Counts distinct values in eight bytes each, so that a registry's zone fits in memory. Among 50
 * million, the chance that any two are taken for one is 1 in 15,000.
 *
 * <p>The values are spread over many small arrays. One large array would need room for two copies
 * to grow, and G1 would need that room in one piece.
 */
final class Fingerprints {
  private static final int BUCKETS = 256;
  private static final long[] EMPTY = {};

  private final Bucket[] buckets = new Bucket[BUCKETS];

  Fingerprints() {
    Arrays.setAll(buckets, unused -> new Bucket());
  }

  static long of(byte[] value) {
    return ByteBuffer.wrap(Hash.SHA256.digest(value)).getLong();
  }

  void add(long fingerprint) {
    buckets[(int) fingerprint & (BUCKETS - 1)].add(fingerprint);
  }

  /** Adds the values that are in one set and not in another, and empties both. */
  void takeDifference(Fingerprints these, Fingerprints except) {
    for (int i = 0; i < BUCKETS; i++) {
      buckets[i].addDifference(these.buckets[i], except.buckets[i]);
      these.buckets[i] = new Bucket();
      except.buckets[i] = new Bucket();
    }
  }

  int size() {
    return Arrays.stream(buckets).mapToInt(Bucket::size).sum();
  }

  private static final class Bucket {
    private long[] values = EMPTY;
    private int size;
    private boolean distinct = true;

    void add(long fingerprint) {
      if (size > 0 && values[size - 1] == fingerprint) {
        return;
      }
      if (size == values.length && size() >= values.length - values.length / 8) {
        values = Arrays.copyOf(values, values.length + values.length / 4 + 8);
      }
      values[size++] = fingerprint;
      distinct = false;
    }

    void addDifference(Bucket these, Bucket except) {
      int excepted = except.size();
      for (int i = 0, count = these.size(); i < count; i++) {
        if (Arrays.binarySearch(except.values, 0, excepted, these.values[i]) < 0) {
          add(these.values[i]);
        }
      }
    }

    /** Sorts the values, and drops the repeats. */
    int size() {
      if (!distinct) {
        Arrays.sort(values, 0, size);
        int kept = 1;
        for (int i = 1; i < size; i++) {
          if (values[i] != values[kept - 1]) {
            values[kept++] = values[i];
          }
        }
        size = kept;
        distinct = true;
      }
      return size;
    }
  }
}
