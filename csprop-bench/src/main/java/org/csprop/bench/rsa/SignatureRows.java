package org.csprop.bench.rsa;

import static org.csprop.bench.rig.Exponents.PAPERS;
import static org.csprop.bench.rig.Exponents.USUAL;
import static org.csprop.bench.rig.Workload.BYTES;

import java.security.GeneralSecurityException;
import java.util.List;
import org.csprop.bench.rig.Exponents;
import org.csprop.bench.rig.Workload;
import org.csprop.bench.rig.Workloads;

/** The rows of single public-key operations, at every key size. */
public final class SignatureRows {
  private static final List<Integer> SIZES = List.of(1024, 2048, 3072, 4096, 8192);
  private static final int USUAL_BITS = 2048;
  private static final int PRIMES_PER_SAMPLE = 10;

  private SignatureRows() {}

  /** Adds the groups {@code verify}, {@code encrypt} and {@code prove}. */
  public static void addTo(Workloads rows) throws GeneralSecurityException {
    for (int bits : SIZES) {
      addVerifying(rows.group("verify", bits), bits);
      addEncrypting(rows.group("encrypt", bits), bits);
      addProving(rows.group("prove", bits), bits);
    }
    Workloads.Group usual = rows.group("verify", USUAL_BITS);
    usual
        .add("jdk", PAPERS, Workload.of(verifying(USUAL_BITS, PAPERS)::jdk))
        .size(BYTES, USUAL_BITS / 8);
    rows.group("prove", USUAL_BITS)
        .add("drawPrime", 0, new PrimeBench()::draw)
        .inRunsOf(PRIMES_PER_SAMPLE);
  }

  private static void addVerifying(Workloads.Group group, int bits)
      throws GeneralSecurityException {
    VerifyBench usual = verifying(bits, USUAL);
    group.add("jdk", USUAL, Workload.of(usual::jdk)).size(BYTES, bits / 8);
    group.add("bouncyCastle", USUAL, Workload.of(usual::bouncyCastle)).size(BYTES, bits / 8);
    group.add("full", USUAL, Workload.of(usual::full)).size(BYTES, bits / 8);
    for (long exponent : Exponents.RSA) {
      VerifyBench bench = verifying(bits, exponent);
      group
          .add("witness", exponent, Workload.of(bench::witness))
          .size(BYTES, bench.witnessProof.length);
      group.add("paper", exponent, Workload.of(bench::paper)).size(BYTES, bench.paperProof.length);
    }
  }

  private static void addEncrypting(Workloads.Group group, int bits)
      throws GeneralSecurityException {
    EncryptBench bench = new EncryptBench();
    bench.bits = bits;
    bench.setUp();
    group.add("jdk", USUAL, bench::jdk);
    group.add("bouncyCastle", USUAL, bench::bouncyCastle);
    group.add("paper", PAPERS, bench::paper);
  }

  private static void addProving(Workloads.Group group, int bits) throws GeneralSecurityException {
    group.add("jdkVerify", USUAL, Workload.of(verifying(bits, USUAL)::jdk));
    for (long exponent : Exponents.RSA) {
      ProveBench bench = new ProveBench();
      bench.bits = bits;
      bench.exponent = exponent;
      bench.setUp();
      group.add("witness", exponent, bench::witness);
      if (exponent != USUAL) {
        group.add("paper", exponent, bench::paper);
      }
    }
  }

  private static VerifyBench verifying(int bits, long exponent) throws GeneralSecurityException {
    VerifyBench bench = new VerifyBench();
    bench.bits = bits;
    bench.exponent = exponent;
    bench.setUp();
    return bench;
  }
}
