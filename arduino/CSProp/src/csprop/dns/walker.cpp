#include "walker.h"

#include <string.h>

namespace csprop {
namespace detail {
namespace dns {
namespace {

constexpr uint32_t kMaxCacheSeconds = 86400;

// The DS records that count for a zone: a trusted set's, or with none, the anchors. Those for
// RSASHA1 keys count only if there are no better (RFC 9905), and then the same holds for those with
// a SHA-1 digest (RFC 4509).
class Vouchers {
 public:
  Vouchers(const Settings& settings, const Record* set) : settings_(settings), set_(set) {
    skipsSha1Keys_ = !settings.trustsSha1 && any([](Ds ds) { return !isSha1(ds.algorithm()); });
    skipsSha1Digests_ = any([](Ds ds) { return ds.hash() != &kSha1; });
  }

  bool areForSha1Keys() const { return !settings_.trustsSha1 && !skipsSha1Keys_; }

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
  bool counts(Ds ds) const {
    return ds.hash() != nullptr && !(skipsSha1Digests_ && ds.hash() == &kSha1) &&
           !(skipsSha1Keys_ && isSha1(ds.algorithm()));
  }

  const Settings& settings_;
  const Record* set_;
  bool skipsSha1Keys_ = false;
  bool skipsSha1Digests_ = false;
};

bool vouches(Context& context, Ds ds, const Record& key) {
  return ds.names(key) && context.spend(Work::kHashBlock, key.data.size / 64 + 2) &&
         ds.vouchesFor(key);
}

bool vouchesForShortKey(Context& context, Ds ds, const RecordSet& keys) {
  for (const Record& key : keys.records()) {
    if (key.number == ds.keyTag() && keys.holds(key) && Dnskey{key.data}.maySign() &&
        Dnskey{key.data}.isShort() && vouches(context, ds, key)) {
      return true;
    }
  }
  return false;
}

// Each algorithm signs all of a zone (RFC 4035 section 2.2), if need be by its entry key.
bool isCombined(const Record& key, const RecordSet& keys) {
  for (const Record& record : keys.records()) {
    const Dnskey other = {record.data};
    if (record.type == kDnskey && !other.hasSepFlag() && keys.holds(record) && other.maySign() &&
        other.algorithm() == Dnskey{key.data}.algorithm()) {
      return false;
    }
  }
  return key.isEntryKey;
}

}  // namespace

Walker::Walker(Context& context, Records records, KeyCache& cache)
    : context_(context), records_(records), cache_(cache) {
  for (Record& record : records_) {
    if (record.type == kDnskey) {
      recognize(record);
    }
  }
  knownCount_ = count_;
}

bool Walker::has(Name zone) const {
  const Zone* deepest = deepestAbove(zone);
  return deepest != nullptr && deepest->isSigned() && deepest->name == zone;
}

bool Walker::reachesSignersAbove(Name trustPoint) const {
  for (const Record& record : records_) {
    const Name signer = record.type == kRrsig ? Rrsig{record.data}.signer() : trustPoint;
    if (signer != trustPoint && trustPoint.isUnder(signer) && !has(signer) &&
        records_.find(signer, signer == Name() ? kDnskey : kDs) == nullptr) {
      return false;
    }
  }
  return true;
}

bool Walker::walk(Name target, Zone& zone) {
  if (context_.settings.hooks != nullptr && !context_.hasFailed()) {
    context_.settings.hooks->walksTo(target);
  }
  const Zone* deepest = deepestAbove(target);
  if (deepest != nullptr) {
    zone = *deepest;
  } else {
    zone = {Name(), nullptr, kMaxCacheSeconds, {0, 0, true}};
    if (!enter(zone, nullptr)) {
      return false;
    }
    add(zone);
  }
  Zone child = {};
  while (zone.isSigned() && zone.name != target &&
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

void Walker::save() {
  for (size_t i = 0; i < count_; i++) {
    const Zone& zone = proven_[i];
    if (i >= knownCount_ && zone.isSigned()) {
      KnownZone& known = cache_.replace(zone.name, context_.now);
      if (RecordSet(records_, *zone.keys, zone.name).fingerprint(context_, known.fingerprint)) {
        known.since = context_.now;
        known.ttl = zone.ttl;
        known.standing = zone.standing;
      }
    }
    cache_.use(zone.name);
  }
}

void Walker::recognize(Record& keys) {
  const KnownZone* known = cache_.find(keys.owner, context_.now);
  uint8_t fingerprint[sizeof known->fingerprint];
  if (known != nullptr && records_.find(keys.owner, kDnskey) == &keys &&
      RecordSet(records_, keys, keys.owner).fingerprint(context_, fingerprint) &&
      memcmp(fingerprint, known->fingerprint, sizeof fingerprint) == 0) {
    keys.isKnown = true;
    add({keys.owner, &keys, known->ttlAt(context_.now), known->standing});
  }
}

const Zone* Walker::deepestAbove(Name target) const {
  const Zone* deepest = nullptr;
  for (size_t i = 0; i < count_; i++) {
    if (target.isUnder(proven_[i].name) &&
        (deepest == nullptr || proven_[i].name.labels() > deepest->name.labels())) {
      deepest = proven_ + i;
    }
  }
  return deepest;
}

bool Walker::findSignedChild(const Zone& parent, Name target, Zone& child) {
  for (size_t labels = parent.name.labels() + 1;
       labels <= target.labels() && context_.spend(Work::kStep); labels++) {
    const Record* ds = records_.find(target.suffix(labels), kDs);
    if (ds != nullptr && RecordSet(records_, *ds, parent.name).isClaimed()) {
      // Nothing is trusted for longer, or further, than the links above it.
      child = {ds->owner, nullptr, parent.ttl, parent.standing};
      return verifyExact(context_, records_, *ds, parent, child.ttl) && enter(child, ds);
    }
  }
  return false;
}

// Authenticates a zone's DNSKEY set, by a key in it that a DS vouches for, and settles which keys
// count. If no DS is supported, nothing in the zone is checked.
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
  Weakness entry = vouchers.areForSha1Keys() ? kSha1Key : 0;
  // A DS does not show its key's size, so one whose key did not come may be a strong key's.
  if (ds != nullptr &&
      !vouchers.any([&](Ds each) { return !vouchesForShortKey(context_, each, keys); })) {
    entry |= kShortKey;
  }
  bool hasEntry = false;
  Weakness best = kSha1Key | kShortKey;
  for (Record& key : records_) {
    if (!keys.holds(key) || !Dnskey{key.data}.maySign() || !context_.spend(Work::kStep)) {
      continue;
    }
    const Weakness weakness = weaknessOf({key.data}, context_.settings);
    key.isEntryKey = isWithin(weakness, entry) &&
                     vouchers.any([&](Ds each) { return vouches(context_, each, key); });
    hasEntry = hasEntry || key.isEntryKey;
    // RSASHA1 keys are ignored if a DS names a stronger algorithm.
    if (weakness < best && isWithin(weakness, entry | kShortKey) &&
        (!Dnskey{key.data}.hasSepFlag() || isCombined(key, keys))) {
      best = weakness;
    }
  }
  if (!hasEntry) {
    return context_.fail(DnsFault::kBrokenChain);
  }
  zone.keys = first;
  zone.standing = {best, static_cast<Weakness>(best | entry),
                   zone.standing.isSecure && (best | entry) == 0};
  return verifyExact(context_, records_, *first, zone, zone.ttl, Keys::kEntryOnly);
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
