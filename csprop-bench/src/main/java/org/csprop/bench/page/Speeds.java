package org.csprop.bench.page;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.csprop.bench.results.Estimate;
import org.csprop.bench.results.Profile;
import org.csprop.bench.results.Results;
import org.csprop.bench.results.Row;
import org.csprop.bench.rig.Label;
import org.csprop.bench.rig.Workload;

/** The table and the charts that most sections share: rows beside their group's first. */
final class Speeds {
  private static final List<List<String>> SIZES =
      List.of(
          List.of(Results.ALLOCATED, "Allocated, B"),
          List.of(Workload.BYTES, "On the wire, B"),
          List.of(Workload.ROUND_TRIPS, "Round trips"),
          List.of(Workload.DISK_BYTES, "On disk, B"),
          List.of(Workload.CREDENTIAL_BYTES, "Credential, B"),
          List.of(Workload.TABLE_KIB, "Table, KiB"));

  /** How a row is set against its baseline. */
  enum Ratio {
    FASTER,
    /** For the price that a gateway pays. */
    SLOWER,
    NONE
  }

  private final Results results;

  Speeds(Results results) {
    this.results = results;
  }

  Table table(String caption, List<Label> labels, Ratio ratio) {
    Map<String, Function<Label, Cell>> columns = new LinkedHashMap<>();
    if (labels.stream().map(label -> label.bits).distinct().count() > 1) {
      columns.put("Bits", label -> Cell.words(label.bits));
    }
    columns.put("Row", Cell::words);
    for (Profile profile : results.profiles()) {
      columns.put(
          profile.title + ", µs", label -> Cell.of(results.find(label, profile).map(Row::micros)));
      if (ratio == Ratio.FASTER) {
        columns.put(
            profile.title + ", times faster", label -> Cell.of(results.gain(label, profile)));
      } else if (ratio == Ratio.SLOWER) {
        columns.put(
            profile.title + ", verifications",
            label -> Cell.of(results.gain(label, profile).map(Estimate::inverse)));
      }
    }
    for (List<String> size : SIZES) {
      if (labels.stream().anyMatch(label -> size(label, size.get(0)).isPresent())) {
        columns.put(size.get(1), label -> Cell.count(size(label, size.get(0)).orElse(null)));
      }
    }
    return Table.of(caption, labels, columns);
  }

  /** Returns one profile's table of where each row's time goes. */
  Table parts(String caption, List<Label> labels, Profile profile) {
    Map<String, Function<Label, Cell>> columns = new LinkedHashMap<>();
    columns.put("Row", Cell::words);
    for (String part : partsOf(labels)) {
      columns.put(
          part + ", µs", label -> Cell.of(results.find(label, profile, part).map(Row::micros)));
    }
    columns.put("All, µs", label -> Cell.of(results.find(label, profile).map(Row::micros)));
    columns.put("Times faster", label -> Cell.of(results.gain(label, profile)));
    columns.put("On the wire, B", label -> Cell.count(size(label, Workload.BYTES).orElse(null)));
    return Table.of(caption + ", " + profile.title, labels, columns);
  }

  Chart stacked(String title, List<Label> labels, Profile profile) {
    Chart chart = new Chart(Chart.Style.STACKED, title + ", " + profile.title, "µs");
    for (String part : partsOf(labels)) {
      for (Label label : labels) {
        results
            .find(label, profile, part)
            .ifPresent(row -> chart.add(part, label.toString(), row.micros().value));
      }
    }
    return chart;
  }

  Chart bySize(String title, List<Label> labels, Profile profile) {
    Chart chart = new Chart(Chart.Style.LINES, title + ", " + profile.title, "µs");
    for (Label label : labels) {
      results
          .find(label, profile)
          .ifPresent(row -> chart.add(label.toString(), label.bits + " bits", row.micros().value));
    }
    return chart;
  }

  private List<String> partsOf(List<Label> labels) {
    return results.rows().stream()
        .filter(row -> labels.contains(row.label) && !row.part.equals(Row.WHOLE))
        .map(row -> row.part)
        .distinct()
        .collect(Collectors.toList());
  }

  private Optional<Long> size(Label label, String name) {
    return results.profiles().stream()
        .findFirst()
        .flatMap(profile -> results.find(label, profile))
        .map(row -> row.sizes.get(name));
  }
}
