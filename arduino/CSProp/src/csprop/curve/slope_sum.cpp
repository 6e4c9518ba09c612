#include "slope_sum.h"

#include "../words.h"

namespace csprop {
namespace detail {

size_t SlopeSum::start(const Number& g, Short w, Short v) {
  const size_t half = curve_.words / 2;
  fixedDigits_[0].set(g.words, half);
  fixedDigits_[1].set(g.words + half, half);
  digits_[0].set(w.words, half, w.isNegative);
  digits_[1].set(v.words, half, v.isNegative);
  size_t points = 0;
  for (size_t i = 0; i < 2; i++) {
    points += fixedDigits_[i].size() + digits_[i].size();
    position_ = larger(position_, larger(fixedDigits_[i].top(), digits_[i].top()));
  }
  // Each position below the top takes a line, and so does each point but the first.
  return 2 * kMultiples + position_ + points - 1;
}

bool SlopeSum::take(const Number& slope) {
  return tableLines_ < 2 * kMultiples ? extendTables(slope) : extendSum(slope);
}

// Until the sum starts, its place holds twice the table's point.
bool SlopeSum::extendTables(const Number& slope) {
  Point* table = tables_[tableLines_ / kMultiples];
  const size_t index = tableLines_++ % kMultiples;
  if (index == 0) {
    sum_ = table[0];
    follow(sum_, slope, sum_.x);
    return isTangent(slope, table[0]);
  }
  table[index] = table[index - 1];
  follow(table[index], slope, sum_.x);
  const bool holds = isChord(slope, table[index - 1], sum_, false);
  if (tableLines_ == 2 * kMultiples) {
    bool isNegated = false;
    sum_ = *nextPoint(sum_, isNegated);
    if (isNegated) {
      curve_.negate(sum_.y);
    }
  }
  return holds;
}

bool SlopeSum::extendSum(const Number& slope) {
  if (awaitsSecondChord_) {
    awaitsSecondChord_ = false;
    const bool holds = isSecondChord(slope);
    follow(sum_, slope, middleX_);
    return holds;
  }
  Point room;
  bool isNegated = false;
  const Point* point = nextPoint(room, isNegated);
  const bool doubles = point == nullptr;
  if (doubles) {
    position_--;
    point = nextPoint(room, isNegated);
  }
  const bool holds =
      point == nullptr ? isTangent(slope, sum_) : isChord(slope, sum_, *point, isNegated);
  if (doubles && point != nullptr) {
    findX(middleX_, slope, sum_.x, point->x);
    copyWords(firstSlope_.words, slope.words, curve_.words);
    awaitsSecondChord_ = true;
  } else {
    follow(sum_, slope, point == nullptr ? sum_.x : point->x);
  }
  return holds;
}

// Returns the next point at this position, or null. One from a fixed table is copied to `room`.
const Point* SlopeSum::nextPoint(Point& room, bool& isNegated) {
  Digit digit = {};
  const Point* point = nullptr;
  const bool isLow = fixedDigits_[0].take(position_, digit);
  if (isLow || fixedDigits_[1].take(position_, digit)) {
    curve_.fixedMultiple(room, !isLow, digit.index);
    point = &room;
  } else if (digits_[0].take(position_, digit)) {
    point = &tables_[0][digit.index];
  } else if (digits_[1].take(position_, digit)) {
    point = &tables_[1][digit.index];
  }
  isNegated = digit.isNegative;
  return point;
}

// m·2y = 3(x² − 1), taken as 2(m·y − u) = u for u = x² − 1. No point of the curve has y = 0.
bool SlopeSum::isTangent(const Number& slope, const Point& at) const {
  Number third;
  curve_.square(third, at.x);
  curve_.subtract(third, third, kOne);
  Number rest;
  curve_.multiply(rest, slope, at.y);
  curve_.subtract(rest, rest, third);
  curve_.add(rest, rest, rest);
  return curve_.areEqual(rest, third);
}

// From a point to itself, rise and run are both 0 and any slope would pass.
bool SlopeSum::isChord(const Number& slope, const Point& from, const Point& to,
                       bool isNegated) const {
  Number run;
  curve_.subtract(run, from.x, to.x);
  if (curve_.isZero(run)) {
    return false;
  }
  Number rise;
  if (isNegated) {
    curve_.add(rise, from.y, to.y);
  } else {
    curve_.subtract(rise, from.y, to.y);
  }
  curve_.multiply(run, run, slope);
  return curve_.areEqual(run, rise);
}

// (m₁ + m₂)(x − x₃) = 2y, which also shows that the run is not 0.
bool SlopeSum::isSecondChord(const Number& slope) const {
  Number run;
  curve_.subtract(run, sum_.x, middleX_);
  Number other;
  curve_.add(other, firstSlope_, slope);
  curve_.multiply(run, run, other);
  curve_.add(other, sum_.y, sum_.y);
  return curve_.areEqual(run, other);
}

// Gives the x at which a line meets the curve a third time. `out` is neither of the other two.
void SlopeSum::findX(Number& out, const Number& slope, const Number& first,
                     const Number& second) const {
  curve_.square(out, slope);
  curve_.subtract(out, out, first);
  curve_.subtract(out, out, second);
}

// Adds to a point the other one on its line.
void SlopeSum::follow(Point& point, const Number& slope, const Number& otherX) const {
  Number x;
  findX(x, slope, point.x, otherX);
  curve_.subtract(point.x, point.x, x);
  curve_.multiply(point.x, point.x, slope);
  curve_.subtract(point.y, point.x, point.y);
  copyWords(point.x.words, x.words, curve_.words);
}

}  // namespace detail
}  // namespace csprop
