// Hosts by name and by address, as programs ask for them.
#pragma once

#include "resolver.h"

namespace csprop {
namespace os {

enum class Finding : uint8_t { kFound, kNoName, kNoData, kFailed };

// Its names hold only letters, digits, hyphens, underscores and dots.
struct Host {
  static constexpr size_t kMaxAddresses = 64;  // Of each family.
  static constexpr size_t kMaxNames = 1 + detail::dns::Lookup::kMaxAliases;

  struct Address {
    int family;
    uint8_t bytes[16];
  };

  char names[kMaxNames][detail::dns::kMaxName];  // The canonical one, and then its aliases.
  size_t nameCount = 0;
  Address addresses[2 * kMaxAddresses];
  size_t addressCount = 0;
  uint32_t ttl = UINT32_MAX;
};

inline size_t addressSize(int family) { return family == AF_INET ? 4 : 16; }

// Follows the search list. The family is AF_INET, AF_INET6 or AF_UNSPEC.
Finding findByName(Resolver& resolver, const char* name, int family, Host& out);

Finding findByAddress(Resolver& resolver, const Host::Address& address, Host& out);

}  // namespace os
}  // namespace csprop
