#include "addresses.h"

#include <string.h>

#include "../hash.h"

namespace csprop {
namespace detail {
namespace dns {
namespace {

constexpr uint32_t kStaleSeconds = 86400;

// Returns whether the digest has changed.
__attribute__((noinline)) bool replaceDigest(uint8_t (&digest)[32], const char* name) {
  uint8_t next[sizeof digest];
  Hasher(kSha256).update({reinterpret_cast<const uint8_t*>(name), strlen(name)}).finish(next);
  const bool hasChanged = memcmp(next, digest, sizeof next) != 0;
  memcpy(digest, next, sizeof next);
  return hasChanged;
}

}  // namespace

const char* Addresses::resolve(DnsValidator& validator, const char* name, uint32_t now,
                               bool takesInsecure) {
  // A clock that has gone back makes the age huge.
  const uint32_t age = now - since_;
  if (replaceDigest(nameDigest_, name) || age >= ttl_ + kStaleSeconds) {
    forget();
  }
  if (count_ > 0 && isCurrent_ && age < ttl_) {
    return nullptr;
  }
  const DnsResult result = validator.lookup(name, kTypeA, now);
  if (result.fault() != DnsFault::kNone) {
    return count_ > 0 && result.fault() == DnsFault::kNoReply ? nullptr : result.message();
  }
  forget();
  if (!takesInsecure && result.verdict() != DnsVerdict::kSecure) {
    return "the name is not signed with DNSSEC, which is required";
  }
  for (size_t i = 0; i < result.answerCount() && count_ < kMaxCount; i++) {
    if (result.answer(i).size == kSize) {
      memcpy(addresses_[count_++], result.answer(i).data, kSize);
    }
  }
  since_ = now;
  ttl_ = result.ttl();
  isCurrent_ = true;
  return count_ > 0 ? nullptr : "the name has no IPv4 address";
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
