#pragma once

#include <csprop/dns/fetching_validator.h>

#include "config.h"

namespace csprop {
namespace os {

// A validator with its secret prime, its remembered keys and its choice of gateway. One thread may
// use it at a time. Most of its 350 KB are touched only by very large replies.
class Resolver : detail::Uncopyable {
 public:
  using Validator = detail::dns::FetchingValidator;

  Resolver() { validator_.usePrime(prime_); }

  // Takes up what has changed in `config`.
  void begin();

  // Asks the gateways in turn, until one gives an answer that is secure or insecure.
  DnsResult lookup(detail::dns::Name name, uint16_t type);

  // Closes the socket.
  void end() { link_.abort(); }

  // Makes the next lookup draw a new prime.
  void retirePrime() { primeExpiry_ = 0; }

  // Forgets the socket without closing it, as the child of a fork must.
  void disown() { link_.disown(); }

  // Validates as of this time from now on, even if it is before the clock's floor.
  void setTime(uint32_t secondsSince1970);

  // Of the last lookup: its aliases, and its queries to all gateways.
  const Validator& validator() const { return validator_; }
  unsigned roundTrips() const { return roundTrips_; }

  Config config;

 private:
  uint32_t time() const;
  bool refreshPrime();

  SecretPrime prime_;
  int64_t primeExpiry_ = 0;
  Anchors anchors_ = {};
  Bytes anchorViews_[Anchors::kMaxCount];
  size_t firstRoute_ = 0;  // Routes are each gateway over TCP, and then each over UDP.
  int64_t firstRouteExpiry_ = 0;
  int64_t fixedTime_ = -1;
  unsigned roundTrips_ = 0;
  Validator validator_{memory_};
  GatewayLink link_;
  uint8_t memory_[Validator::kMemory];
};

}  // namespace os
}  // namespace csprop
