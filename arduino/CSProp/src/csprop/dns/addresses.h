#pragma once

#include "validator.h"

namespace csprop {
namespace detail {
namespace dns {

// The validated IPv4 addresses of the last name that a client dialled.
class Addresses {
 public:
  static constexpr size_t kSize = 4;

  // Makes them this name's, with a lookup unless they are still within their TTL. If the gateway
  // gives no reply, they serve for a day beyond that (RFC 8767). Returns null if there are some,
  // and otherwise the cause.
  const char* resolve(DnsValidator& validator, const char* name, uint32_t now, bool takesInsecure);

  size_t count() const { return count_; }
  const uint8_t* operator[](size_t index) const { return addresses_[index]; }

  // Ends their TTL, as when none of them answers.
  void expire() { isCurrent_ = false; }

  void forget() { count_ = 0; }

 private:
  static constexpr size_t kMaxCount = 4;

  uint8_t nameDigest_[32] = {};
  uint8_t addresses_[kMaxCount][kSize] = {};
  uint32_t since_ = 0;
  uint32_t ttl_ = 0;
  uint8_t count_ = 0;
  bool isCurrent_ = false;
};

}  // namespace dns
}  // namespace detail
}  // namespace csprop
