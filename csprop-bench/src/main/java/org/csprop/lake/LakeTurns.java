package org.csprop.lake;

import java.util.ArrayList;
import java.util.List;
import org.csprop.bench.report.Timetable;

/** Times the rows of {@link LakeBench} by turns in one JVM, at each key size. */
public final class LakeTurns {
  private static final int QUICK_CALLS = 200;
  private static final int SLOW_CALLS = 3;

  private LakeTurns() {}

  /** Runs a {@link Timetable}. A row's label is its key size, its name and its bytes. */
  public static void main(String[] args) throws Exception {
    Timetable timetable = new Timetable();
    List<RewoundPool> pools = new ArrayList<>();
    try {
      for (int bits : new int[] {1024, 2048, 3072, 4096}) {
        LakeBench bench = new LakeBench();
        bench.bits = bits;
        bench.setUp();
        RewoundPool pool = new RewoundPool(bench.parties);
        pools.add(pool);
        add(timetable, bench, pool);
      }
      timetable.run(args);
    } finally {
      for (RewoundPool pool : pools) {
        pool.close();
      }
    }
  }

  private static void add(Timetable timetable, LakeBench bench, RewoundPool pool) throws Exception {
    Shake standard = bench.standard();
    String row = bench.bits + "\t%s\t%s";
    timetable.add(String.format(row, "rsaKeyTransport", ""), SLOW_CALLS, bench::rsaKeyTransport);
    timetable.add(
        String.format(row, "lakeOnline", standard.serverBytes()), QUICK_CALLS, bench::lakeOnline);

    Shake fromDisk = new Shake(bench.parties, Parties.FULL_SIZES, 3, pool, 0);
    timetable.addRuns(
        String.format(row, "lakeFromDisk", pool.bytesPerKey),
        RewoundPool.KEYS,
        pool::ensure,
        fromDisk::serve);
    timetable.add(
        String.format(row, "lakeClient65537", ""), QUICK_CALLS / 10, bench::lakeClient65537);
    timetable.add(
        String.format(row, "lakeUnsafePaperSizes", bench.withPaperSizes().serverBytes()),
        QUICK_CALLS,
        bench::lakeUnsafePaperSizes);
    timetable.add(String.format(row, "lakePuzzle", ""), QUICK_CALLS, bench::lakePuzzle);
    timetable.add(String.format(row, "lakeOffline", ""), SLOW_CALLS, bench::lakeOffline);
    timetable.add(
        String.format(row, "lakeClient", standard.clientBytes()), SLOW_CALLS, bench::lakeClient);
    timetable.add(
        String.format(row, "rsaKeyTransportClient", ""),
        QUICK_CALLS / 10,
        bench::rsaKeyTransportClient);
  }
}
