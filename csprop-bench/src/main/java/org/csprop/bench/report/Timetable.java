package org.csprop.bench.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.csprop.bench.results.Profile;
import org.csprop.bench.results.Row;
import org.csprop.bench.rig.Label;
import org.csprop.bench.rig.Workload;

/**
 * Times rows by turns in one JVM. A shared machine changes speed from one JVM to the next, so
 * separate JVMs give poor ratios. Here every row meets the same compiler and the same spells.
 */
public final class Timetable {
  /** The measured time is cut into this many blocks, and each gives every row one sample. */
  static final int BLOCKS = 5;

  private final List<Turn> turns = new ArrayList<>();

  /** Starts with no rows. */
  public Timetable() {}

  /** Starts with these rows. */
  public Timetable(List<Workload> rows) {
    rows.forEach(row -> turns.add(new Turn(row)));
  }

  /** Adds a row, and what to do untimed before each call. Its turns are sized by their time. */
  public void add(String label, int callsPerTurn, Callable<?> prepare, Callable<?> work) {
    turns.add(new Turn(named(label, work).after(prepare)));
  }

  /** Adds a row that needs no preparing. */
  public void add(String label, int callsPerTurn, Callable<?> work) {
    turns.add(new Turn(named(label, work).inRunsOf(callsPerTurn)));
  }

  /** Takes the seconds of warm-up and of measurement. Prints each row and its microseconds. */
  public void run(String[] seconds) throws Exception {
    Duration warmup = Duration.ofSeconds(Long.parseLong(seconds[0]));
    for (Row row :
        measure(Profile.DEFAULT, warmup, Duration.ofSeconds(Long.parseLong(seconds[1])))) {
      Label label = row.label;
      String name =
          label.group.isEmpty()
              ? label.name
              : label.group + "\t" + label.name + "\t" + label.exponent;
      System.out.println(name + "\t" + row.micros().value);
    }
  }

  /** Runs every row at least once, and throws the samples away. */
  public void warmUp(Duration time) throws Exception {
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

  private static Workload named(String label, Callable<?> work) {
    return new Workload(new Label("", "", 0, label, 0), work);
  }
}
