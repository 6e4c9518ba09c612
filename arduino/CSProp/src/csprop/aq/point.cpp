#include "point.h"

#include "../progress.h"
#include "modular.h"

namespace csprop {
namespace detail {
namespace aq {
namespace {

// A scalar is read as odd digits from −15 to 15, one for every four bits.
constexpr uint8_t kMultiples = 8;
constexpr uint8_t kDigits = 64;

// The point (x/z², y/z³).
struct Projective {
  Affine scaled;
  Element z;
};

void negateUnderMask(Affine& point, uint32_t mask) {
  Element negated = {};
  subtract(negated, negated, point.y);
  copyUnderMask(point.y, negated, mask);
}

void copyPointUnderMask(Affine& out, const Affine& in, uint32_t mask) {
  copyUnderMask(out.x, in.x, mask);
  copyUnderMask(out.y, in.y, mask);
}

// Multiplies x by z² and y by z³.
void scale(Affine& out, const Affine& point, const Element& z) {
  Element power;
  square(power, z);
  multiply(out.x, point.x, power);
  multiply(power, power, z);
  multiply(out.y, point.y, power);
}

void toAffine(Affine& out, Projective& point) {
  invertCoordinate(point.z);
  scale(out, point.scaled, point.z);
}

// With m = 3(x − z²)(x + z²) and s = 4xy², the result is (m² − 2s, m(s − x′) − 8y⁴, 2yz).
void twice(Projective& point) {
  Element& x = point.scaled.x;
  Element& y = point.scaled.y;
  Element m;
  Element s;
  square(s, point.z);
  subtract(m, x, s);
  add(s, x, s);
  multiply(s, m, s);
  add(m, s, s);
  add(m, m, s);
  add(s, y, y);
  multiply(point.z, point.z, s);
  square(y, y);
  add(y, y, y);
  multiply(s, x, y);
  add(s, s, s);
  square(x, m);
  subtract(x, x, s);
  subtract(x, x, s);
  square(y, y);
  add(y, y, y);
  subtract(s, s, x);
  multiply(s, m, s);
  subtract(y, s, y);
}

// Adds two points that have one z, given the way from the first to the second. The sum's z is the
// run times as large. It leaves the run's cube in its place, and its square in `squared`.
void addGap(Affine& point, Affine& gap, Element& squared) {
  Element& run = gap.x;
  const Element& rise = gap.y;
  Element moved;
  square(squared, run);
  multiply(run, run, squared);
  multiply(moved, point.x, squared);
  square(point.x, rise);
  subtract(point.x, point.x, run);
  subtract(point.x, point.x, moved);
  subtract(point.x, point.x, moved);
  subtract(moved, moved, point.x);
  multiply(moved, moved, rise);
  multiply(point.y, point.y, run);
  subtract(point.y, moved, point.y);
}

// If the points are opposite, z becomes zero. If they are equal, all three numbers do.
void addDistinct(Projective& sum, const Affine& other) {
  Affine gap;
  scale(gap, other, sum.z);
  subtract(gap.x, gap.x, sum.scaled.x);
  subtract(gap.y, gap.y, sum.scaled.y);
  multiply(sum.z, sum.z, gap.x);
  Element squared;
  addGap(sum.scaled, gap, squared);
}

void addAny(Projective& sum, const Affine& other) {
  addDistinct(sum, other);
  const uint32_t wereEqual = maskOfZero(sum.z) & maskOfZero(sum.scaled.x);
  Projective doubled = {other, {{1}}};
  twice(doubled);
  copyPointUnderMask(sum.scaled, doubled.scaled, wereEqual);
  copyUnderMask(sum.z, doubled.z, wereEqual);
}

// Gives P, 3P and so on to 15P, for one inversion. Sums do not depend on the curve's constants, so
// they are made on a curve that is scaled until 2P has a z of 1.
__attribute__((noinline)) void oddMultiples(Affine* out, const Affine& point) {
  Projective doubled = {point, {{1}}};
  twice(doubled);
  Projective sum = {{}, {{1}}};
  scale(sum.scaled, point, doubled.z);
  Element growth[kMultiples - 1];
  for (uint8_t i = 1; i < kMultiples; i++) {
    Affine& gap = out[i];
    scale(gap, doubled.scaled, sum.z);
    subtract(gap.x, gap.x, sum.scaled.x);
    subtract(gap.y, gap.y, sum.scaled.y);
    growth[i - 1] = gap.x;
    multiply(sum.z, sum.z, gap.x);
    addGap(sum.scaled, gap, out[0].x);
    out[i] = sum.scaled;
  }
  multiply(sum.z, sum.z, doubled.z);
  invertCoordinate(sum.z);
  for (uint8_t i = kMultiples - 1; i > 0; i--) {
    scale(out[i], out[i], sum.z);
    multiply(sum.z, sum.z, growth[i - 1]);
  }
  out[0] = point;
}

// An odd k is the sum of 16^i·(2w − 15), where w is digit i of (k − 1)/2 with a top bit of 1 added.
void multipleFor(Affine& out, const Affine* multiples, const uint8_t* scalar, uint8_t digit,
                 bool isTop) {
  const uint8_t* low = scalar + kSize - 1 - digit / 2;
  const auto bits =
      static_cast<uint8_t>(digit % 2 == 0 ? *low >> 1 : *low >> 5 | (isTop ? 1 : low[-1]) << 3);
  const uint32_t isNegative = ~maskOf(bits >> 3 & 1);
  const auto index = static_cast<uint8_t>((bits ^ isNegative) & 7);
  out = multiples[0];
  for (uint8_t i = 1; i < kMultiples; i++) {
    copyPointUnderMask(out, multiples[i], maskOfEqual(i, index));
  }
  negateUnderMask(out, isNegative);
}

// Takes the scalar's lowest bit as 1. Only in the last addition can the points be equal.
void multiplyByOdd(Affine& out, const Affine& point, const Element& scalar, uint8_t digits) {
  Affine multiples[kMultiples];
  oddMultiples(multiples, point);
  uint8_t bytes[kSize];
  write(bytes, scalar);
  Projective sum = {{}, {{1}}};
  multipleFor(sum.scaled, multiples, bytes, --digits, true);
  while (digits-- > 0) {
    reportProgress();
    for (uint8_t i = 0; i < 4; i++) {
      twice(sum);
    }
    multipleFor(out, multiples, bytes, digits, false);
    if (digits > 0) {
      addDistinct(sum, out);
    } else {
      addAny(sum, out);
    }
  }
  toAffine(out, sum);
}

// x³ − 3x + b.
void cubic(Element& out, const Element& x) {
  Element term = {{3}};
  square(out, x);
  subtract(out, out, term);
  multiply(out, out, x);
  memcpy(term.words, partsOf(kP256).constantTerm->words, kSize);
  add(out, out, term);
}

void squareOften(Element& number, uint8_t times) {
  reportProgress();
  while (times-- > 0) {
    square(number, number);
  }
}

// Raises to (p + 1)/4, which is ((2^32 − 1)·2^32 + 1)·2^190 + 2^94.
void squareRoot(Element& out, const Element& number) {
  out = number;
  for (uint8_t ones = 1; ones < 32; ones = static_cast<uint8_t>(2 * ones)) {
    const Element half = out;
    squareOften(out, ones);
    multiply(out, out, half);
  }
  squareOften(out, 32);
  multiply(out, out, number);
  squareOften(out, 96);
  multiply(out, out, number);
  squareOften(out, 94);
}

}  // namespace

void generator(Affine& out) {
  Point first;
  partsOf(kP256).fixedMultiple(first, false, 0);
  memcpy(out.x.words, first.x.words, kSize);
  memcpy(out.y.words, first.y.words, kSize);
}

uint32_t maskOfOnCurve(const Affine& point) {
  Element sides[2];
  cubic(sides[0], point.x);
  square(sides[1], point.y);
  return maskOfSame(&sides[0], &sides[1], kSize);
}

void compress(uint8_t* out, const Affine& point) {
  out[0] = static_cast<uint8_t>(2 | (point.y.words[0] & 1));
  write(out + 1, point.x);
}

bool decompress(Affine& out, const uint8_t* bytes) {
  read(out.x, bytes + 1);
  Element squared;
  if ((bytes[0] | 1) != 3 || csprop_sub(squared.words, out.x.words, prime(), kWords) == 0) {
    return false;
  }
  cubic(squared, out.x);
  squareRoot(out.y, squared);
  negateUnderMask(out, maskOf((out.y.words[0] ^ bytes[0]) & 1));
  return maskOfOnCurve(out) != 0;
}

bool addPoints(Affine& out, const Affine& a, const Affine& b) {
  Projective sum = {a, {{1}}};
  addAny(sum, b);
  toAffine(out, sum);
  return reveal(maskOfOnCurve(out));
}

// Of k and q − k, one is odd.
void multiplyPoint(Affine& out, const Affine& point, const Element& scalar) {
  const uint32_t isEven = ~maskOf(scalar.words[0] & 1);
  Element odd;
  csprop_sub(odd.words, order(), scalar.words, kWords);
  copyUnderMask(odd, scalar, ~isEven);
  multiplyByOdd(out, point, odd, kDigits);
  negateUnderMask(out, isEven);
}

void multiplyByShort(Affine& out, const Affine& point, const Element& scalar) {
  Affine opposite = point;
  negateUnderMask(opposite, maskOf(1));
  multiplyByOdd(out, point, scalar, kDigits / 2);
  addPoints(opposite, out, opposite);
  copyPointUnderMask(out, opposite, ~maskOf(scalar.words[0] & 1));
}

void PointSum::add(Affine& point) {
  multiply(point.x, point.x, zz_);
  multiply(point.y, point.y, zzz_);
  subtract(point.x, point.x, scaled_.x);
  subtract(point.y, point.y, scaled_.y);
  Element squared;
  addGap(scaled_, point, squared);
  multiply(zz_, zz_, squared);
  multiply(zzz_, zzz_, point.x);
}

// zz/zzz is 1/z.
void PointSum::finish(Affine& out) {
  invertCoordinate(zzz_);
  multiply(out.y, scaled_.y, zzz_);
  multiply(zz_, zz_, zzz_);
  square(zz_, zz_);
  multiply(out.x, scaled_.x, zz_);
}

}  // namespace aq
}  // namespace detail
}  // namespace csprop
