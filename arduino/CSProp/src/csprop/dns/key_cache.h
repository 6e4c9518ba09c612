#pragma once

#include "name.h"
#include "weakness.h"

namespace csprop {
namespace detail {
namespace dns {

// A zone whose keys an earlier lookup validated. A gateway sends the keys that a chain starts from,
// so their fingerprint is enough to know them again.
struct KnownZone {
  // A clock that has gone back makes the difference huge.
  uint32_t ttlAt(uint32_t now) const { return now - since < ttl ? ttl - (now - since) : 0; }

  uint8_t fingerprint[32];  // Of its name and its keys.
  uint32_t nameHash;        // Only for finding it: a collision costs a query, and no more.
  uint32_t since;
  uint32_t ttl;  // Zero in an empty place.
  Standing standing;
};

// The zones used last. A zone outlasts those below it, since an alias may lead back up to it.
class KeyCache {
 public:
  // Returns what is known of a zone and has not expired, or null.
  const KnownZone* find(Name zone, uint32_t now) const;

  // Returns the deepest zone at or above a name whose keys are remembered, or else the root.
  Name trustPointFor(Name name, uint32_t now) const;

  // Returns the place for a zone, with its name set and nothing else.
  KnownZone& replace(Name zone, uint32_t now);

  // Marks a zone as used, and then each one above it.
  void use(Name zone);

  void forget(Name zone);
  void clear();

 private:
  static constexpr size_t kZones = 8;

  // Gives kZones if there is none.
  size_t placeOf(Name zone) const;

  KnownZone zones_[kZones] = {};  // From the last used.
};

}  // namespace dns
}  // namespace detail
}  // namespace csprop
