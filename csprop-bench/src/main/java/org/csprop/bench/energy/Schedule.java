package org.csprop.bench.energy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.util.MathArrays;
import org.csprop.bench.results.JsonFile;
import org.csprop.bench.rig.Label;

/** When each workload was held, and how often it ran. Times are seconds since 1970. */
public final class Schedule {
  private static final String FORMAT = "csprop-schedule";

  /** What it ran on. */
  public final Map<String, String> setting;

  /** The first idle spell's start, and the last one's end. */
  final double start;

  final double end;
  final List<Hold> holds;

  /** One workload's spell. */
  static final class Hold {
    final Label label;
    final double start;
    final double end;
    final long operations;

    Hold(Label label, double start, double end, long operations) {
      this.label = label;
      this.start = start;
      this.end = end;
      this.operations = operations;
    }
  }

  Schedule(Map<String, String> setting, double start, double end, List<Hold> holds) {
    this.setting = setting;
    this.start = start;
    this.end = end;
    this.holds = holds;
  }

  /** Reads what {@link #toJson} wrote. */
  public static Schedule read(Path file) throws IOException {
    return JsonFile.read(file, FORMAT, object -> JsonFile.bind(object, Schedule.class).checked());
  }

  /** Returns its file's content. */
  public byte[] toJson() {
    return JsonFile.encode(FORMAT, JsonFile.GSON.toJsonTree(this).getAsJsonObject());
  }

  /** Returns the times at which spells meet, from 0. Even spells are idle, and odd ones held. */
  double[] edges() {
    DoubleStream inner =
        holds.stream().flatMapToDouble(hold -> DoubleStream.of(hold.start, hold.end));
    return DoubleStream.concat(
            DoubleStream.concat(DoubleStream.of(start), inner), DoubleStream.of(end))
        .map(time -> time - start)
        .toArray();
  }

  private Schedule checked() {
    MathArrays.checkOrder(edges());
    setting.values().forEach(Objects::requireNonNull);
    if (holds.isEmpty()
        || holds.stream()
            .anyMatch(
                hold ->
                    hold.operations < 1
                        || hold.label.subject.isEmpty()
                        || hold.label.name.isEmpty())) {
      throw new IllegalArgumentException("a workload is missing");
    }
    return this;
  }
}
