#pragma once

#include "denial.h"
#include "key_cache.h"

namespace csprop {
namespace detail {
namespace dns {

// Walks from the root anchor, or from the known zones, down through the zone cuts of one reply.
//
// It leaves a signed zone only on that zone's signed word: a DS set, or a denial of one. It needs
// no proof that a name is not a cut. If the gateway hides a cut, the walk stays in the parent,
// whose keys have signed nothing below it.
class Walker {
 public:
  // Starts from each zone whose keys in the reply are those that the cache knows, and marks them.
  Walker(Context& context, Records records, KeyCache& cache);

  // Tells whether a signed zone is known, or has been proven.
  bool has(Name zone) const;

  // A chain comes with the links down from its trust point. Tells whether each zone above that, if
  // it has signed anything here, is known or comes with its own link.
  bool reachesSignersAbove(Name trustPoint) const;

  // Returns the deepest zone at or above the target that is known or has been proven, or null.
  const Zone* deepestAbove(Name target) const;

  // Finds the deepest signed zone that can be proven at or above the target, or the unsigned one
  // that holds it. Returns false if the lookup has failed.
  bool walk(Name target, Zone& zone);

  // Finds an unsigned zone on the way from a signed one to the target.
  bool findUnsignedChild(const Zone& parent, Name target, Zone& child);

  // Remembers the keys that this reply has proven.
  void save();

 private:
  static constexpr size_t kMaxZones = 12;

  void recognize(Record& keys);
  bool findSignedChild(const Zone& parent, Name target, Zone& child);
  bool enter(Zone& zone, const Record* ds);
  void add(const Zone& zone);

  Context& context_;
  const Records records_;
  KeyCache& cache_;
  Zone proven_[kMaxZones];
  size_t count_ = 0;
  size_t knownCount_ = 0;  // Those at the start, which came from the cache.
};

}  // namespace dns
}  // namespace detail
}  // namespace csprop
