package org.csprop.dnssec.device.anchors;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.csprop.dnssec.device.validate.AnchorSet;
import org.csprop.dnssec.device.validate.ClockFloors;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.DSRecord;
import org.xbill.DNS.Name;

/** All the trust points that a state file holds. Immutable. */
public final class AnchorState {
  public static final AnchorState EMPTY = new AnchorState(Map.of());

  private static final int MAX_ZONES = 1024;

  /** Some zones sign every reply afresh. That alone should not wear out an SD card. */
  private static final Duration INCEPTION_STEP = Duration.ofDays(1);

  private final SortedMap<Name, TrustPoint> points;

  AnchorState(Map<Name, TrustPoint> points) {
    this.points = Collections.unmodifiableSortedMap(new TreeMap<>(points));
  }

  Collection<TrustPoint> points() {
    return points.values();
  }

  public List<TrustPoint> active() {
    return points().stream().filter(point -> point.active).collect(toList());
  }

  public TrustPoint at(Name zone) {
    return points.getOrDefault(zone, TrustPoint.unknown(zone));
  }

  public AnchorState with(TrustPoint point) {
    Map<Name, TrustPoint> next = new TreeMap<>(points);
    next.put(point.zone, point);
    return new AnchorState(next);
  }

  /**
   * Makes exactly the configured zones active.
   *
   * @throws IllegalArgumentException if the configuration is past the limits
   */
  public AnchorState configure(AnchorSet configured) {
    if (configured.byZone().size() > MAX_ZONES) {
      throw new IllegalArgumentException(
          "at most " + MAX_ZONES + " zones can be managed; give anchors for fewer");
    }
    Map<Name, TrustPoint> next = new TreeMap<>();
    points().stream().filter(TrustPoint::hasLearnt).forEach(p -> next.put(p.zone, p.dormant()));
    for (Map.Entry<Name, List<DSRecord>> entry : configured.byZone().entrySet()) {
      Name zone = entry.getKey().canonicalize();
      List<DSRecord> anchors = entry.getValue().stream().distinct().collect(toList());
      if (anchors.size() > TrustPoint.MAX_LIVE_KEYS) {
        throw new IllegalArgumentException(
            zone + " has more than " + TrustPoint.MAX_LIVE_KEYS + " anchors; give fewer");
      }
      next.put(zone, at(zone).configure(anchors));
    }
    return new AnchorState(next);
  }

  /** Takes in what other validators know of the active zones. */
  AnchorState learnFrom(List<AnchorState> others) {
    Map<Name, TrustPoint> next = new TreeMap<>(points);
    for (TrustPoint point : active()) {
      List<TrustPoint> theirs =
          others.stream().map(other -> other.at(point.zone)).collect(toList());
      next.put(point.zone, TrustPointMerge.merge(point, theirs));
    }
    return new AnchorState(next);
  }

  /** Returns the trusted keys and the floors of a state, which this file may hold. */
  public AnchorSet anchors(@Nullable Path file) {
    return new AnchorSet(
        active().stream().collect(toMap(p -> p.zone, TrustPoint::trusted)), floors(file));
  }

  ClockFloors floors(@Nullable Path file) {
    return ClockFloors.of(active().stream().collect(toMap(p -> p.zone, p -> p.inception)), file);
  }

  /** Returns the latest time that is a floor for every anchored name. */
  public Instant commonFloor() {
    ClockFloors floors = floors(null);
    return active().stream()
        .map(p -> floors.at(p.zone))
        .min(Instant::compareTo)
        .orElse(Instant.EPOCH);
  }

  public boolean isWorthStoringOver(AnchorState stored) {
    return !points.keySet().equals(stored.points.keySet())
        || points().stream().anyMatch(p -> differs(p, stored.at(p.zone)));
  }

  private static boolean differs(TrustPoint point, TrustPoint stored) {
    return point.active != stored.active
        || !point.keys.equals(stored.keys)
        || !Set.copyOf(point.configured).equals(Set.copyOf(stored.configured))
        || Duration.between(stored.inception, point.inception).abs().compareTo(INCEPTION_STEP) >= 0;
  }
}
