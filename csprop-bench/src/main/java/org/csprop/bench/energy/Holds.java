package org.csprop.bench.energy;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.csprop.bench.rig.Workload;
import org.csprop.cli.Progress;

/** Runs each workload without a pause for a set time, between idle spells. */
public final class Holds {
  private final Duration hold;
  private final Duration idle;

  /** The clock is read once, so that setting it midway does not bend the schedule. */
  private final double epochSeconds = System.currentTimeMillis() / 1e3;

  private final long epochNanos = System.nanoTime();

  /** Sets the length of each kind of spell. */
  public Holds(Duration hold, Duration idle) {
    this.hold = hold;
    this.idle = idle;
  }

  /** Returns what it did when. Progress is drawn only between spells. */
  public Schedule run(List<Workload> rows, Map<String, String> setting, PrintWriter err)
      throws Exception {
    List<Schedule.Hold> held = new ArrayList<>();
    double start = now();
    try (Progress bar = new Progress(err, rows.size())) {
      for (Workload row : rows) {
        bar.show(held.size(), row.label.subject + ": " + row.label);
        // One long rest keeps the pattern from repeating, so a log fits it in only one place.
        Thread.sleep(idle.toMillis() * (held.size() == rows.size() / 2 ? 2 : 1));
        held.add(hold(row));
      }
      Thread.sleep(idle.toMillis());
      bar.show(held.size(), "done");
    }
    return new Schedule(setting, start, now(), held);
  }

  private Schedule.Hold hold(Workload row) throws Exception {
    double start = now();
    long end = System.nanoTime() + hold.toNanos();
    long operations = 0;
    do {
      row.prepare();
      row.time(1);
      operations++;
    } while (System.nanoTime() - end < 0);
    return new Schedule.Hold(row.label, start, now(), operations);
  }

  private double now() {
    return epochSeconds + (System.nanoTime() - epochNanos) / 1e9;
  }
}
