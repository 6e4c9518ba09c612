#pragma once

#include "curve.h"

namespace csprop {
namespace detail {

// The point (x/z², y/z³), or infinity if z is 0. Its formulas need no division, and take every
// case.
struct Jacobian {
  void twice(const CurveParts& curve);

  // Adds another point, or its negative. The second form takes one that is not infinity.
  void add(const CurveParts& curve, const Point& other, bool isNegated);
  void add(const CurveParts& curve, const Jacobian& other, bool isNegated);

  Point scaled;
  Number z;

 private:
  void add(const CurveParts& curve, const Point& other, const Number* otherZ, bool isNegated);
};

}  // namespace detail
}  // namespace csprop
