// The names in IANA's special-use and locally served registries.
#pragma once

#include "settings.h"

namespace csprop {
namespace detail {
namespace dns {

// What the board itself knows of a name, which no gateway can affect.
struct OwnAnswer {
  static constexpr uint32_t kTtl = 3600;

  Bytes data;  // That of its one record, or empty.
  bool isNameError;
};

// Tells whether a name must not leave the board, and if so gives its answer.
bool answerOnBoard(Name name, uint16_t type, const Settings& settings, OwnAnswer& out);

// Tells whether a name is each network's own, and so unsigned (RFCs 6303, 7793 and 8375).
bool isLanName(Name name);

// Tells whether a name is insecure with no proof: a LAN's, or one under a negative anchor.
inline bool isUnchecked(Name name, const Settings& settings) {
  return isLanName(name) || settings.isUnderNegativeAnchor(name);
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
