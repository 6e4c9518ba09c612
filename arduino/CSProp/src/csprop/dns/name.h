#pragma once

#include "../bytes.h"

namespace csprop {
namespace detail {
namespace dns {

constexpr size_t kMaxName = 255;
constexpr size_t kMaxLabel = 63;

inline uint8_t toLower(uint8_t c) {
  return c >= 'A' && c <= 'Z' ? static_cast<uint8_t>(c | 0x20) : c;
}

// A view of a well-formed, uncompressed name. Comparisons ignore letter case.
class Name {
 public:
  Name();  // The root.
  explicit Name(const uint8_t* wire) : wire_(wire) {}

  // Returns the size of the well-formed, uncompressed name that starts the bytes, or 0.
  static size_t measure(Bytes bytes);

  // Writes dotted text in lower case to kMaxName bytes. It takes no escapes.
  static bool parse(uint8_t* out, const char* text);

  Bytes wire() const;

  // The root has none.
  size_t labels() const;

  Bytes firstLabel() const { return {wire_ + 1, wire_[0]}; }
  bool isWildcard() const { return wire_[0] == 1 && wire_[1] == '*'; }

  // Returns the last `count` labels, or all if there are no more.
  Name suffix(size_t count) const;

  bool operator==(Name other) const;
  bool operator!=(Name other) const { return !(*this == other); }

  // Tells whether this name is at or below the other.
  bool isUnder(Name ancestor) const { return suffix(ancestor.labels()) == ancestor; }

  // The canonical order of RFC 4034 section 6.1.
  bool precedes(Name other) const;

  // How many labels at the end the two share.
  size_t sharedLabels(Name other) const;

 private:
  const uint8_t* wire_;
};

// The wildcard directly under a name. It has room even where that is too long to exist.
class Wildcard {
 public:
  explicit Wildcard(Name parent);

  Name name() const { return Name(wire_); }

 private:
  uint8_t wire_[kMaxName + 2];
};

}  // namespace dns
}  // namespace detail
}  // namespace csprop
