#include "field25519.h"

namespace csprop {
namespace detail {
namespace f25519 {
namespace {

// Shifts the exponent of `out` left, and adds that of the factor.
void extend(Element& out, unsigned bits, Element factor) {
  for (; bits > 0; bits--) {
    square(out, out);
  }
  multiply(out, out, factor);
}

}  // namespace

// The exponent is 250 ones, a zero and a one. A run of ones is doubled, or lengthened by one, as
// each further bit of 250 says.
void raiseForRoot(Element& out, const Element& a) {
  const unsigned ones = 250;
  Element run = a;
  for (unsigned shift = 7; shift > 0; shift--) {
    extend(run, ones >> shift, run);
    if ((ones >> (shift - 1) & 1) != 0) {
      extend(run, 1, a);
    }
  }
  extend(run, 2, a);
  out = run;
}

// p − 2 is 8·(p − 5)/8 + 3.
void invert(Element& a) {
  Element power;
  raiseForRoot(power, a);
  extend(power, 2, a);
  extend(power, 1, a);
  a = power;
}

// After a fold it is below 2p. Adding 19 then reaches bit 255 only if it is p or more.
void normalize(Element& a) {
  csprop_25519_fold(a.words, 0);
  Element more = {{19}};
  csprop_add(more.words, more.words, a.words, kWords);
  const Element gap = {{19 * (more.words[kWords - 1] >> 31)}};
  csprop_add(a.words, a.words, gap.words, kWords);
  a.words[kWords - 1] &= 0x7fffffff;
}

bool isZero(Element a) {
  normalize(a);
  uint32_t any = 0;
  for (const uint32_t word : a.words) {
    any |= word;
  }
  return any == 0;
}

void readLittleEndian(uint32_t* words, size_t count, const uint8_t* bytes) {
  for (size_t i = 0; i < count; i++) {
    words[i] = 0;
    for (size_t j = 4; j-- > 0;) {
      words[i] = words[i] << 8 | bytes[4 * i + j];
    }
  }
}

void write(uint8_t* bytes, Element a) {
  normalize(a);
  for (size_t i = 0; i < kSize; i++) {
    bytes[i] = static_cast<uint8_t>(a.words[i / 4] >> (i % 4 * 8));
  }
}

}  // namespace f25519
}  // namespace detail
}  // namespace csprop
