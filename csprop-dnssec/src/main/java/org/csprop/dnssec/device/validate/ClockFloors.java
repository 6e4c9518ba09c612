package org.csprop.dnssec.device.validate;

import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import org.csprop.dnssec.wire.Records;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Name;

/**
 * The times that have surely passed. An anchored zone's dates count only for the names at or below
 * it, so that a private zone signed under a wrong date locks no others out. Immutable.
 */
public final class ClockFloors {
  public static final ClockFloors NONE = of(Instant.EPOCH);

  private final Floor ofAllNames;
  private final Map<Name, Floor> byZone;
  private final int deepest;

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

  private ClockFloors(Floor ofAllNames, Map<Name, Floor> byZone) {
    this.ofAllNames = ofAllNames;
    this.byZone = byZone;
    deepest = byZone.keySet().stream().mapToInt(Name::labels).max().orElse(0);
  }

  /** Returns one floor for all names. */
  public static ClockFloors of(Instant earliest) {
    return new ClockFloors(new Floor(earliest, ""), Map.of());
  }

  /** Returns the floors of the newest inceptions in an anchor state, which this file may hold. */
  public static ClockFloors of(Map<Name, Instant> inceptions, @Nullable Path file) {
    Map<Name, Floor> floors = new HashMap<>();
    String where = file == null ? "" : " in " + file;
    inceptions.forEach(
        (zone, time) -> floors.put(zone, new Floor(time, ", the date of " + zone + where)));
    return new ClockFloors(NONE.ofAllNames, floors);
  }

  /** Returns the later of both floors for each name. */
  public ClockFloors and(ClockFloors other) {
    Map<Name, Floor> both = new HashMap<>(byZone);
    other.byZone.forEach((zone, floor) -> both.merge(zone, floor, Floor::orLater));
    return new ClockFloors(ofAllNames.orLater(other.ofAllNames), both);
  }

  /** Tells whether the times at these floors' zones are the other's too. */
  public boolean isSameAs(ClockFloors other) {
    return byZone.keySet().stream().allMatch(zone -> at(zone).equals(other.at(zone)));
  }

  public Instant at(Name name) {
    return floor(name).time;
  }

  /**
   * RRSIG times wrap, so from 2106 on a clock could pass the floor and revive any old signature.
   */
  public void check(Name name, Instant now) throws Failure {
    Floor floor = floor(name);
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

  private Floor floor(Name name) {
    Floor latest = ofAllNames;
    for (int labels = 1; labels <= Math.min(name.labels(), deepest); labels++) {
      Floor own = byZone.get(Records.suffix(name, labels));
      latest = own == null ? latest : latest.orLater(own);
    }
    return latest;
  }
}
