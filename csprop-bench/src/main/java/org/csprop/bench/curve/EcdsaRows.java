package org.csprop.bench.curve;

import static org.csprop.bench.rig.Exponents.CURVES;
import static org.csprop.bench.rig.Workload.BYTES;

import java.security.GeneralSecurityException;
import java.util.List;
import org.csprop.bench.rig.Workload;
import org.csprop.bench.rig.Workloads;
import org.csprop.rsa.ProofException;

/** The rows of single ECDSA signatures, on both curves. */
public final class EcdsaRows {
  /** The group whose verifiers decode their key each time. */
  public static final String NEW_KEY = "ECDSA, new key";

  /** The group whose verifiers keep their key, with any tables for it. */
  public static final String KNOWN_KEY = "ECDSA, known key";

  /** The group of the gateway's work. */
  public static final String PROVING = "ECDSA, proving";

  private EcdsaRows() {}

  /** Adds the three groups. */
  public static void addTo(Workloads rows) throws GeneralSecurityException, ProofException {
    for (int bits : List.of(256, 384)) {
      EcdsaBench bench = new EcdsaBench();
      bench.bits = bits;
      bench.setUp();
      int signature = meanLength(bench.signatures);
      int proof = meanLength(bench.proofs);

      Workloads.Group group = rows.group(NEW_KEY, bits);
      group
          .add("bouncyCastleNewKey", CURVES, Workload.of(bench::bouncyCastleNewKey))
          .size(BYTES, signature);
      group.add("witnessNewKey", CURVES, Workload.of(bench::witnessNewKey)).size(BYTES, proof);

      group = rows.group(KNOWN_KEY, bits);
      group.add("bouncyCastle", CURVES, Workload.of(bench::bouncyCastle)).size(BYTES, signature);
      group.add("jdk", CURVES, Workload.of(bench::jdk)).size(BYTES, signature);
      group.add("full", CURVES, Workload.of(bench::full)).size(BYTES, signature);
      group.add("witness", CURVES, Workload.of(bench::witness)).size(BYTES, proof);

      group = rows.group(PROVING, bits);
      group.add("bouncyCastle", CURVES, Workload.of(bench::bouncyCastle));
      // Half of all signatures take a second try, so one call is no fair sample.
      group.add("prove", CURVES, bench::prove).inRunsOf(bench.signatures.size());
      group.add("refuse", CURVES, bench::refuse);
    }
  }

  private static int meanLength(List<byte[]> all) {
    return all.stream().mapToInt(bytes -> bytes.length).sum() / all.size();
  }
}
