package org.csprop.dnssec.device;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.Name;

/** The zones proven most recently. It keeps no failures, so one lie cannot outlast its lookup. */
final class ZoneCache {
  private final int capacity;
  private final Map<Name, Zone> zones = new LinkedHashMap<>(16, 0.75f, true);

  ZoneCache(int capacity) {
    this.capacity = capacity;
  }

  synchronized @Nullable Zone get(Name name, long now) {
    Zone zone = zones.get(name);
    return zone != null && zone.from <= now && now < zone.until ? zone : null;
  }

  synchronized void put(Zone zone) {
    zones.put(zone.name, zone);
    if (zones.size() > capacity) {
      zones.remove(zones.keySet().iterator().next());
    }
  }
}
