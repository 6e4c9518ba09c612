package org.csprop.bench.page;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.csprop.bench.energy.Energy;

/** The paper's figures 6 and 8, from a meter's log. */
final class EnergySection {
  static final String TITLE = "Energy";

  private EnergySection() {}

  static Section of(Energy energy) {
    Section section =
        new Section(
            TITLE,
            "Each workload ran without a pause between idle spells, while a meter logged the whole"
                + " machine. "
                + energy.method,
            "With e = 65463 the paper reports 53, 10, 9 and 4 times less energy for a lookup (its"
                + " figure 6), and 8, 3, 3 and 2 times less for a handshake (its figure 8). A busy"
                + " device draws about the same power whatever it computes, so these ratios follow"
                + " those of time, and differ from the paper's for the same reasons.");
    Map<String, Chart> charts = new LinkedHashMap<>();
    Map<String, Energy.Use> baselines = new HashMap<>();
    for (Energy.Use use : energy.uses) {
      baselines.putIfAbsent(work(use), use);
      Chart chart =
          charts.computeIfAbsent(work(use), title -> new Chart(Chart.Style.STACKED, title, "mJ"));
      chart.add("Above idle", use.label.toString(), use.millijoulesAboveIdle);
      chart.add("Idle", use.label.toString(), use.millijoules - use.millijoulesAboveIdle);
    }
    charts.values().forEach(section::add);

    Map<String, Function<Energy.Use, Cell>> columns = new LinkedHashMap<>();
    columns.put("Work", use -> Cell.words(work(use)));
    columns.put("Row", use -> Cell.words(use.label));
    columns.put("Operations", use -> Cell.count(use.operations));
    columns.put("W", use -> Cell.figure(use.watts));
    columns.put("Idle, W", use -> Cell.figure(use.idleWatts));
    columns.put("mJ", use -> Cell.figure(use.millijoules));
    columns.put("Above idle, mJ", use -> Cell.figure(use.millijoulesAboveIdle));
    columns.put(
        "Times less",
        use -> Cell.figure(baselines.getOrDefault(work(use), use).millijoules / use.millijoules));
    return section.add(Table.of("Energy for one operation", energy.uses, columns));
  }

  private static String work(Energy.Use use) {
    return use.label.subject.equals("tls") ? "A first TLS 1.3 handshake" : "A cold lookup";
  }
}
