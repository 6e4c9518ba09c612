#include "key_cache.h"

#include "special_names.h"

namespace csprop {
namespace detail {
namespace dns {
namespace {

// FNV-1a. Every name here is in lower case.
uint32_t hashOf(Name name) {
  const Bytes wire = name.wire();
  uint32_t hash = 0x811c9dc5;
  for (size_t i = 0; i < wire.size; i++) {
    hash = (hash ^ wire.data[i]) * 0x01000193;
  }
  return hash;
}

}  // namespace

const KnownZone* KeyCache::find(Name zone, uint32_t now) const {
  const size_t place = placeOf(zone);
  return place < kZones && zones_[place].ttlAt(now) > 0 ? zones_ + place : nullptr;
}

Name KeyCache::trustPointFor(Name name, uint32_t now) const {
  size_t labels = isLanName(name) ? 0 : name.labels();
  while (labels > 0 && find(name.suffix(labels), now) == nullptr) {
    labels--;
  }
  return name.suffix(labels);
}

KnownZone& KeyCache::replace(Name zone, uint32_t now) {
  size_t place = placeOf(zone);
  if (place == kZones) {
    place = 0;
    while (place < kZones - 1 && zones_[place].ttlAt(now) > 0) {
      place++;
    }
  }
  zones_[place].ttl = 0;
  zones_[place].nameHash = hashOf(zone);
  return zones_[place];
}

void KeyCache::use(Name zone) {
  for (size_t labels = zone.labels() + 1; labels-- > 0;) {
    size_t place = placeOf(zone.suffix(labels));
    if (place < kZones) {
      const KnownZone used = zones_[place];
      for (; place > 0; place--) {
        zones_[place] = zones_[place - 1];
      }
      zones_[0] = used;
    }
  }
}

void KeyCache::forget(Name zone) {
  const size_t place = placeOf(zone);
  if (place < kZones) {
    zones_[place].ttl = 0;
  }
}

void KeyCache::clear() {
  for (KnownZone& zone : zones_) {
    zone.ttl = 0;
  }
}

size_t KeyCache::placeOf(Name zone) const {
  const uint32_t hash = hashOf(zone);
  size_t place = 0;
  while (place < kZones && (zones_[place].ttl == 0 || zones_[place].nameHash != hash)) {
    place++;
  }
  return place;
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
