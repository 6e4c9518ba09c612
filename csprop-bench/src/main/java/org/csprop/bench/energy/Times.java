package org.csprop.bench.energy;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.csprop.bench.energy.Unit.Quantity;

/** Each row's time in seconds, in the file's order. */
final class Times {
  private static final int HOUR = 3600;
  private static final int DAY = 86_400;
  // Both kinds of absolute number are known by their size: they fall between about 2000 and 2100.
  private static final double FIRST_UNIX = 1e9;
  private static final double LAST_UNIX = 4.1e9;
  private static final double FIRST_SERIAL = 36_526;
  private static final double LAST_SERIAL = 73_050;
  private static final double SERIAL_OF_1970 = 25_569;
  private static final double MAX_BARE_STEP = 10;

  final double[] seconds;
  final boolean absolute;

  /** What was assumed, to follow the column's name. */
  final String remark;

  private Times(double[] seconds, boolean absolute, String remark) {
    this.seconds = seconds;
    this.absolute = absolute;
    this.remark = remark;
  }

  static Times ofNumbers(Body body, Heading heading, ZoneId zone) throws BadLog {
    double[] values = Numbers.read(body, heading, Quantity.TIME);
    if (heading.quantity() != null) {
      double days = values[0] / DAY;
      Unit unit = heading.statedUnit();
      return unit != null && unit.scale == DAY && isSerial(days)
          ? ofSerials(body, heading, divide(values, DAY), zone)
          : new Times(values, isUnix(values[0]), "");
    }
    for (double perSecond = 1; perSecond <= 1e9; perSecond *= 1000) {
      if (isUnix(values[0] / perSecond)) {
        return new Times(divide(values, perSecond), true, "");
      }
    }
    double step = usualStep(values);
    if (isSerial(values[0]) && step * DAY <= 61) {
      return ofSerials(body, heading, values, zone);
    }
    if (Math.abs(values[0]) >= FIRST_UNIX) {
      throw body.fault(0, heading, "is not Unix time; put its unit, such as (ms), in the heading");
    }
    if (step > MAX_BARE_STEP) {
      throw body.fault(
          1, heading, "may be seconds or milliseconds; put (s) or (ms) in the heading");
    }
    return new Times(values, false, " (taken as seconds)");
  }

  private static Times ofSerials(Body body, Heading heading, double[] days, ZoneId fallback)
      throws BadLog {
    ZoneId zone = zone(heading, fallback);
    double[] seconds = new double[days.length];
    for (int i = 0; i < days.length; i++) {
      if (!isSerial(days[i])) {
        throw body.fault(i, heading, "is not a spreadsheet's date like the others");
      }
      double local = Math.rint((days[i] - SERIAL_OF_1970) * DAY * 1000) / 1000;
      seconds[i] = local - offset(body, i, heading, local, zone);
    }
    return new Times(seconds, true, " (taken as a spreadsheet's days in " + zone + ")");
  }

  /** Reads times with no date, which start again at midnight. */
  static Times ofClock(Body body, Heading heading) throws BadLog {
    double[] seconds = new double[body.size()];
    for (int i = 0; i < seconds.length; i++) {
      Stamp stamp = stamp(body, i, heading);
      if (stamp.isShort) {
        throw body.fault(i, heading, "may be hours or minutes first; save it as hh:mm:ss");
      }
      seconds[i] = stamp.seconds - (stamp.offset == null ? 0 : stamp.offset.getTotalSeconds());
      if (i > 0) {
        double period = stamp.isMinutesAndSeconds ? HOUR : DAY;
        double turned = seconds[i] + period * Math.rint((seconds[i - 1] - seconds[i]) / period);
        // Far from the turn of the clock, a leap is a fault and must stay in sight.
        seconds[i] = Math.abs(turned - seconds[i - 1]) < period / 4 ? turned : seconds[i];
      }
    }
    return new Times(seconds, false, "");
  }

  /** The two headings are the same where one column holds both the date and the clock. */
  static Times ofDates(Body body, Heading date, Heading clock, ZoneId fallback) throws BadLog {
    ZoneId zone = zone(clock, zone(date, fallback));
    List<Stamp> stamps = new ArrayList<>();
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < body.size(); i++) {
      Stamp stamp = stamp(body, i, clock);
      if (stamp.isMinutesAndSeconds || stamp.seconds >= DAY) {
        throw body.fault(i, clock, "is not a time of day; save it as hh:mm:ss");
      }
      stamps.add(stamp);
      texts.add(date.index == clock.index ? stamp.date : body.cells(date).get(i));
    }
    LocalDate[] dates = Dates.read(body, date, texts);
    double[] seconds = new double[dates.length];
    for (int i = 0; i < seconds.length; i++) {
      double local = dates[i].toEpochDay() * (double) DAY + stamps.get(i).seconds;
      ZoneOffset own = stamps.get(i).offset;
      seconds[i] = local - offset(body, i, clock, local, own == null ? zone : own);
    }
    return new Times(seconds, true, stamps.get(0).offset == null ? " (taken as " + zone + ")" : "");
  }

  private static Stamp stamp(Body body, int row, Heading heading) throws BadLog {
    Stamp stamp = Stamp.of(body.cells(heading).get(row));
    if (stamp == null) {
      throw body.fault(row, heading, "is not a time like the others");
    }
    return stamp;
  }

  private static ZoneId zone(Heading heading, ZoneId fallback) {
    if (!heading.hasAny(Set.of("utc", "gmt"))) {
      return fallback;
    }
    // The heading's zone, as in "Time (UTC+01:00)", reads like that of a stamp.
    Stamp stamp = Stamp.of(heading.name.replaceFirst("(?is).*(UTC|GMT) ?", "0:00:00 UTC"));
    return ZoneId.ofOffset(
        "UTC", stamp == null || stamp.offset == null ? ZoneOffset.UTC : stamp.offset);
  }

  private static int offset(Body body, int row, Heading heading, double local, ZoneId zone)
      throws BadLog {
    LocalDateTime time = LocalDateTime.ofEpochSecond((long) local, 0, ZoneOffset.UTC);
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
    if (offsets.size() != 1) {
      throw body.fault(
          row,
          heading,
          "falls where the clocks change in " + zone + "; give the zone as an offset");
    }
    return offsets.get(0).getTotalSeconds();
  }

  private static boolean isUnix(double seconds) {
    return seconds >= FIRST_UNIX && seconds < LAST_UNIX;
  }

  private static boolean isSerial(double days) {
    return days >= FIRST_SERIAL && days < LAST_SERIAL;
  }

  private static double[] divide(double[] values, double divisor) {
    return Arrays.stream(values).map(value -> value / divisor).toArray();
  }

  private static double usualStep(double[] values) {
    double[] steps =
        IntStream.range(1, values.length)
            .mapToDouble(i -> Math.abs(values[i] - values[i - 1]))
            .filter(step -> step > 0)
            .sorted()
            .toArray();
    return steps.length == 0 ? 0 : steps[(steps.length - 1) / 2];
  }
}
