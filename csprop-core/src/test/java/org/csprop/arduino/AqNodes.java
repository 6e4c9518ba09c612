package org.csprop.arduino;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.math.ec.ECPoint;
import org.csprop.aq.AqException;
import org.csprop.aq.Authority;
import org.csprop.aq.BpvTable;
import org.csprop.aq.DbpvTable;
import org.csprop.aq.NodeKey;
import org.csprop.aq.Pairing;
import org.csprop.cli.aq.AqCommand;
import org.csprop.ops.Pem;
import org.csprop.rsa.Hash;
import org.csprop.testkit.Native;
import org.csprop.testkit.Run;
import org.csprop.testkit.ecdsa.PlainCurve;

/** Seeded keys and tables. The board is Alice, and Java is Bob. */
final class AqNodes {
  static final SecureRandom RANDOM = seeded();
  static final byte[] MESSAGE = "21.5 degrees".getBytes(UTF_8);
  static final byte[] CONTEXT = "alice".getBytes(UTF_8);
  static final BigInteger ORDER = PlainCurve.P256.n;
  static final ECPoint G = CustomNamedCurves.getByName("secp256r1").getG();

  static final Authority AUTHORITY = Authority.create(RANDOM);
  static final NodeKey ALICE = AUTHORITY.issue("alice", RANDOM);
  static final NodeKey BOB = AUTHORITY.issue("bob", RANDOM);
  static final NodeKey CAROL = AUTHORITY.issue("carol", RANDOM);
  static final Authority OTHER = Authority.create(RANDOM);
  static final NodeKey FALSE_BOB = OTHER.issue("bob", RANDOM);
  static final BpvTable GENERAL = BpvTable.build(ALICE, RANDOM);
  static final DbpvTable DESIGNATED = designated();

  private static boolean hasHeaders;

  private AqNodes() {}

  static Pairing pair(NodeKey own, NodeKey peer) throws AqException {
    return own.pairWith(peer.identity());
  }

  static BigInteger secretOf(NodeKey key) {
    return new BigInteger(1, key.toBytes(), 4, 32);
  }

  static byte[] digestOf(NodeKey key) {
    byte[] bytes = key.toBytes();
    byte[] input = join(label("identity"), Arrays.copyOfRange(bytes, 36, bytes.length));
    return Hash.SHA256.digest(input);
  }

  static byte[] label(String purpose) {
    String name = "CSProp AQ 1 " + purpose;
    return ((char) name.length() + name + "\1").getBytes(UTF_8);
  }

  static byte[] join(byte[]... parts) {
    return org.bouncycastle.util.Arrays.concatenate(parts);
  }

  /** Returns a copy with other bytes at an offset. */
  static byte[] with(byte[] whole, int offset, byte[] part) {
    byte[] changed = whole.clone();
    System.arraycopy(part, 0, changed, offset, part.length);
    return changed;
  }

  static byte[] flipped(byte[] whole, int index) {
    return with(whole, index, new byte[] {(byte) (whole[index] ^ 1 << index % 8)});
  }

  /** Infinity, a bad first byte, an x of no point, and the x of a point with the prime added. */
  static List<byte[]> badPoints() {
    PlainCurve curve = PlainCurve.P256;
    return List.of(
        new byte[33],
        with(G.getEncoded(true), 0, new byte[] {4}),
        join(new byte[] {2}, curve.bytes(BigInteger.ONE)),
        join(new byte[] {2}, curve.bytes(curve.firstFrom(BigInteger.ONE).x().add(curve.p))));
  }

  /** Returns a generator that always gives these bytes. */
  static SecureRandom giving(byte[] fresh) {
    return new SecureRandom() {
      @Override
      public void nextBytes(byte[] bytes) {
        System.arraycopy(fresh, 0, bytes, 0, bytes.length);
      }
    };
  }

  /** Writes the files of {@code csprop.jar aq} for Alice and Bob. */
  static void writeFiles(Path dir) throws IOException {
    for (NodeKey key : List.of(ALICE, BOB)) {
      String name = key.identity().name();
      Files.write(dir.resolve(name + ".key"), Pem.write("CSPROP AQ NODE KEY", key.toBytes()));
      Files.write(
          dir.resolve(name + ".pub"), Pem.write("CSPROP AQ IDENTITY", key.identity().toBytes()));
    }
    Files.write(dir.resolve("General.table"), GENERAL.toBytes(RANDOM));
    Files.write(dir.resolve("Designated.table"), DESIGNATED.toBytes(RANDOM));
  }

  /** Runs {@code aq header} on those files. */
  static void writeHeader(Path dir, String table, String constant, Path out) {
    Run.inProcess(
            new AqCommand(),
            List.of("header", "--key", dir.resolve("alice.key"), "--to", "bob"),
            List.of("--peer", dir.resolve("bob.pub"), "--table", dir.resolve(table + ".table")),
            List.of("--constant", constant, "--out", out))
        .ok();
  }

  /** Gives the driver its headers. One that has not changed keeps its time, and so its builds. */
  static synchronized void writeDriversHeaders() {
    if (hasHeaders) {
      return;
    }
    Path dir = Native.LIBRARY.resolve("../build/nodes").normalize();
    // The tests' other JVM writes the same headers.
    try (FileChannel lock =
        FileChannel.open(
            Files.createDirectories(dir).resolve("lock"),
            StandardOpenOption.CREATE,
            StandardOpenOption.WRITE)) {
      lock.lock();
      writeFiles(dir);
      Path fresh = dir.resolve("fresh");
      Files.deleteIfExists(fresh);
      for (String table : List.of("General", "Designated")) {
        writeHeader(dir, table, "k" + table, fresh);
        Path header = dir.resolve(table + ".h");
        if (!Files.exists(header) || Files.mismatch(fresh, header) >= 0) {
          Files.write(header, Files.readAllBytes(fresh));
        }
        Files.delete(fresh);
      }
      hasHeaders = true;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static DbpvTable designated() {
    try {
      return DbpvTable.build(pair(ALICE, BOB), RANDOM);
    } catch (AqException e) {
      throw new IllegalStateException(e);
    }
  }

  private static SecureRandom seeded() {
    try {
      SecureRandom random = SecureRandom.getInstance("SHA1PRNG");
      random.setSeed(7);
      return random;
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
