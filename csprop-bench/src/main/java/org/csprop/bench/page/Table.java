package org.csprop.bench.page;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Rows of cells under headings. */
final class Table {
  final String caption;
  final List<String> headings;
  final List<List<Cell>> rows = new ArrayList<>();

  Table(String caption, List<String> headings) {
    this.caption = caption;
    this.headings = headings;
  }

  /** Returns a table with a line for each row, whose cells the columns give. */
  static <T> Table of(String caption, List<T> rows, Map<String, Function<T, Cell>> columns) {
    Table table = new Table(caption, List.copyOf(columns.keySet()));
    rows.forEach(
        row ->
            table.rows.add(
                columns.values().stream()
                    .map(column -> column.apply(row))
                    .collect(Collectors.toList())));
    return table;
  }

  /** A column is set flush right unless it has words. */
  boolean isNumeric(int column) {
    return rows.stream().allMatch(row -> row.get(column).isNumeric);
  }
}
