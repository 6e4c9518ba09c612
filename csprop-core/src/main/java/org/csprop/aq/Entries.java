package org.csprop.aq;

import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.math.ec.FixedPointCombMultiplier;
import org.bouncycastle.util.BigIntegers;
import org.bouncycastle.util.Pack;
import org.csprop.aq.field.Words;
import org.jspecify.annotations.Nullable;

/** The content of a table: secrets p_i, the points p_i·G, and for a receiver the points p_i·Y. */
final class Entries {
  private final AqParameters suite;
  private final @Nullable Peer receiver;
  private final Buckets scalars;
  private final Column ofGenerator;

  /** Empty with no receiver. */
  private final Column ofKey;

  private Entries(
      AqParameters suite,
      @Nullable Peer receiver,
      BigInteger[] scalars,
      ECPoint[] ofGenerator,
      ECPoint[] ofKey) {
    this.suite = suite;
    this.receiver = receiver;
    this.scalars = new Buckets(suite, scalars.length, i -> scalars[i]);
    this.ofGenerator = new Column(suite, ofGenerator);
    this.ofKey = new Column(suite, ofKey);
  }

  static Entries build(NodeKey owner, @Nullable Peer receiver, SecureRandom random) {
    AqParameters suite = owner.self.suite;
    AqWriter use = AqWriter.labelled("nonce entries", suite);
    if (receiver != null) {
      use.bytes(receiver.digest);
    }
    Nonces nonces = owner.nonces(use, random);
    BigInteger[] scalars = new BigInteger[suite.tableSize];
    Arrays.setAll(scalars, i -> nonces.scalar());
    ECPoint[] ofKey = receiver == null ? new ECPoint[0] : multiples(receiver.key, scalars);
    return new Entries(suite, receiver, scalars, multiples(suite.generator, scalars), ofKey);
  }

  /**
   * Opens a stored table. It is sealed under its owner's key, so nobody can hand a node a table of
   * weak secrets, with which one signcrypted message would give that key away.
   */
  static Entries open(ContentKind kind, NodeKey owner, byte[] stored) throws AqException {
    AqParameters suite = owner.self.suite;
    AqReader file = AqReader.of(kind, suite, stored);
    byte[] key = storageKey(kind, owner, file.fixed(Nonces.BLOCK_BYTES));
    String refusal = "the table is damaged, or it was built with another key";
    AqReader in = AqReader.bare(suite, Symmetric.open(key, file.rest(), refusal));
    Peer receiver =
        kind == ContentKind.DBPV_TABLE ? owner.authority().derive(in.name(), in.point()) : null;
    BigInteger[] scalars = new BigInteger[suite.tableSize];
    ECPoint[] ofGenerator = new ECPoint[scalars.length];
    ECPoint[] ofKey = new ECPoint[receiver == null ? 0 : scalars.length];
    for (int i = 0; i < scalars.length; i++) {
      scalars[i] = in.scalar();
      ofGenerator[i] = in.coordinates();
      if (receiver != null) {
        ofKey[i] = in.coordinates();
      }
    }
    in.end();
    if (Arrays.stream(ofGenerator).distinct().count() != ofGenerator.length) {
      // Its draws would repeat too, whatever they are derived from.
      throw new AqException(
          "a broken random generator made the table's entries repeat; build a new table");
    }
    return new Entries(suite, receiver, scalars, ofGenerator, ofKey);
  }

  byte[] seal(ContentKind kind, NodeKey owner, SecureRandom random) {
    AqWriter out = AqWriter.bare(suite);
    if (receiver != null) {
      out.name(receiver.name()).point(receiver.commitment);
    }
    for (int i = 0; i < suite.tableSize; i++) {
      out.bytes(Words.toBytes(scalars.get(i), suite.scalarBytes)).bytes(ofGenerator.get(i).both());
      if (receiver != null) {
        out.bytes(ofKey.get(i).both());
      }
    }
    byte[] content = out.toBytes();
    AqWriter use = AqWriter.labelled("nonce salt", suite).bytes(Symmetric.hash(content));
    byte[] salt = owner.nonces(use, random).block();
    byte[] sealed = Symmetric.seal(storageKey(kind, owner, salt), content);
    return AqWriter.of(kind, suite).bytes(salt).bytes(sealed).toBytes();
  }

  @Nullable Peer receiver() {
    return receiver;
  }

  /** Returns an entry's numbers as {@code Words}: p, the x and y of pG, and any of pY. */
  List<int[]> numbers(int index) {
    List<int[]> numbers = new ArrayList<>(List.of(scalars.get(index)));
    for (Column column : receiver == null ? List.of(ofGenerator) : List.of(ofGenerator, ofKey)) {
      byte[] point = column.get(index).both();
      numbers.add(Words.of(Arrays.copyOf(point, suite.scalarBytes)));
      numbers.add(Words.of(Arrays.copyOfRange(point, suite.scalarBytes, point.length)));
    }
    return numbers;
  }

  /** Sums one entry from each bucket. No branch or index depends on which. */
  Draw draw(Nonces nonces) {
    return new Sum(choices(suite, nonces.block()));
  }

  /** Shares a block's bits among the buckets, from its start. With 64 of 16, each takes four. */
  static int[] choices(AqParameters suite, byte[] block) {
    int bits = Byte.SIZE * block.length / suite.buckets;
    int[] choices = new int[suite.buckets];
    for (int i = 0; i < choices.length; i++) {
      int word = Pack.bigEndianToInt(block, i * bits / Integer.SIZE * Integer.BYTES);
      long share =
          Integer.toUnsignedLong(word << (i * bits % Integer.SIZE) >>> (Integer.SIZE - bits));
      choices[i] = (int) ((share * suite.bucketSize) >>> bits);
    }
    return choices;
  }

  private static ECPoint[] multiples(ECPoint base, BigInteger[] scalars) {
    FixedPointCombMultiplier comb = new FixedPointCombMultiplier();
    ECPoint[] points = new ECPoint[scalars.length];
    Arrays.setAll(points, i -> comb.multiply(base, scalars[i]));
    base.getCurve().normalizeAll(points);
    return points;
  }

  private static byte[] storageKey(ContentKind kind, NodeKey owner, byte[] salt) {
    AqParameters suite = owner.self.suite;
    AqWriter transcript =
        AqWriter.labelled("table", suite).bytes(new byte[] {(byte) kind.code}).bytes(salt);
    byte[] secret = AqWriter.bare(suite).scalar(owner.secret).toBytes();
    return Symmetric.derive(secret, transcript, Symmetric.KEY_BYTES);
  }

  private final class Sum implements Draw {
    private final int[] choices;

    Sum(int[] choices) {
      this.choices = choices;
    }

    @Override
    public BigInteger scalar() {
      return new BigInteger(
          1, times(BigIntegers.asUnsignedByteArray(suite.scalarBytes, BigInteger.ONE)));
    }

    @Override
    public byte[] times(byte[] factor) {
      return suite.scalars.multiply(Scalars.sum(scalars, choices), factor);
    }

    @Override
    public ECPoint timesGenerator() {
      return Sums.of(choices, ofGenerator)[0].toPoint(suite);
    }

    @Override
    public byte[] shared(Peer to) {
      return isFor(to) ? Sums.of(choices, ofKey)[0].compressed() : Draw.super.shared(to);
    }

    @Override
    public byte[][] ephemeralAndShared(Peer to) {
      if (!isFor(to)) {
        return Draw.super.ephemeralAndShared(to);
      }
      Coordinates[] sums = Sums.of(choices, ofGenerator, ofKey);
      return new byte[][] {sums[0].compressed(), sums[1].compressed()};
    }

    private boolean isFor(Peer to) {
      return receiver != null && receiver.key.equals(to.key);
    }
  }
}
