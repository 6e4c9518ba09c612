package org.csprop.bench.page;

import java.util.ArrayList;
import java.util.List;

/** Rows of cells under headings. */
final class Table {
  final String caption;
  final List<String> headings;
  final List<List<Cell>> rows = new ArrayList<>();

  Table(String caption, List<String> headings) {
    this.caption = caption;
    this.headings = headings;
  }

  /** A column is set flush right unless it has words. */
  boolean isNumeric(int column) {
    return rows.stream().allMatch(row -> row.get(column).isNumeric);
  }
}
