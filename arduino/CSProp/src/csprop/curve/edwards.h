#pragma once

#include "field25519.h"

namespace csprop {
namespace detail {

// A point (x/z, y/z) of Ed25519's curve, with t = xy/z. The formulas take every case.
struct Edwards {
  static Edwards neutral() { return {{}, {{1}}, {{1}}, {}}; }

  // Reads 32 bytes by RFC 8032 section 5.1.3. Returns false unless they are a point's one encoding.
  bool decode(const uint8_t* bytes);

  // Leaves t wrong unless it is asked for. Only an addition needs it, of both points.
  void twice(bool withT);

  void add(const Edwards& other, bool isNegated);

  // Tells whether eight times the point is the neutral one.
  bool hasSmallOrder() const;

  f25519::Element x;
  f25519::Element y;
  f25519::Element z;
  f25519::Element t;
};

}  // namespace detail
}  // namespace csprop
