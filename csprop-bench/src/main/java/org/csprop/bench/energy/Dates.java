package org.csprop.bench.energy;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.Month;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a column of dates, which share one order of day and month. */
final class Dates {
  private static final Pattern DATE =
      Pattern.compile(
          "(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?(\\d{1,4}|[a-z]{3,9})([-/.,"
              + " ]{1,3})(\\d{1,2}|[a-z]{3,9})[-/., ]{1,3}(\\d{1,4})[.,]?");

  private Dates() {}

  static boolean isDate(String text) {
    return DATE.matcher(text).matches();
  }

  /** Reads the dates, which are the heading's cells less any time of day. */
  static LocalDate[] read(Body body, Heading heading, List<String> texts) throws BadLog {
    LocalDate[] dayFirst = parse(texts, true);
    LocalDate[] monthFirst = parse(texts, false);
    int notDay = Arrays.asList(dayFirst).indexOf(null);
    int notMonth = Arrays.asList(monthFirst).indexOf(null);
    if (notDay >= 0 && notMonth >= 0) {
      throw body.fault(Math.max(notDay, notMonth), heading, "is not a date like the others");
    }
    if (notDay >= 0 || notMonth >= 0 || Arrays.equals(dayFirst, monthFirst)) {
      return notDay >= 0 ? monthFirst : dayFirst;
    }
    int day = heading.words.indexOf("dd");
    int month = heading.words.indexOf("mm");
    if (day >= 0 && month >= 0) {
      return day < month ? dayFirst : monthFirst;
    }
    // Across midnight, the wrong order leaps a month.
    if (days(dayFirst) != days(monthFirst)) {
      return days(dayFirst) < days(monthFirst) ? dayFirst : monthFirst;
    }
    throw body.fault(
        0, heading, "may have the day or the month first; put (dd/mm) or (mm/dd) in the heading");
  }

  private static long days(LocalDate[] dates) {
    return Math.abs(ChronoUnit.DAYS.between(dates[0], dates[dates.length - 1]));
  }

  /** Leaves null where a text is no date. */
  private static LocalDate[] parse(List<String> texts, boolean dayFirst) {
    LocalDate[] dates = new LocalDate[texts.size()];
    for (int i = 0; i < dates.length; i++) {
      boolean same = i > 0 && Objects.equals(texts.get(i), texts.get(i - 1));
      dates[i] = same ? dates[i - 1] : parse(texts.get(i), dayFirst);
    }
    return dates;
  }

  private static @Nullable LocalDate parse(String text, boolean dayFirst) {
    Matcher parts = DATE.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    String first = parts.group(1);
    String second = parts.group(3);
    String third = parts.group(4);
    if (isName(first)) {
      return date(third, first, second);
    }
    if (first.length() == 4) {
      return date(first, second, third);
    }
    // Nobody writes the month first with dots.
    boolean isDay = dayFirst || isName(second) || parts.group(2).startsWith(".");
    return isDay ? date(third, second, first) : date(third, first, second);
  }

  private static boolean isName(String field) {
    return Character.isLetter(field.charAt(0));
  }

  private static @Nullable LocalDate date(String year, String month, String day) {
    try {
      return LocalDate.of(
          Integer.parseInt(year) + (year.length() == 2 ? 2000 : 0),
          isName(month) ? monthNamed(month) : Integer.parseInt(month),
          Integer.parseInt(day));
    } catch (DateTimeException | NumberFormatException e) {
      return null;
    }
  }

  private static int monthNamed(String name) {
    return Arrays.stream(Month.values())
        .filter(month -> month.name().startsWith(name.toUpperCase(Locale.ROOT)))
        .mapToInt(Month::getValue)
        .findFirst()
        .orElse(0);
  }
}
