package org.csprop.bench.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.csprop.bench.results.Profile;
import org.csprop.bench.results.Row;
import org.csprop.bench.rig.Workload;

/**
 * Times rows by turns in one JVM. A shared machine changes speed from one JVM to the next, so
 * separate JVMs give poor ratios. Here every row meets the same compiler and the same spells.
 */
final class Timetable {
  /** The measured time is cut into this many blocks, and each gives every row one sample. */
  private static final int BLOCKS = 5;

  private final List<Turn> turns = new ArrayList<>();

  Timetable(List<Workload> rows) {
    rows.forEach(row -> turns.add(new Turn(row)));
  }

  /** Runs every row at least once, and throws the samples away. */
  void warmUp(Duration time) throws Exception {
    runFor(time);
    turns.forEach(Turn::forget);
  }

  /** Returns the rows, marked with the profile that this JVM was given. */
  List<Row> measure(Profile profile, Duration warmup, Duration measured) throws Exception {
    warmUp(warmup);
    for (int block = 0; block < BLOCKS; block++) {
      runFor(measured.dividedBy(BLOCKS));
      turns.forEach(Turn::endBlock);
    }
    return turns.stream().flatMap(turn -> turn.rows(profile).stream()).collect(Collectors.toList());
  }

  private void runFor(Duration time) throws Exception {
    long end = System.nanoTime() + time.toNanos();
    do {
      for (Turn turn : turns) {
        turn.take();
      }
    } while (System.nanoTime() - end < 0);
  }
}
