#include "edwards.h"

#include "../words.h"

namespace csprop {
namespace detail {
namespace {

using f25519::Element;
using f25519::kWords;

const Element kUnit = {{1}};

// The curve is −x² + y² = 1 + d·x²y², for d = −121665/121666.
const Element kD = {{0x135978a3, 0x75eb4dca, 0x4141d8ab, 0x00700a4d, 0x7779e898, 0x8cc74079,
                     0x2b6ffe73, 0x52036cee}};
const Element kRootOfMinusOne = {{0x4a0ea0b0, 0xc4ee1b27, 0xad2fe478, 0x2f431806, 0x3dfbd7a7,
                                  0x2b4d0099, 0x4fc1df0b, 0x2b832480}};

void negate(Element& a) { subtract(a, Element(), a); }

// Finds a root of u/v, as u·v³·(u·v⁷)^((p − 5)/8) or that times √−1.
bool findRoot(Element& x, const Element& u, const Element& v) {
  Element power;
  square(power, v);
  multiply(x, power, v);
  multiply(x, x, u);
  square(power, power);
  multiply(power, power, x);
  raiseForRoot(power, power);
  multiply(x, x, power);
  for (int tries = 0; tries < 2; tries++) {
    square(power, x);
    multiply(power, power, v);
    subtract(power, power, u);
    if (isZero(power)) {
      return true;
    }
    multiply(x, x, kRootOfMinusOne);
  }
  return false;
}

}  // namespace

bool Edwards::decode(const uint8_t* bytes) {
  f25519::readLittleEndian(y.words, kWords, bytes);
  const uint32_t parity = y.words[kWords - 1] >> 31;
  y.words[kWords - 1] &= 0x7fffffff;
  Element least = y;
  normalize(least);
  if (isBelow(least.words, y.words, kWords)) {
    return false;
  }
  // x² = (y² − 1)/(d·y² + 1)
  square(t, y);
  multiply(z, t, kD);
  f25519::add(z, z, kUnit);
  subtract(t, t, kUnit);
  if (!findRoot(x, t, z) || (parity == 1 && isZero(x))) {
    return false;
  }
  normalize(x);
  if ((x.words[0] & 1) != parity) {
    negate(x);
  }
  z = kUnit;
  multiply(t, x, y);
  return true;
}

// The letters are those of RFC 8032 section 5.1.4.
void Edwards::twice(bool withT) {
  Element e;
  Element g;
  Element h;
  f25519::add(e, x, y);
  square(e, e);
  square(x, x);
  square(y, y);
  f25519::add(h, x, y);
  subtract(g, x, y);
  subtract(e, h, e);
  Element& f = z;
  square(f, z);
  f25519::add(f, f, f);
  f25519::add(f, f, g);
  multiply(x, e, f);
  multiply(y, g, h);
  multiply(z, f, g);
  if (withT) {
    multiply(t, e, h);
  }
}

// A point's negative has −x and −t, which swaps y − x with y + x, and F with G.
void Edwards::add(const Edwards& other, bool isNegated) {
  Element one;
  Element two;
  Element& minus = isNegated ? two : one;
  Element& plus = isNegated ? one : two;
  subtract(minus, other.y, other.x);
  f25519::add(plus, other.y, other.x);
  Element e;
  Element h;
  subtract(e, y, x);
  multiply(one, one, e);
  f25519::add(h, y, x);
  multiply(two, two, h);
  subtract(e, two, one);
  f25519::add(h, two, one);

  multiply(t, t, other.t);
  multiply(t, t, kD);
  f25519::add(t, t, t);
  multiply(z, z, other.z);
  f25519::add(z, z, z);
  subtract(minus, z, t);
  f25519::add(plus, z, t);
  const Element& f = one;
  const Element& g = two;
  multiply(x, e, f);
  multiply(y, g, h);
  multiply(z, f, g);
  multiply(t, e, h);
}

// No point has order 16, so x = 0 leaves only the neutral one.
bool Edwards::hasSmallOrder() const {
  Edwards multiple = *this;
  for (int doublings = 0; doublings < 3; doublings++) {
    multiple.twice(false);
  }
  return isZero(multiple.x);
}

}  // namespace detail
}  // namespace csprop
