// Arithmetic modulo p = 2^255 − 19. No branch or address depends on an element's value. An output
// may be one of the inputs.
#pragma once

#include "../bytes.h"
#include "curve_kernels.h"

namespace csprop {
namespace detail {
namespace f25519 {

constexpr size_t kSize = 32;
constexpr size_t kWords = 8;

// Any number below 2^256.
struct Element {
  uint32_t words[kWords];
};

CSPROP_INLINE void multiply(Element& out, const Element& a, const Element& b) {
  csprop_25519_multiply(out.words, a.words, b.words);
}

CSPROP_INLINE void square(Element& out, const Element& a) {
  csprop_25519_square(out.words, a.words);
}

CSPROP_INLINE void add(Element& out, const Element& a, const Element& b) {
  csprop_25519_add(out.words, a.words, b.words);
}

CSPROP_INLINE void subtract(Element& out, const Element& a, const Element& b) {
  csprop_25519_subtract(out.words, a.words, b.words);
}

// sum += a·factor, for a factor below 2^23.
CSPROP_INLINE void addMultiple(Element& sum, const Element& a, uint32_t factor) {
  csprop_25519_fold(sum.words, csprop_add_mul(sum.words, a.words, kWords, factor));
}

// Raises to (p − 5)/8, from which both an inverse and a square root follow.
void raiseForRoot(Element& out, const Element& a);

// Gives 0 for 0.
void invert(Element& a);

// Brings an element below p.
void normalize(Element& a);

bool isZero(Element a);

// Reads `count` words with all of their bits.
void readLittleEndian(uint32_t* words, size_t count, const uint8_t* bytes);

// Writes the kSize little-endian bytes of the least number that an element stands for.
void write(uint8_t* bytes, Element a);

}  // namespace f25519
}  // namespace detail
}  // namespace csprop
