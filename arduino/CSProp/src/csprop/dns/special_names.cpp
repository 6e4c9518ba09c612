#include "special_names.h"

#include "record.h"
#include "result.h"

namespace csprop {
namespace detail {
namespace dns {
namespace {

constexpr size_t kIpv6ReverseLabels = 34;

const char* const kNonexistentZones[] = {"alt", "invalid", "local", "onion"};
const char* const kEmptyZones[] = {"6tisch.arpa", "eap.arpa", "eap-noob.arpa", "service.arpa"};
const char* const kLanZones[] = {"home.arpa",
                                 "0.in-addr.arpa",
                                 "10.in-addr.arpa",
                                 "254.169.in-addr.arpa",
                                 "168.192.in-addr.arpa",
                                 "2.0.192.in-addr.arpa",
                                 "100.51.198.in-addr.arpa",
                                 "113.0.203.in-addr.arpa",
                                 "255.255.255.255.in-addr.arpa",
                                 "d.f.ip6.arpa",
                                 "8.e.f.ip6.arpa",
                                 "9.e.f.ip6.arpa",
                                 "a.e.f.ip6.arpa",
                                 "b.e.f.ip6.arpa",
                                 "8.b.d.0.1.0.0.2.ip6.arpa"};

const uint8_t kLoopback4[] = {127, 0, 0, 1};
const uint8_t kLoopback6[] = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1};

// A literal's final zero is the root label.
const uint8_t kLocalhost[] = "\11localhost";
const uint8_t kLoopback4Reverse[] = "\0011\0010\0010\003127\7in-addr\4arpa";

// Returns how many labels a dotted zone has if the name is at or below it, and otherwise 0.
size_t depthOf(Name name, const char* zone) {
  size_t depth = 1;
  for (const char* c = zone; *c != '\0'; c++) {
    depth += *c == '.' ? 1 : 0;
  }
  if (name.labels() < depth) {
    return 0;
  }
  for (size_t left = depth; left > 0; left--) {
    const Bytes label = name.suffix(left).firstLabel();
    for (size_t i = 0; i < label.size; i++, zone++) {
      if (*zone == '\0' || *zone == '.' || toLower(label.data[i]) != static_cast<uint8_t>(*zone)) {
        return 0;
      }
    }
    if (*zone++ != (left == 1 ? '\0' : '.')) {
      return 0;
    }
  }
  return depth;
}

template <size_t N>
size_t depthOfAny(Name name, const char* const (&zones)[N]) {
  for (const char* zone : zones) {
    const size_t depth = depthOf(name, zone);
    if (depth > 0) {
      return depth;
    }
  }
  return 0;
}

// Tells whether the name is in a /8's reverse zone, with a second octet in this range.
bool hasSecondOctet(Name name, const char* zone, unsigned least, unsigned most) {
  const Bytes label = name.suffix(4).firstLabel();
  if (depthOf(name, zone) == 0 || name.labels() < 4 || label.size > 3 || label.data[0] == '0') {
    return false;
  }
  unsigned octet = 0;
  for (size_t i = 0; i < label.size; i++) {
    if (label.data[i] < '0' || label.data[i] > '9') {
      return false;
    }
    octet = octet * 10 + static_cast<unsigned>(label.data[i] - '0');
  }
  return octet >= least && octet <= most;
}

// Tells whether the name is at or below the reverse name of :: or of ::1, by its last digit.
bool isUnderLowIpv6(Name name, uint8_t digit) {
  if (name.labels() < kIpv6ReverseLabels || depthOf(name, "ip6.arpa") == 0) {
    return false;
  }
  for (size_t labels = 3; labels <= kIpv6ReverseLabels; labels++) {
    const Bytes label = name.suffix(labels).firstLabel();
    if (label.size != 1 || label.data[0] != (labels == kIpv6ReverseLabels ? digit : '0')) {
      return false;
    }
  }
  return true;
}

Bytes pointerIf(bool isWanted) { return isWanted ? Bytes(kLocalhost) : Bytes(); }

bool answerLoopback(Name name, uint16_t type, OwnAnswer& out) {
  if (depthOf(name, "localhost") > 0) {
    const Bytes ifIpv6 = type == kTypeAaaa ? Bytes(kLoopback6) : Bytes();
    out = {type == kTypeA ? Bytes(kLoopback4) : ifIpv6, false};
  } else if (depthOf(name, "127.in-addr.arpa") > 0) {
    const Name loopback(kLoopback4Reverse);
    out = {pointerIf(type == kPtr && name == loopback), !loopback.isUnder(name)};
  } else if (isUnderLowIpv6(name, '1')) {
    const bool exists = name.labels() == kIpv6ReverseLabels;
    out = {pointerIf(type == kPtr && exists), !exists};
  } else {
    return false;
  }
  return true;
}

bool answerEmpty(Name name, const Settings& settings, OwnAnswer& out) {
  const size_t emptyDepth = depthOfAny(name, kEmptyZones);
  if (depthOf(name, "resolver.arpa") > 0) {
    out = {Bytes(), false};
  } else if (emptyDepth > 0) {
    out = {Bytes(), name.labels() > emptyDepth};
  } else if (depthOfAny(name, kNonexistentZones) > 0 ||
             (!settings.hasPrivateRoot && depthOf(name, "test") > 0)) {
    out = {Bytes(), true};
  } else {
    return false;
  }
  return true;
}

}  // namespace

bool answerOnBoard(Name name, uint16_t type, const Settings& settings, OwnAnswer& out) {
  return answerLoopback(name, type, out) ||
         (!settings.isUnderNegativeAnchor(name) && answerEmpty(name, settings, out));
}

bool isLanName(Name name) {
  if (depthOf(name, "arpa") == 0) {
    return false;
  }
  return depthOfAny(name, kLanZones) > 0 || hasSecondOctet(name, "172.in-addr.arpa", 16, 31) ||
         hasSecondOctet(name, "100.in-addr.arpa", 64, 127) || isUnderLowIpv6(name, '0');
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
