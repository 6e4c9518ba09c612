package org.csprop.dnssec.device.validate;

import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.csprop.dnssec.wire.Records;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Name;

/**
 * The times that have surely passed. An anchored zone's dates count only for the names at or below
 * it, so that a private zone signed under a wrong date locks no others out. Safe for many threads.
 */
public final class ClockFloors {
  public static final ClockFloors NONE = of(Instant.EPOCH);

  private final Function<Name, Floor> floors;

  private static final class Floor {
    final Instant time;

    /** What says so, as the end of a sentence. */
    final String source;

    Floor(Instant time, String source) {
      this.time = time;
      this.source = source;
    }

    Floor orLater(Floor other) {
      return other.time.isAfter(time) ? other : this;
    }
  }

  private ClockFloors(Function<Name, Floor> floors) {
    this.floors = floors;
  }

  /** Returns one floor for all names. */
  public static ClockFloors of(Instant earliest) {
    Floor floor = new Floor(earliest, "");
    return new ClockFloors(name -> floor);
  }

  /** Returns the floors of the newest inceptions in an anchor state, which this file may hold. */
  public static ClockFloors of(Map<Name, Instant> inceptions, @Nullable Path file) {
    Map<Name, Floor> byZone = new HashMap<>();
    String where = file == null ? "" : " in " + file;
    inceptions.forEach(
        (zone, time) -> byZone.put(zone, new Floor(time, ", the date of " + zone + where)));
    int deepest = byZone.keySet().stream().mapToInt(Name::labels).max().orElse(0);
    return new ClockFloors(
        name -> {
          Floor latest = NONE.floors.apply(name);
          for (int labels = 1; labels <= Math.min(name.labels(), deepest); labels++) {
            latest = latest.orLater(byZone.getOrDefault(Records.suffix(name, labels), latest));
          }
          return latest;
        });
  }

  /** Returns floors that are whatever a tracker has at the moment. */
  public static ClockFloors following(Supplier<ClockFloors> tracker) {
    return new ClockFloors(name -> tracker.get().floors.apply(name));
  }

  /** Returns the later of both floors for each name. */
  public ClockFloors and(ClockFloors other) {
    return new ClockFloors(name -> floors.apply(name).orLater(other.floors.apply(name)));
  }

  public Instant at(Name name) {
    return floors.apply(name).time;
  }

  /**
   * RRSIG times wrap, so from 2106 on a clock could pass the floor and revive any old signature.
   */
  public void check(Name name, Instant now) throws Failure {
    Floor floor = floors.apply(name);
    if (now.isBefore(floor.time)) {
      throw Failure.beforeFloor(wrong(now, "but it cannot be before " + floor.time + floor.source));
    }
    long seconds = now.getEpochSecond();
    if (seconds >= 1L << Integer.SIZE
        && seconds - floor.time.getEpochSecond() > Integer.MAX_VALUE) {
      throw Failure.error(wrong(now, "over 68 years after " + floor.time));
    }
  }

  private static String wrong(Instant now, String how) {
    return "the clock looks wrong: it reads "
        + now.truncatedTo(ChronoUnit.SECONDS)
        + ", "
        + how
        + "; set the time";
  }
}
