#include "key_cache.h"

#include <string.h>

namespace csprop {
namespace detail {
namespace dns {

const KnownZone* KeyCache::find(Name name, uint32_t now) const {
  const KnownZone* deepest = nullptr;
  for (const KnownZone& zone : zones_) {
    // A clock that has gone back makes the difference huge.
    if (now - zone.since < zone.ttl && name.isUnder(zone.name()) &&
        (deepest == nullptr || zone.name().labels() > deepest->name().labels())) {
      deepest = &zone;
    }
  }
  return deepest;
}

KnownZone* KeyCache::replace(Name zone) {
  if (zone.wire().size > sizeof zones_[0].wire) {
    return nullptr;
  }
  size_t place = 0;
  while (place < kZones && (zones_[place].ttl == 0 || zones_[place].name() != zone)) {
    place++;
  }
  if (place == kZones) {
    place = next_;
    next_ = (next_ + 1) % kZones;
  }
  zones_[place].ttl = 0;
  memcpy(zones_[place].wire, zone.wire().data, zone.wire().size);
  return zones_ + place;
}

void KeyCache::clear() {
  for (KnownZone& zone : zones_) {
    zone.ttl = 0;
  }
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
