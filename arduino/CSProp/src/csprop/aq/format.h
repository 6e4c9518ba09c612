// The headers of docs/aq.md's formats.
#pragma once

#include <string.h>

#include "../bytes.h"

namespace csprop {
namespace detail {
namespace aq {

constexpr uint8_t kMagic = 0xa9;
constexpr uint8_t kVersion = 1;
constexpr uint8_t kSuite = 1;
constexpr size_t kHeaderSize = 4;

enum Kind : uint8_t {
  kAuthorityKey = 2,
  kNodeKey = 3,
  kIdentity = 4,
  kEcies = 7,
  kSigncryption = 8,
  kAqHello = 9,
  kMqvHello = 10,
  kReply = 11,
  kConfirmation = 12,
};

inline void writeHeader(uint8_t* out, Kind kind) {
  const uint8_t header[] = {kMagic, kVersion, kind, kSuite};
  memcpy(out, header, sizeof header);
}

// Tells whether bytes are of this kind, and have at least so many with their header.
inline bool startsAs(Bytes bytes, Kind kind, size_t least) {
  uint8_t header[kHeaderSize];
  writeHeader(header, kind);
  return bytes.size >= least && memcmp(bytes.data, header, sizeof header) == 0;
}

inline bool isExactly(Bytes bytes, Kind kind, size_t size) {
  return bytes.size == size && startsAs(bytes, kind, size);
}

inline Bytes bytesOf(const char* text) {
  return {reinterpret_cast<const uint8_t*>(text), text == nullptr ? 0 : strlen(text)};
}

}  // namespace aq
}  // namespace detail
}  // namespace csprop
