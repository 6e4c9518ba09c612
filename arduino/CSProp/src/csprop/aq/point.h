// Points of P-256 that may be secret. Only `decompress` has a branch or an address that depends on
// a value. An output may be one of the inputs.
#pragma once

#include "element.h"

namespace csprop {
namespace detail {
namespace aq {

// The length of a point in SEC 1's compressed form.
constexpr size_t kPointSize = 1 + kSize;

// Infinity is (0, 0), which is not on the curve. No function here takes it as an input, but for
// `maskOfOnCurve`.
struct Affine {
  Element x;
  Element y;
};

void generator(Affine& out);
uint32_t maskOfOnCurve(const Affine& point);

void compress(uint8_t* out, const Affine& point);

// Reads a public point. Returns false unless the bytes are the one encoding of a point of the
// curve.
bool decompress(Affine& out, const uint8_t* bytes);

// Adds any two points. Returns false if the sum is infinity.
bool addPoints(Affine& out, const Affine& a, const Affine& b);

// Multiplies by a scalar from 1 to q − 1.
void multiplyPoint(Affine& out, const Affine& point, const Element& scalar);

// The same in half of the time, by a public scalar from 1 to 2^128 − 1.
void multiplyByShort(Affine& out, const Affine& point, const Element& scalar);

// A sum of many points, as (x/zz, y/zzz). That saves a square on each addition. If the sum so far
// is ever equal or opposite to the next point, it ends as infinity.
class PointSum {
 public:
  explicit PointSum(const Affine& first) : scaled_(first) {}

  // Spoils the point.
  void add(Affine& point);

  void finish(Affine& out);

 private:
  Affine scaled_;
  Element zz_ = {{1}};
  Element zzz_ = {{1}};
};

}  // namespace aq
}  // namespace detail
}  // namespace csprop
