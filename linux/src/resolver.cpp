#include "resolver.h"

#include <string.h>
#include <sys/random.h>
#include <time.h>

namespace csprop {
namespace os {
namespace {

constexpr int64_t kPrimeMillis = 3600 * 1000;
constexpr int64_t kRouteMillis = 600 * 1000;
constexpr int64_t kGatewayMillis = 30 * 1000;

// Early in a boot there may be no entropy yet. Nothing waits for it.
bool systemEntropy(uint8_t* out, size_t size) {
  return getrandom(out, size, GRND_NONBLOCK) == static_cast<ssize_t>(size);
}

// A gateway's own words say more than another's silence, and a bogus answer says most.
bool saysMore(const DnsResult& result, const DnsResult& kept) {
  return kept.fault() == DnsFault::kNoReply ||
         (result.verdict() == DnsVerdict::kBogus && kept.verdict() != DnsVerdict::kBogus);
}

}  // namespace

void Resolver::begin() {
  if (memcmp(&anchors_, &config.anchors, sizeof anchors_) != 0) {
    anchors_ = config.anchors;
    for (size_t i = 0; i < anchors_.count; i++) {
      anchorViews_[i] = {anchors_.records[i].data, anchors_.records[i].size};
    }
    validator_.setAnchors(anchorViews_, anchors_.count);
  }
  validator_.setNegativeAnchors(config.negativeAnchors.bytes());
}

DnsResult Resolver::lookup(detail::dns::Name name, uint16_t type) {
  const size_t gateways = config.gatewayCount;
  const size_t first = monotonicMillis() < firstRouteExpiry_ ? firstRoute_ : 0;
  bool hasReplied[Config::kMaxGateways] = {};
  DnsResult failure;
  roundTrips_ = 0;
  // After the route that worked last, the others keep their order.
  for (size_t turn = 0; turn <= 2 * gateways; turn++) {
    const size_t route = turn == 0 ? first : turn - 1;
    const bool isTcp = route < gateways;
    if ((turn > 0 && route == first) || route >= 2 * gateways ||
        (!isTcp && hasReplied[route - gateways])) {
      continue;
    }
    link_.aim(config.gateways[route % gateways], isTcp ? Transport::kTcp : Transport::kUdp,
              1000 * static_cast<int64_t>(config.timeoutSeconds),
              monotonicMillis() + kGatewayMillis);
    // No proof fits a datagram.
    validator_.askForProofs(isTcp && refreshPrime());
    const DnsResult result = validator_.lookup(link_, name, type, time());
    roundTrips_ += result.roundTrips();
    if (result.fault() == DnsFault::kNone && route != first) {
      firstRoute_ = route;
      firstRouteExpiry_ = monotonicMillis() + kRouteMillis;
    }
    if (result.fault() == DnsFault::kNone || result.roundTrips() == 0) {
      return result;
    }
    hasReplied[route % gateways] = result.fault() != DnsFault::kNoReply;
    failure = saysMore(result, failure) ? result : failure;
  }
  return failure;
}

void Resolver::setTime(uint32_t secondsSince1970) {
  fixedTime_ = secondsSince1970;
  validator_.setFloor(0);
}

// Gives 0, which is below the floor, for a time at which the 32 bits of an RRSIG's would wrap.
uint32_t Resolver::time() const {
  if (fixedTime_ >= 0) {
    return static_cast<uint32_t>(fixedTime_);
  }
  const int64_t now = ::time(nullptr);
  const bool isUsable = now > 0 && now <= UINT32_MAX && now - buildTime() <= INT32_MAX;
  return isUsable ? static_cast<uint32_t>(now) : 0;
}

// Tells whether there is a prime. A failed check never replaces it.
bool Resolver::refreshPrime() {
  if (monotonicMillis() >= primeExpiry_) {
    Random random;
    if (!random.seed(systemEntropy).ok() || !prime_.draw(random).ok()) {
      return false;
    }
    primeExpiry_ = monotonicMillis() + kPrimeMillis;
  }
  return true;
}

}  // namespace os
}  // namespace csprop
