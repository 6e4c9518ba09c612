package org.csprop.aq;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.csprop.aq.field.Words;

/** A table in the clear, as the Arduino library reads it from flash. It is as secret as a key. */
public final class FlashTable {
  private final Entries entries;
  private final Peer owner;

  private FlashTable(Entries entries, NodeKey owner) {
    this.entries = entries;
    this.owner = owner.self;
  }

  /** Lays out a table for any receiver. */
  public static FlashTable of(BpvTable table) {
    return new FlashTable(table.entries, table.owner);
  }

  /** Lays out a table for one receiver. */
  public static FlashTable of(DbpvTable table) {
    return new FlashTable(table.entries, table.pairing.own);
  }

  /** Returns the digest of the node that built it. */
  public byte[] ownerDigest() {
    return owner.digest.clone();
  }

  /** Returns the digest of its one receiver. */
  public Optional<byte[]> receiverDigest() {
    return Optional.ofNullable(entries.receiver()).map(receiver -> receiver.digest.clone());
  }

  /**
   * Returns the buckets in order. A bucket holds p and then each coordinate. Each of those is a row
   * for each word, from the lowest, and a row has that word of all the bucket's entries.
   */
  public int[] words() {
    int size = owner.suite.bucketSize;
    int rows = entries.numbers(0).size() * Words.COUNT;
    int[] words = new int[owner.suite.tableSize * rows];
    for (int entry = 0; entry < owner.suite.tableSize; entry++) {
      List<int[]> numbers = entries.numbers(entry);
      for (int row = 0; row < rows; row++) {
        words[(entry / size * rows + row) * size + entry % size] =
            numbers.get(row / Words.COUNT)[row % Words.COUNT];
      }
    }
    return words;
  }

  /** Returns the checksum of the words and the receiver's digest, by which a board finds damage. */
  public int checksum() {
    int sum = 1;
    for (int word : words()) {
      sum = take(sum, word);
    }
    ByteBuffer receiver = ByteBuffer.wrap(receiverDigest().orElse(new byte[0]));
    while (receiver.hasRemaining()) {
      sum = take(sum, receiver.getInt());
    }
    return sum;
  }

  /** The xorshift step of the library's {@code aq/table.cpp}. */
  private static int take(int sum, int word) {
    int next = sum ^ word;
    next ^= next << 1;
    next ^= next >>> 5;
    return next ^ (next << 16);
  }
}
