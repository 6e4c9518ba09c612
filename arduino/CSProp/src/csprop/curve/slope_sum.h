#pragma once

#include "curve.h"
#include "naf.h"

namespace csprop {
namespace detail {

// Adds up g·G + w·Q + v·R in the order of the ECDSA proof format, as the lines' slopes arrive.
// Each slope is checked exactly, so the sum is true whatever a gateway sends.
class SlopeSum {
 public:
  // A scalar of half the curve's bits, and its sign.
  struct Short {
    const uint32_t* words;
    bool isNegative;
  };

  explicit SlopeSum(const CurveParts& curve) : curve_(curve) {}

  // Where to put Q and R, before the first slope. Both must be on the curve.
  Point& key() { return tables_[0][0]; }
  Point& noncePoint() { return tables_[1][0]; }

  // Takes the scalars, of which w is not 0, and returns how many slopes the sum needs.
  size_t start(const Number& g, Short w, Short v);

  // Draws the next line. Returns false unless this number, which is below the prime, is its slope.
  bool take(const Number& slope);

  // The sum, after the last slope.
  const Point& sum() const { return sum_; }

 private:
  static constexpr size_t kHalfBits = 16 * kMaxCurveWords;
  static constexpr unsigned kWindow = 4;
  static constexpr size_t kMultiples = 1U << (kWindow - 2);

  bool extendTables(const Number& slope);
  bool extendSum(const Number& slope);
  const Point* nextPoint(Point& room, bool& isNegated);
  bool isTangent(const Number& slope, const Point& at) const;
  bool isChord(const Number& slope, const Point& from, const Point& to, bool isNegated) const;
  bool isSecondChord(const Number& slope) const;
  void findX(Number& out, const Number& slope, const Number& first, const Number& second) const;
  void follow(Point& point, const Number& slope, const Number& otherX) const;

  const CurveParts& curve_;
  size_t tableLines_ = 0;
  size_t position_ = 0;
  bool awaitsSecondChord_ = false;
  Point sum_;
  // Of the first chord of (A + P) + A. The y of A + P is never needed.
  Number firstSlope_;
  Number middleX_;
  Naf<kHalfBits, kFixedWindow> fixedDigits_[2];
  Naf<kHalfBits, kWindow> digits_[2];
  Point tables_[2][kMultiples];
};

}  // namespace detail
}  // namespace csprop
