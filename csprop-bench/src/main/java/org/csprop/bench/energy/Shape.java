package org.csprop.bench.energy;

/** What a cell looks like. Its value is another matter, which may depend on the whole column. */
enum Shape {
  NUMBER,
  DATE,
  CLOCK,
  DATE_AND_CLOCK,
  TEXT;

  static Shape of(String cell) {
    if (Numbers.isNumber(cell)) {
      return NUMBER;
    }
    Stamp stamp = Stamp.of(cell);
    if (stamp == null) {
      return Dates.isDate(cell) ? DATE : TEXT;
    }
    if (stamp.date.isEmpty()) {
      return CLOCK;
    }
    return Dates.isDate(stamp.date) ? DATE_AND_CLOCK : TEXT;
  }
}
