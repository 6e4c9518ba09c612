package org.csprop.lake;

import static org.csprop.bench.rig.Exponents.USUAL;

import java.io.IOException;
import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import org.csprop.bench.rig.Microbenchmark;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * LAKE beside RSA key transport, with no network. The server's, the CA's and the client's keys all
 * have {@code bits} bits.
 */
@Warmup(iterations = 4, time = 1)
@Fork(1)
public class LakeBench extends Microbenchmark {
  @Param("2048")
  int bits;

  Parties parties;
  private Cipher decryption;
  private byte[] premaster;
  private Shake standard;
  private Shake withUsualExponent;
  private Shake withPaperSizes;
  private Shake puzzling;

  /** A pool on disk, which is put back untimed when it runs out. */
  @State(Scope.Thread)
  public static class Disk {
    private RewoundPool pool;
    private Shake shake;

    /** Makes the pool. */
    @Setup
    public void fill(LakeBench bench) throws GeneralSecurityException, IOException {
      pool = new RewoundPool(bench.parties);
      shake = new Shake(bench.parties, Parties.FULL_SIZES, 3, pool, 0);
    }

    /** Makes sure that there is a key. */
    @Setup(Level.Invocation)
    public void refill() throws IOException {
      pool.ensure();
    }

    /** Removes the pool. */
    @TearDown
    public void remove() throws IOException {
      pool.close();
    }
  }

  /** Makes the keys, and checks that each handshake completes. */
  @Setup
  public void setUp() throws GeneralSecurityException, IOException {
    parties = new Parties(bits);
    decryption = Cipher.getInstance("RSA/ECB/PKCS1Padding");
    decryption.init(Cipher.DECRYPT_MODE, parties.server.key());
    premaster = parties.transportPremaster();
    standard = Shake.inMemory(parties, Parties.FULL_SIZES, 3, 0);
    withUsualExponent = Shake.inMemory(parties, Parties.FULL_SIZES, USUAL, 0);
    withPaperSizes = Shake.inMemory(parties, Parties.unsafePaperSizes(bits), 3, 0);
    puzzling = Shake.inMemory(parties, Parties.FULL_SIZES, 3, 1);
  }

  /** The baseline: the JDK's decryption of a premaster, and none of the rest of TLS. */
  @Benchmark
  public byte[] rsaKeyTransport() throws GeneralSecurityException {
    return decryption.doFinal(premaster);
  }

  /** The server's whole handshake for a client with e = 3, once it has a one-time key in hand. */
  @Benchmark
  public Object lakeOnline() throws IOException {
    return standard.serve();
  }

  /** The same with a pool on disk. This is elapsed time, so it counts the waits for fsync. */
  @Benchmark
  public Object lakeFromDisk(Disk disk) throws IOException {
    return disk.shake.serve();
  }

  /** The server's handshake for a client with e = 65537. */
  @Benchmark
  public Object lakeClient65537() throws IOException {
    return withUsualExponent.serve();
  }

  /** The server's handshake with the paper's truncated signatures, which are not safe. */
  @Benchmark
  public Object lakeUnsafePaperSizes() throws IOException {
    return withPaperSizes.serve();
  }

  /** What a hello costs a server that answers it with a puzzle. */
  @Benchmark
  public Object lakePuzzle() throws IOException {
    return puzzling.serve();
  }

  /** Making and signing one one-time key. */
  @Benchmark
  public Object lakeOffline() {
    return standard.makeKey();
  }

  /** The client's work, for a server whose chain it has seen, with no gateway. */
  @Benchmark
  public Object lakeClient() throws IOException {
    return standard.accept();
  }

  /** The client's share of the baseline: one encryption. */
  @Benchmark
  public byte[] rsaKeyTransportClient() throws GeneralSecurityException {
    return parties.transportPremaster();
  }

  Shake standard() {
    return standard;
  }

  Shake withPaperSizes() {
    return withPaperSizes;
  }
}
