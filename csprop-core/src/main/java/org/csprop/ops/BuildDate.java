package org.csprop.ops;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Objects;

/** The start of the day on which this library was built. No right clock shows an earlier time. */
public final class BuildDate {
  private BuildDate() {}

  /** Returns that instant. */
  public static Instant read() {
    try (InputStream in = BuildDate.class.getResourceAsStream("build-date.txt")) {
      String date = new String(Objects.requireNonNull(in).readAllBytes(), UTF_8).strip();
      return LocalDate.parse(date).atStartOfDay(ZoneOffset.UTC).toInstant();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
