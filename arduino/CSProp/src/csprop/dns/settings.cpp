#include "settings.h"

#include "record.h"

namespace csprop {
namespace detail {
namespace dns {
namespace {

// IANA's root anchors: KSK-2017 and KSK-2024.
const uint8_t kRoot20326[] = {0x4f, 0x66, 0x08, 0x02, 0xe0, 0x6d, 0x44, 0xb8, 0x0b,
                              0x8f, 0x1d, 0x39, 0xa9, 0x5c, 0x0b, 0x0d, 0x7c, 0x65,
                              0xd0, 0x84, 0x58, 0xe8, 0x80, 0x40, 0x9b, 0xbc, 0x68,
                              0x34, 0x57, 0x10, 0x42, 0x37, 0xc7, 0xf8, 0xec, 0x8d};
const uint8_t kRoot38696[] = {0x97, 0x28, 0x08, 0x02, 0x68, 0x3d, 0x2d, 0x0a, 0xcb,
                              0x8c, 0x9b, 0x71, 0x2a, 0x19, 0x48, 0xb2, 0x7f, 0x74,
                              0x12, 0x19, 0x29, 0x8d, 0x0a, 0x45, 0x0d, 0x61, 0x2c,
                              0x48, 0x3a, 0xf4, 0x44, 0xa4, 0xc0, 0xfb, 0x2b, 0x16};
const Bytes kRootAnchors[] = {Bytes(kRoot20326), Bytes(kRoot38696)};

bool isBuiltIn(Bytes anchor) {
  return anchor.size > 0 &&
         (compare(anchor, kRootAnchors[0]) == 0 || compare(anchor, kRootAnchors[1]) == 0);
}

}  // namespace

Settings::Settings() : anchors(kRootAnchors) {}

void Settings::setAnchors(const Bytes* given, size_t count) {
  anchors = given;
  anchorCount = static_cast<uint8_t>(smaller(count, 255));
  hasPrivateRoot = true;
  for (size_t i = 0; i < count; i++) {
    hasPrivateRoot = hasPrivateRoot && !isBuiltIn(given[i]);
    anchorCount = given[i].size > Ds::kFixedSize ? anchorCount : 0;
  }
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
