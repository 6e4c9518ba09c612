#include "curve.h"

#include "../words.h"
#include "curve_kernels.h"

// An AVR keeps constants in its RAM unless it is told otherwise, and the tables would fill that.
#ifdef __AVR__
#include <avr/pgmspace.h>
#define CSPROP_IN_FLASH PROGMEM
#define CSPROP_READ_FLASH(word) pgm_read_dword(word)
#else
#define CSPROP_IN_FLASH
#define CSPROP_READ_FLASH(word) (*(word))
#endif

#include "curve_constants.h"

namespace csprop {
namespace detail {
namespace {

void readPoint(Point& out, const CurveParts& curve, size_t index) {
  const uint32_t* x = curve.points + 2 * curve.words * index;
  for (size_t i = 0; i < curve.words; i++) {
    out.x.words[i] = CSPROP_READ_FLASH(x + i);
    out.y.words[i] = CSPROP_READ_FLASH(x + curve.words + i);
  }
}

}  // namespace

const Number kOne = {{1}};

void CurveParts::negate(Number& number) const {
  static const Number kZero = {};
  subtract(number, kZero, number);
}

bool CurveParts::isZero(const Number& number) const { return detail::isZero(number.words, words); }

bool CurveParts::areEqual(const Number& a, const Number& b) const {
  for (size_t i = 0; i < words; i += 2) {
    if (a.words[i] != b.words[i] || a.words[i + 1] != b.words[i + 1]) {
      return false;
    }
  }
  return true;
}

bool CurveParts::isCoordinate(const Number& number) const {
  return isBelow(number.words, prime->words, words);
}

bool CurveParts::has(const Point& point) const {
  if (!isCoordinate(point.x) || !isCoordinate(point.y)) {
    return false;
  }
  static const Number kThree = {{3}};
  Number cubic;
  square(cubic, point.x);
  subtract(cubic, cubic, kThree);
  multiply(cubic, cubic, point.x);
  add(cubic, cubic, *constantTerm);
  Number squared;
  square(squared, point.y);
  return areEqual(squared, cubic);
}

void CurveParts::fixedMultiple(Point& out, bool isShifted, size_t index) const {
  readPoint(out, *this, isShifted ? kFixedMultiples + index : index);
}

bool CurveParts::isTarget(const Point& point) const {
  Point target = {};
  readPoint(target, *this, 2 * kFixedMultiples);
  return areEqual(point.x, target.x) && areEqual(point.y, target.y);
}

}  // namespace detail

const Curve kP256({{csprop_p256_multiply, csprop_p256_square, csprop_p256_add,
                    csprop_p256_subtract},
                   8,
                   23,
                   &kP256Prime,
                   &kP256Order,
                   &kP256ConstantTerm,
                   kP256Points});
const Curve kP384({{csprop_p384_multiply, csprop_p384_square, csprop_p384_add,
                    csprop_p384_subtract},
                   12,
                   24,
                   &kP384Prime,
                   &kP384Order,
                   &kP384ConstantTerm,
                   kP384Points});

}  // namespace csprop
