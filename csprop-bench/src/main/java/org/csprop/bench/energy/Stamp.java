package org.csprop.bench.energy;

import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A cell with a clock's reading in it, taken apart. */
final class Stamp {
  private static final int MAX_LENGTH = 64;
  private static final Pattern CLOCK =
      Pattern.compile(
          "(?i)(?:(?<=\\d)[T_]|(?<![\\d:]))(?<h>\\d{1,3}):(?<m>[0-5]\\d)(?::(?<s>[0-5]\\d))?"
              + "(?:[.,](?<fraction>\\d+))?(?![\\d:])(?:[ \u202f]?(?<half>[AP])\\.?M\\.?)?"
              + " ?(?<utc>Z|UTC|GMT)?(?<offset>[-+]\\d\\d?(?::?\\d\\d)?)?");

  /** What is left of the cell without the clock and the zone. */
  final String date;

  final @Nullable ZoneOffset offset;

  /** Since midnight, or since the hour if {@link #isMinutesAndSeconds}. */
  final double seconds;

  /** Whether it is like 59:30.5, which is how Excel saves a time with a fraction. */
  final boolean isMinutesAndSeconds;

  /** Whether it is like 10:30, which without a date may be hours or minutes. */
  final boolean isShort;

  private Stamp(String cell, Matcher clock) {
    date = (cell.substring(0, clock.start()) + " " + cell.substring(clock.end())).strip();
    if (clock.group("offset") != null) {
      offset = ZoneOffset.of(clock.group("offset").replaceFirst("^([-+])(\\d:)", "$10$2"));
    } else {
      offset = clock.group("utc") == null ? null : ZoneOffset.UTC;
    }
    int first = Integer.parseInt(clock.group("h"));
    String half = clock.group("half");
    if (half != null) {
      if (first > 12) {
        throw new DateTimeException("not a twelve-hour time");
      }
      first = first % 12 + (half.equalsIgnoreCase("P") ? 12 : 0);
    }
    int whole = first * 60 + Integer.parseInt(clock.group("m"));
    String second = clock.group("s");
    String fraction = clock.group("fraction");
    isMinutesAndSeconds = second == null && fraction != null;
    isShort = second == null && fraction == null && half == null;
    seconds =
        (isMinutesAndSeconds ? whole : whole * 60)
            + (second == null ? 0 : Integer.parseInt(second))
            + (fraction == null ? 0 : Double.parseDouble("." + fraction));
  }

  /** Returns null if the cell has no such reading. */
  static @Nullable Stamp of(String cell) {
    Matcher clock = CLOCK.matcher(cell);
    try {
      return cell.length() <= MAX_LENGTH && clock.find() ? new Stamp(cell, clock) : null;
    } catch (DateTimeException e) {
      return null;
    }
  }
}
