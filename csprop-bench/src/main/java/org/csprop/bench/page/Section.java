package org.csprop.bench.page;

import java.util.ArrayList;
import java.util.List;

/** One topic of the report. Its words are plain text, which each format escapes. */
final class Section {
  final String title;
  final List<String> notes;
  final List<Chart> charts = new ArrayList<>();
  final List<Table> tables = new ArrayList<>();

  Section(String title, String... notes) {
    this.title = title;
    this.notes = List.of(notes);
  }

  /** Leaves out a table of rows that were not measured. */
  Section add(Table table) {
    if (!table.rows.isEmpty()) {
      tables.add(table);
    }
    return this;
  }

  Section add(Chart chart) {
    if (chart.hasData()) {
      charts.add(chart);
    }
    return this;
  }
}
