package org.csprop.bench.results;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.math3.util.MathArrays;
import org.csprop.bench.rig.Label;

/** What was measured of one workload, or of one part of it, under one profile. */
public final class Row {
  /** The part that stands for the whole call. */
  public static final String WHOLE = "";

  /** Its name. */
  public final Label label;

  /** What it ran on. */
  public final Profile profile;

  /** Which share of each call it is. */
  public final String part;

  /** What it costs besides time. */
  public final Map<String, Long> sizes;

  /** For each run, the median microseconds in each block of its time. */
  final List<double[]> runs = new ArrayList<>();

  /** Makes the row of one run. */
  public Row(Label label, Profile profile, String part, Map<String, Long> sizes, double... micros) {
    this.label = label;
    this.profile = profile;
    this.part = part;
    this.sizes = new LinkedHashMap<>(sizes);
    runs.add(micros.clone());
  }

  /** Returns the microseconds of one call. */
  public Estimate micros() {
    return Estimate.of(runs);
  }

  /**
   * Returns how many times faster this is than a baseline. Blocks that ran by turns are compared in
   * pairs, so the machine's swings cancel. Rows that did not have no interval.
   */
  public Estimate timesFasterThan(Row baseline) {
    if (profile != baseline.profile || runs.size() != baseline.runs.size()) {
      return Estimate.bare(baseline.micros().value / micros().value);
    }
    List<double[]> ratios = new ArrayList<>();
    for (int i = 0; i < runs.size(); i++) {
      ratios.add(MathArrays.ebeDivide(baseline.runs.get(i), runs.get(i)));
    }
    return Estimate.of(ratios);
  }

  /** Throws unless a row that was read from a file has all that a report needs. */
  void check() {
    List.of(label.subject, label.group, label.name, profile, part).forEach(Objects::requireNonNull);
    sizes.values().forEach(Objects::requireNonNull);
    if (!(micros().value > 0) || runs.stream().anyMatch(run -> run.length != runs.get(0).length)) {
      throw new IllegalArgumentException("a row's samples are missing or not positive");
    }
  }
}
