#include "walker.h"

#include <string.h>

namespace csprop {
namespace detail {
namespace dns {
namespace {

constexpr uint32_t kMaxCacheSeconds = 86400;

// The DS records that count for a zone: a trusted set's, or with none, the anchors. Those with
// SHA-1 count only if there are no better (RFC 4509).
class Vouchers {
 public:
  Vouchers(const Settings& settings, const Record* set) : settings_(settings), set_(set) {
    hasStrong_ = any([](Ds ds) { return ds.hash() != &kSha1; });
  }

  template <typename Test>
  bool any(Test test) const {
    for (size_t i = 0; set_ == nullptr && i < settings_.anchorCount; i++) {
      if (counts({settings_.anchors[i]}) && test(Ds{settings_.anchors[i]})) {
        return true;
      }
    }
    for (const Record* ds = set_; ds != nullptr; ds = ds->next) {
      if (ds->type == kDs && ds->section == set_->section && ds->owner == set_->owner &&
          counts({ds->data}) && test(Ds{ds->data})) {
        return true;
      }
    }
    return false;
  }

 private:
  bool counts(Ds ds) const { return ds.hash() != nullptr && !(hasStrong_ && ds.hash() == &kSha1); }

  const Settings& settings_;
  const Record* set_;
  bool hasStrong_ = false;
};

bool vouches(Context& context, Ds ds, const Record& key) {
  return ds.names(key) && context.spend(Work::kHashBlock, key.data.size / 64 + 2) &&
         ds.vouchesFor(key);
}

bool vouchesForWeakKey(Context& context, Ds ds, const RecordSet& keys) {
  for (const Record& key : keys.records()) {
    if (keys.holds(key) && Dnskey{key.data}.maySign() && Dnskey{key.data}.isWeak() &&
        vouches(context, ds, key)) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool Walker::walk(Name target, Zone& zone) {
  if (count_ == 0 && begin(target, zone)) {
    add(zone);
  }
  const Zone* deepest = nullptr;
  for (size_t i = 0; i < count_; i++) {
    if (target.isUnder(proven_[i].name) &&
        (deepest == nullptr || proven_[i].name.labels() > deepest->name.labels())) {
      deepest = proven_ + i;
    }
  }
  if (deepest == nullptr) {
    return context_.fail(DnsFault::kBrokenChain);
  }
  zone = *deepest;
  Zone child = {};
  while (zone.isSecure() && zone.name != target &&
         (findSignedChild(zone, target, child) || findUnsignedChild(zone, target, child)) &&
         !context_.hasFailed()) {
    zone = child;
    add(zone);
  }
  return !context_.hasFailed();
}

bool Walker::findUnsignedChild(const Zone& parent, Name target, Zone& child) {
  const Denials denials(context_, records_, parent);
  for (Denial* denial : denials) {
    if (denial->findUnsignedCut(target, child.name)) {
      child.keys = nullptr;
      return true;
    }
  }
  return false;
}

void Walker::save(KeyCache& cache) {
  for (size_t i = start_ == nullptr ? 0 : 1; i < count_; i++) {
    const Zone& zone = proven_[i];
    KnownZone* known = zone.isSecure() ? cache.replace(zone.name) : nullptr;
    if (known != nullptr &&
        RecordSet(records_, *zone.keys, zone.name).fingerprint(context_, known->fingerprint)) {
      known->since = context_.now;
      known->ttl = zone.ttl;
    }
  }
}

bool Walker::begin(Name target, Zone& zone) {
  if (start_ == nullptr) {
    zone = {Name(), nullptr, kMaxCacheSeconds};
    return enter(zone, nullptr);
  }
  // The name is taken from the reply, since saving may reuse the known zone's place.
  const Record* keys = records_.find(start_->name(), kDnskey);
  uint8_t fingerprint[sizeof start_->fingerprint];
  if (keys == nullptr || !target.isUnder(keys->owner) ||
      !RecordSet(records_, *keys, keys->owner).fingerprint(context_, fingerprint) ||
      memcmp(fingerprint, start_->fingerprint, sizeof fingerprint) != 0) {
    return context_.fail(DnsFault::kBrokenChain);
  }
  zone = {keys->owner, keys, start_->ttl - (context_.now - start_->since)};
  return true;
}

bool Walker::findSignedChild(const Zone& parent, Name target, Zone& child) {
  for (size_t labels = parent.name.labels() + 1;
       labels <= target.labels() && context_.spend(Work::kStep); labels++) {
    const Record* ds = records_.find(target.suffix(labels), kDs);
    if (ds != nullptr && RecordSet(records_, *ds, parent.name).isClaimed()) {
      // Nothing is trusted for longer than the links above it.
      child = {ds->owner, nullptr, parent.ttl};
      return verifyExact(context_, records_, *ds, parent, child.ttl) && enter(child, ds);
    }
  }
  return false;
}

// Authenticates a zone's DNSKEY set, by a key in it that a DS vouches for. The zone stays insecure
// if no DS is supported, or if it has a key too short to trust. That is decided only from
// authenticated records, so a gateway cannot bring it about by adding or hiding one.
bool Walker::enter(Zone& zone, const Record* ds) {
  const Vouchers vouchers(context_.settings, ds);
  if (ds != nullptr && !vouchers.any([](Ds /*each*/) { return true; })) {
    return true;
  }
  const Record* first = records_.find(zone.name, kDnskey);
  if (first == nullptr) {
    return context_.fail(DnsFault::kBrokenChain);
  }
  const RecordSet keys(records_, *first, zone.name);
  bool hasEntry = false;
  bool hasWeak = false;
  for (Record& key : records_) {
    if (keys.holds(key) && Dnskey{key.data}.maySign() && context_.spend(Work::kStep)) {
      key.isEntryKey = vouchers.any([&](Ds each) { return vouches(context_, each, key); });
      hasEntry = hasEntry || key.isEntryKey;
      hasWeak = hasWeak || Dnskey{key.data}.isWeak();
    }
  }
  if (!hasEntry) {
    return context_.fail(DnsFault::kBrokenChain);
  }
  if (ds != nullptr && hasWeak &&
      !vouchers.any([&](Ds each) { return !vouchesForWeakKey(context_, each, keys); })) {
    return true;
  }
  const Zone entered = {zone.name, first, zone.ttl};
  if (!verifyExact(context_, records_, *first, entered, zone.ttl, Keys::kEntryOnly)) {
    return false;
  }
  zone.keys = hasWeak ? nullptr : first;
  return true;
}

void Walker::add(const Zone& zone) {
  if (count_ == kMaxZones) {
    context_.fail(DnsFault::kTooMuchWork);
  } else {
    proven_[count_++] = zone;
  }
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
