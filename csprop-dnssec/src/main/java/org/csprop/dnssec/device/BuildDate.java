package org.csprop.dnssec.device;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;

/** The start of the day on which this library was built. No right clock shows an earlier time. */
final class BuildDate {
  private BuildDate() {}

  static Instant read() {
    String date = Resources.text("build-date.txt").strip();
    return LocalDate.parse(date).atStartOfDay(ZoneOffset.UTC).toInstant();
  }
}
