package org.csprop.bench.page;

import java.util.List;
import java.util.Locale;
import org.csprop.bench.results.JsonFile;
import org.csprop.bench.rig.Resource;
import org.csprop.ops.Printable;

/** Draws sections as one page that loads nothing. Only its charts need JavaScript. */
final class Html {
  private static final String ECHARTS =
      "/META-INF/resources/webjars/echarts/5.3.1/dist/echarts.common.min.js";

  private final StringBuilder out = new StringBuilder();

  private Html() {}

  static String of(List<Section> sections) {
    Html html = new Html();
    html.out.append("<nav>");
    for (int i = 0; i < sections.size(); i++) {
      html.out
          .append("<a href=\"#s")
          .append(i)
          .append("\">")
          .append(escape(sections.get(i).title))
          .append("</a>\n");
    }
    html.out.append("</nav>\n");
    for (int i = 0; i < sections.size(); i++) {
      html.add(i, sections.get(i));
    }
    String[] frame =
        Resource.text(Html.class, "report.html").split("<!-- content -->|/\\* library \\*/", -1);
    return frame[0] + html.out + frame[1] + Resource.text(Html.class, ECHARTS) + frame[2];
  }

  private void add(int index, Section section) {
    out.append("<h2 id=\"s")
        .append(index)
        .append("\">")
        .append(escape(section.title))
        .append("</h2>\n");
    section.notes.forEach(note -> out.append("<p>").append(escape(note)).append("</p>\n"));
    out.append("<div class=\"charts\">\n");
    for (Chart chart : section.charts) {
      out.append(
          String.format(
              Locale.ROOT,
              "<div class=\"chart\" role=\"img\" aria-label=\"%s\" style=\"height:%dpx\""
                  + " data-option=\"%s\"></div>%n",
              escape(chart.title),
              chart.height(),
              escapeMarkup(JsonFile.GSON.toJson(chart.option()))));
    }
    out.append("</div>\n");
    section.tables.forEach(this::add);
  }

  private void add(Table table) {
    out.append("<div class=\"scroll\"><table><caption>")
        .append(escape(table.caption))
        .append("</caption>\n<tr>");
    for (int column = 0; column < table.headings.size(); column++) {
      out.append(open("th", table, column))
          .append(escape(table.headings.get(column)))
          .append("</th>");
    }
    for (List<Cell> row : table.rows) {
      out.append("</tr>\n<tr>");
      for (int column = 0; column < row.size(); column++) {
        Cell cell = row.get(column);
        out.append(open("td", table, column)).append(escape(cell.text));
        out.append(cell.interval.isEmpty() ? "" : " <small>" + cell.interval + "</small>")
            .append("</td>");
      }
    }
    out.append("</tr></table></div>\n");
  }

  private static String open(String tag, Table table, int column) {
    return "<" + tag + (table.isNumeric(column) ? " class=\"number\">" : ">");
  }

  private static String escape(String text) {
    return escapeMarkup(Printable.of(text));
  }

  private static String escapeMarkup(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;");
  }
}
