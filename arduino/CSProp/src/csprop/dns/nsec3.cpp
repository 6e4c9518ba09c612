#include <string.h>

#include "denial.h"

namespace csprop {
namespace detail {
namespace dns {
namespace {

constexpr size_t kHashSize = 20;
constexpr uint8_t kSha1Algorithm = 1;
constexpr uint8_t kOptOut = 1;

// More are bogus, which RFC 9276 allows. Were they insecure, a gateway could replay any such record
// to pass off a forgery of any name in the zone as unsigned.
constexpr uint16_t kMaxIterations = 150;

// Reads the base32hex label of an owner, which is in lower case.
bool decode(uint8_t* hash, Bytes label) {
  if (label.size != kHashSize * 8 / 5) {
    return false;
  }
  unsigned held = 0;
  for (size_t i = 0; i < label.size; i++) {
    const uint8_t c = label.data[i];
    if ((c < '0' || c > '9') && (c < 'a' || c > 'v')) {
      return false;
    }
    held = held << 5 | static_cast<unsigned>(c <= '9' ? c - '0' : c - 'a' + 10);
    const size_t bits = 5 * (i + 1);
    if (bits % 8 < 5) {
      hash[bits / 8 - 1] = static_cast<uint8_t>(held >> (bits % 8));
    }
  }
  return true;
}

// The name is in lower case.
bool hashName(Context& context, uint8_t* hash, Name name, Nsec3 parameters) {
  const Bytes salt = parameters.salt();
  Bytes input = name.wire();
  for (uint16_t round = 0; round <= parameters.iterations(); round++) {
    if (!context.spend(Work::kHashBlock, (input.size + salt.size + 72) / 64)) {
      return false;
    }
    input = Hasher(kSha1).update(input).update(salt).finish(hash);
  }
  return true;
}

bool hashAlike(Nsec3 a, Nsec3 b) {
  return a.iterations() == b.iterations() && compare(a.salt(), b.salt()) == 0;
}

bool spans(const uint8_t* owner, const uint8_t* hash, const uint8_t* next) {
  const bool isAfterOwner = memcmp(owner, hash, kHashSize) < 0;
  const bool isBeforeNext = memcmp(hash, next, kHashSize) < 0;
  const bool wraps = memcmp(next, owner, kHashSize) <= 0;
  return wraps ? isAfterOwner || isBeforeNext : isAfterOwner && isBeforeNext;
}

bool isOptOut(const Record& record) { return Nsec3{record.data}.flags() == kOptOut; }

Outcome outcomeOfSpan(const Record& record) {
  return isOptOut(record) ? Outcome::kOptOut : Outcome::kProven;
}

}  // namespace

Outcome Nsec3Denial::noName(Name name) {
  Encloser encloser = {};
  return findEncloser(name, encloser) &&
                 holds(find(Wildcard(encloser.name).name(), Relation::kCovers))
             ? outcomeOf(encloser)
             : Outcome::kUnproven;
}

Outcome Nsec3Denial::noData(Name name, uint16_t type) {
  if (holds(withoutType(name, type))) {
    return Outcome::kProven;
  }
  Encloser encloser = {};
  return findEncloser(name, encloser) && (isOptOut(*encloser.nextCloser) ||
                                          holds(withoutType(Wildcard(encloser.name).name(), type)))
             ? outcomeOf(encloser)
             : Outcome::kUnproven;
}

Outcome Nsec3Denial::noCloserMatch(Name name, size_t labels) {
  const Record* nextCloser = find(name.suffix(labels + 1), Relation::kCovers);
  return holds(nextCloser) ? outcomeOfSpan(*nextCloser) : Outcome::kUnproven;
}

bool Nsec3Denial::findUnsignedCut(Name target, Name& cut) {
  for (size_t labels = zone_.name.labels() + 1; labels <= target.labels(); labels++) {
    cut = target.suffix(labels);
    const Record* match = find(cut, Relation::kMatches);
    if (match != nullptr && Nsec3{match->data}.types().isUnsignedDelegation()) {
      return holds(match);
    }
  }
  Encloser encloser = {};
  if (!findEncloser(target, encloser) || !isOptOut(*encloser.nextCloser)) {
    return false;
  }
  cut = target.suffix(encloser.name.labels() + 1);
  return outcomeOf(encloser) == Outcome::kOptOut;
}

bool Nsec3Denial::findEncloser(Name name, Encloser& out) {
  for (size_t labels = name.labels() + 1; labels-- > zone_.name.labels();) {
    out.name = name.suffix(labels);
    out.match = find(out.name, Relation::kMatches);
    if (out.match != nullptr) {
      if (labels == name.labels() || Nsec3{out.match->data}.types().endsAuthority()) {
        return false;
      }
      out.nextCloser = find(name.suffix(labels + 1), Relation::kCovers);
      return out.nextCloser != nullptr;
    }
  }
  return false;
}

Outcome Nsec3Denial::outcomeOf(const Encloser& encloser) {
  return holds(encloser.match) && holds(encloser.nextCloser) ? outcomeOfSpan(*encloser.nextCloser)
                                                             : Outcome::kUnproven;
}

const Record* Nsec3Denial::withoutType(Name name, uint16_t type) {
  const Record* match = find(name, Relation::kMatches);
  return match != nullptr && Nsec3{match->data}.types().lack(type, name) ? match : nullptr;
}

const Record* Nsec3Denial::find(Name name, Relation relation) {
  // A pass is work even if no record is this zone's.
  if (!context_.spend(Work::kStep)) {
    return nullptr;
  }
  const Record* hashedFor = nullptr;
  uint8_t hash[kHashSize];
  for (const Record& record : records_) {
    const Nsec3 nsec3 = {record.data};
    uint8_t owner[kHashSize];
    if (!isCandidate(record, kNsec3) || record.owner.labels() != zone_.name.labels() + 1 ||
        nsec3.algorithm() != kSha1Algorithm || nsec3.flags() > kOptOut ||
        nsec3.next().size != kHashSize || !decode(owner, record.owner.firstLabel())) {
      continue;
    }
    if (nsec3.iterations() > kMaxIterations) {
      context_.fail(DnsFault::kTooManyIterations);
      return nullptr;
    }
    if ((hashedFor == nullptr || !hashAlike(nsec3, {hashedFor->data})) &&
        !hashName(context_, hash, name, nsec3)) {
      return nullptr;
    }
    hashedFor = &record;
    if (relation == Relation::kMatches ? memcmp(owner, hash, kHashSize) == 0
                                       : spans(owner, hash, nsec3.next().data)) {
      return &record;
    }
  }
  return nullptr;
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
