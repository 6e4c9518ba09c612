package org.csprop.lake;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.List;
import org.csprop.bench.rig.Workload;
import org.csprop.bench.rig.Workloads;

/** The rows of {@link LakeBench} at each key size. */
public final class LakeRows {
  /** The key sizes. */
  public static final List<Integer> SIZES = List.of(1024, 2048, 3072, 4096);

  private LakeRows() {}

  /** Adds the groups {@code server} and {@code client}. */
  public static void addTo(Workloads rows) throws GeneralSecurityException, IOException {
    for (int bits : SIZES) {
      LakeBench bench = new LakeBench();
      bench.bits = bits;
      bench.setUp();
      RewoundPool pool = rows.keep(new RewoundPool(bench.parties));
      Shake fromDisk = new Shake(bench.parties, Parties.FULL_SIZES, 3, pool, 0);

      Workloads.Group server = rows.group("server", bits);
      server.add("rsaKeyTransport", 0, bench::rsaKeyTransport);
      server
          .add("lakeOnline", 0, bench::lakeOnline)
          .size(Workload.BYTES, bench.standard().serverBytes());
      server
          .add("lakeFromDisk", 0, fromDisk::serve)
          .after(pool::ensure)
          .inRunsOf(RewoundPool.KEYS)
          .size(Workload.DISK_BYTES, pool.bytesPerKey);
      server.add("lakeClient65537", 0, bench::lakeClient65537);
      server
          .add("lakeUnsafePaperSizes", 0, bench::lakeUnsafePaperSizes)
          .size(Workload.BYTES, bench.withPaperSizes().serverBytes());
      server.add("lakePuzzle", 0, bench::lakePuzzle);
      server.add("lakeOffline", 0, bench::lakeOffline);

      Workloads.Group client = rows.group("client", bits);
      client.add("rsaKeyTransportClient", 0, bench::rsaKeyTransportClient);
      client
          .add("lakeClient", 0, bench::lakeClient)
          .size(Workload.BYTES, bench.standard().clientBytes());
    }
  }
}
