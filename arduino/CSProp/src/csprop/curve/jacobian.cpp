#include "jacobian.h"

namespace csprop {
namespace detail {
namespace {

// Multiplies x by z² and y by z³. `out` may be the point.
void scale(const CurveParts& curve, Point& out, const Point& point, const Number& z) {
  Number power;
  curve.square(power, z);
  curve.multiply(out.x, point.x, power);
  curve.multiply(power, power, z);
  curve.multiply(out.y, point.y, power);
}

}  // namespace

// With m = 3(x − z²)(x + z²) and s = 4xy², the result is (m² − 2s, m(s − x′) − 8y⁴, 2yz).
void Jacobian::twice(const CurveParts& curve) {
  Number& x = scaled.x;
  Number& y = scaled.y;
  Number m;
  Number s;
  curve.square(s, z);
  curve.subtract(m, x, s);
  curve.add(s, x, s);
  curve.multiply(s, m, s);
  curve.add(m, s, s);
  curve.add(m, m, s);
  curve.multiply(z, y, z);
  curve.add(z, z, z);
  curve.square(y, y);
  curve.add(y, y, y);
  curve.multiply(s, x, y);
  curve.add(s, s, s);
  curve.square(x, m);
  curve.subtract(x, x, s);
  curve.subtract(x, x, s);
  curve.square(y, y);
  curve.add(y, y, y);
  curve.subtract(s, s, x);
  curve.multiply(s, m, s);
  curve.subtract(y, s, y);
}

void Jacobian::add(const CurveParts& curve, const Point& other, bool isNegated) {
  add(curve, other, nullptr, isNegated);
}

void Jacobian::add(const CurveParts& curve, const Jacobian& other, bool isNegated) {
  add(curve, other.scaled, &other.z, isNegated);
}

void Jacobian::add(const CurveParts& curve, const Point& other, const Number* otherZ,
                   bool isNegated) {
  if (curve.isZero(z)) {
    scaled = other;
    z = otherZ == nullptr ? kOne : *otherZ;
    if (isNegated) {
      curve.negate(scaled.y);
    }
    return;
  }
  // Both points are brought to one z, and `gap` becomes the way from this one to the other.
  Point gap;
  scale(curve, gap, other, z);
  if (otherZ != nullptr) {
    scale(curve, scaled, scaled, *otherZ);
    curve.multiply(z, z, *otherZ);
  }
  if (isNegated) {
    curve.negate(gap.y);
  }
  Number& run = gap.x;
  Number& rise = gap.y;
  curve.subtract(run, run, scaled.x);
  curve.subtract(rise, rise, scaled.y);
  if (curve.isZero(run) && curve.isZero(rise)) {
    twice(curve);
    return;
  }
  // For opposite points the run is 0, and so z becomes 0.
  curve.multiply(z, z, run);
  Number moved;
  curve.square(moved, run);
  Number& cube = run;
  curve.multiply(cube, moved, run);
  curve.multiply(moved, moved, scaled.x);
  curve.square(scaled.x, rise);
  curve.subtract(scaled.x, scaled.x, cube);
  curve.subtract(scaled.x, scaled.x, moved);
  curve.subtract(scaled.x, scaled.x, moved);
  curve.subtract(moved, moved, scaled.x);
  curve.multiply(moved, moved, rise);
  curve.multiply(scaled.y, scaled.y, cube);
  curve.subtract(scaled.y, moved, scaled.y);
}

}  // namespace detail
}  // namespace csprop
