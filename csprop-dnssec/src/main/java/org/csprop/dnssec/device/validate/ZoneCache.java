package org.csprop.dnssec.device.validate;

import org.csprop.ops.Lru;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Name;

/** The zones proven most recently. It keeps no failures, so one lie cannot outlast its lookup. */
final class ZoneCache {
  /** Several times an ordinary zone's. It bounds the memory that zones with huge keys take. */
  private static final long MEAN_WEIGHT = 16 << 10;

  final int capacity;
  private final Lru<Name, Zone> zones;

  ZoneCache(int capacity) {
    this.capacity = capacity;
    long limit = capacity * MEAN_WEIGHT;
    zones =
        new Lru<>(
            limit,
            (name, zone) -> Math.min(Math.max(zone.weight(), MEAN_WEIGHT), limit),
            (name, zone) -> {});
  }

  @Nullable Zone get(Name name, long now) {
    Zone zone = zones.get(name);
    return zone != null && zone.term.from <= now && now < zone.term.until ? zone : null;
  }

  void put(Zone zone) {
    zones.put(zone.name, zone);
  }
}
