package org.csprop.bench.page;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Optional;
import org.csprop.bench.results.Estimate;
import org.jspecify.annotations.Nullable;

/** Words, or a figure with its interval. */
final class Cell {
  static final Cell EMPTY = new Cell("", "", true);

  private static final MathContext DIGITS = new MathContext(3);

  final String text;
  final String interval;
  final boolean isNumeric;

  private Cell(String text, String interval, boolean isNumeric) {
    this.text = text;
    this.interval = interval;
    this.isNumeric = isNumeric;
  }

  static Cell words(Object text) {
    return new Cell(text.toString(), "", false);
  }

  static Cell figure(double value) {
    return new Cell(number(value), "", true);
  }

  /** An exact number, or nothing for null. */
  static Cell count(@Nullable Long value) {
    return value == null ? EMPTY : new Cell(String.format(Locale.ROOT, "%,d", value), "", true);
  }

  static Cell of(Optional<Estimate> found) {
    return found.map(Cell::of).orElse(EMPTY);
  }

  static Cell of(Estimate estimate) {
    Double low = estimate.low;
    Double high = estimate.high;
    String interval =
        low != null && high != null && high > low ? number(low) + "–" + number(high) : "";
    return new Cell(number(estimate.value), interval, true);
  }

  /** Returns three significant digits, which is more than any figure here deserves. */
  static String number(double value) {
    if (!Double.isFinite(value)) {
      return "∞";
    }
    BigDecimal rounded = new BigDecimal(value, DIGITS);
    int decimals = Math.max(0, DIGITS.getPrecision() - rounded.precision() + rounded.scale());
    return String.format(Locale.ROOT, "%,." + decimals + "f", rounded);
  }
}
