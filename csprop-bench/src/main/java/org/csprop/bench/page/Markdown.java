package org.csprop.bench.page;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.csprop.ops.Printable;

/** Draws sections as Markdown, without their charts. */
final class Markdown {
  private Markdown() {}

  static String of(List<Section> sections) {
    StringBuilder out = new StringBuilder();
    for (Section section : sections) {
      out.append("## ").append(escape(section.title)).append("\n\n");
      section.notes.forEach(note -> out.append(escape(note)).append("\n\n"));
      section.tables.forEach(table -> out.append(of(table)).append('\n'));
    }
    return out.toString();
  }

  /** Pads the columns, so that it also reads well on a terminal. */
  static String of(Table table) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(table.headings.stream().map(Markdown::escape).collect(Collectors.toList()));
    table.rows.forEach(
        row -> lines.add(row.stream().map(Markdown::of).collect(Collectors.toList())));
    List<StringBuilder> out =
        Stream.generate(() -> new StringBuilder("|"))
            .limit(lines.size() + 1L)
            .collect(Collectors.toList());
    for (int i = 0; i < table.headings.size(); i++) {
      int column = i;
      int width =
          Math.max(1, lines.stream().mapToInt(line -> line.get(column).length()).max().orElse(0));
      boolean isNumeric = table.isNumeric(column);
      for (int line = 0; line < lines.size(); line++) {
        out.get(line)
            .append(
                String.format(
                    " %" + (isNumeric ? "" : "-") + width + "s |", lines.get(line).get(column)));
      }
      out.get(lines.size()).append("-".repeat(width + 1)).append(isNumeric ? ":|" : "-|");
    }
    out.add(1, out.remove(lines.size()));
    return escape(table.caption) + ":\n\n" + String.join("\n", out) + "\n";
  }

  private static String of(Cell cell) {
    return escape(cell.text) + (cell.interval.isEmpty() ? "" : " (" + cell.interval + ")");
  }

  private static String escape(String text) {
    return Printable.of(text).replaceAll("[\\\\|<>\\[\\]*`&]", "\\\\$0");
  }
}
