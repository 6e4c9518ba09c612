package org.csprop.bench.page;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A chart, as the option object that Apache ECharts draws. */
final class Chart {
  /** How its series are drawn. */
  enum Style {
    /** Bars side by side, each with its value. */
    BARS,
    /** One bar for each category, made of the series. */
    STACKED,
    /** Lines, on a logarithmic scale. */
    LINES
  }

  /** Okabe and Ito's colours, which the colour-blind can tell apart. */
  private static final List<String> COLOURS =
      List.of(
          "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000", "#999999");

  private static final int LINES_HEIGHT = 400;
  private static final int MARGINS = 130;
  private static final int BAR_HEIGHT = 24;

  final String title;

  private final Style style;
  private final String unit;
  private final List<String> categories = new ArrayList<>();
  private final Map<String, Map<String, Double>> series = new LinkedHashMap<>();

  Chart(Style style, String title, String unit) {
    this.style = style;
    this.title = title;
    this.unit = unit;
  }

  void add(String name, String category, double value) {
    if (!categories.contains(category)) {
      categories.add(category);
    }
    series
        .computeIfAbsent(name, unused -> new HashMap<>())
        .put(category, new BigDecimal(value, new MathContext(3)).doubleValue());
  }

  boolean hasData() {
    return !series.isEmpty();
  }

  int height() {
    int bars = categories.size() * (style == Style.BARS ? series.size() : 1);
    return style == Style.LINES
        ? LINES_HEIGHT
        : MARGINS + BAR_HEIGHT * bars + 4 * categories.size();
  }

  Map<String, Object> option() {
    boolean isLines = style == Style.LINES;
    Map<String, Object> names =
        Map.of(
            "type",
            "category",
            "data",
            categories,
            "inverse",
            !isLines,
            "axisLabel",
            Map.of("lineHeight", 14, "color", "#333"));
    Map<String, Object> values =
        Map.of(
            "type",
            isLines ? "log" : "value",
            "name",
            unit,
            "nameLocation",
            "middle",
            "nameGap",
            isLines ? 52 : 26);
    Map<String, Object> option = new LinkedHashMap<>();
    option.put("animation", false);
    option.put("backgroundColor", "#fff");
    option.put("color", COLOURS);
    option.put("title", Map.of("text", title, "textStyle", Map.of("fontSize", 14)));
    option.put("legend", Map.of("top", 26, "left", 0));
    option.put(
        "grid",
        Map.of(
            "top",
            isLines ? 90 : 78,
            "bottom",
            32,
            "left",
            isLines ? 30 : 8,
            "right",
            40,
            "containLabel",
            true));
    option.put("tooltip", Map.of("trigger", "axis", "renderMode", "richText"));
    option.put("toolbox", Map.of("feature", Map.of("saveAsImage", Map.of("title", "Save"))));
    option.put("xAxis", isLines ? names : values);
    option.put("yAxis", isLines ? values : names);
    option.put("series", series.entrySet().stream().map(this::drawn).collect(Collectors.toList()));
    return option;
  }

  private Map<String, Object> drawn(Map.Entry<String, Map<String, Double>> one) {
    Map<String, Object> drawn = new LinkedHashMap<>();
    drawn.put("name", one.getKey());
    drawn.put("type", style == Style.LINES ? "line" : "bar");
    drawn.put("data", categories.stream().map(one.getValue()::get).collect(Collectors.toList()));
    if (style == Style.STACKED) {
      drawn.put("stack", "all");
    } else if (style == Style.BARS) {
      drawn.put("label", Map.of("show", true, "position", "right"));
    }
    return drawn;
  }
}
