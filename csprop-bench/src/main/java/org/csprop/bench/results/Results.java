package org.csprop.bench.results;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.csprop.bench.rig.Label;

/** Every row of one evaluation, in order, and what it ran on. */
public final class Results {
  /** The size that counts what a call allocates on the heap. */
  public static final String ALLOCATED = "allocatedBytes";

  /** The hardware, the software and the settings, in words. */
  public final Map<String, String> setting;

  /** Cycles on the emulated Cortex-M0+ by row, if those were given. */
  public final Map<String, Long> emulatedCycles = new LinkedHashMap<>();

  private final Map<List<Object>, Row> rows = new LinkedHashMap<>();

  /** Starts with no rows. */
  public Results(Map<String, String> setting) {
    this.setting = new LinkedHashMap<>(setting);
  }

  /** Adds a row, or its runs to those of the row of that name. */
  public void add(Row row) {
    Row earlier = rows.putIfAbsent(List.of(row.label, row.profile, row.part), row);
    if (earlier != null) {
      earlier.runs.addAll(row.runs);
    }
  }

  /** Returns the rows. */
  public List<Row> rows() {
    return List.copyOf(rows.values());
  }

  /** Returns the JVM's profiles that were measured. */
  public List<Profile> profiles() {
    return rows.values().stream()
        .map(row -> row.profile)
        .filter(profile -> profile != Profile.NATIVE)
        .distinct()
        .sorted()
        .collect(Collectors.toList());
  }

  /** Returns the labels of a subject's groups that match a pattern, each group's together. */
  public List<Label> labels(String subject, String groups) {
    return rows.values().stream()
        .sorted(Comparator.comparing(row -> row.profile == Profile.NATIVE))
        .map(row -> row.label)
        .filter(label -> label.subject.equals(subject) && label.group.matches(groups))
        .distinct()
        .collect(
            Collectors.groupingBy(
                label -> label.group + " " + label.bits, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .flatMap(List::stream)
        .collect(Collectors.toList());
  }

  /** Returns a part of a row under a profile, or else the native row of that name. */
  public Optional<Row> find(Label label, Profile profile, String part) {
    return Optional.ofNullable(rows.get(List.of(label, profile, part)))
        .or(() -> Optional.ofNullable(rows.get(List.of(label, Profile.NATIVE, part))));
  }

  /** Returns a whole row. */
  public Optional<Row> find(Label label, Profile profile) {
    return find(label, profile, Row.WHOLE);
  }

  /** Returns the first label of this one's group. */
  public Label baseline(Label label) {
    return rows.values().stream()
        .filter(row -> row.profile != Profile.NATIVE && row.label.isBeside(label))
        .map(row -> row.label)
        .findFirst()
        .orElse(label);
  }

  /** Returns how many times faster one row's part is than another's. */
  public Optional<Estimate> gain(Label label, Label baseline, Profile profile, String part) {
    return find(label, profile, part)
        .flatMap(row -> find(baseline, profile, part).map(row::timesFasterThan));
  }

  /** Returns how many times faster a row is than the first of its group. */
  public Optional<Estimate> gain(Label label, Profile profile) {
    return gain(label, baseline(label), profile, Row.WHOLE);
  }
}
