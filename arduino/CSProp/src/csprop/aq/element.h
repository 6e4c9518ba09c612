// Numbers of 256 bits that may be secret. No branch or address here depends on a value. A mask is
// all ones for yes, and zero for no. An output may be one of the inputs.
#pragma once

#include <string.h>

#include "../curve/curve.h"
#include "secret_kernels.h"

namespace csprop {
namespace detail {
namespace aq {

constexpr size_t kWords = 8;

// The length of a scalar, a coordinate, a digest, a key and a block of nonces.
constexpr size_t kSize = 32;

// A coordinate below the prime, or a scalar below the order q.
struct Element {
  uint32_t words[kWords];
};

inline const uint32_t* prime() { return partsOf(kP256).prime->words; }
inline const uint32_t* order() { return partsOf(kP256).order->words; }

// Takes 0 or 1.
CSPROP_INLINE uint32_t maskOf(uint32_t bit) {
  uint32_t mask = 0 - bit;
  __asm__("" : "+r"(mask));  // Keeps the compiler from turning the mask into a branch.
  return mask;
}

CSPROP_INLINE uint32_t maskOfEqual(uint8_t a, uint8_t b) {
  return maskOf(static_cast<uint16_t>((a ^ b) - 1) >> 8 & 1);
}

// See csprop_reveal.
inline bool reveal(uint32_t mask) { return csprop_reveal(static_cast<uint8_t>(mask & 1)) != 0; }

uint32_t maskOfSame(const void* a, const void* b, size_t size);
uint32_t maskOfZero(const Element& number);

// Tells whether any number is from 1 to q − 1.
uint32_t maskOfScalar(const Element& number);

void copyUnderMask(Element& out, const Element& in, uint32_t mask);

// Returns the carry.
uint32_t addUnderMask(uint32_t* sum, const uint32_t* addend, uint32_t mask);

// Brings number + carry·2^256, which is below twice the modulus, below the modulus.
void trim(uint32_t* number, uint32_t carry, const uint32_t* modulus);

void addModulo(uint32_t* out, const uint32_t* a, const uint32_t* b, const uint32_t* modulus);

// From and to 32 big-endian bytes.
void read(Element& out, const uint8_t* bytes);
void write(uint8_t* bytes, const Element& in);

// The field.
CSPROP_INLINE void multiply(Element& out, const Element& a, const Element& b) {
  csprop_p256_secret_multiply(out.words, a.words, b.words);
}
CSPROP_INLINE void square(Element& out, const Element& a) {
  csprop_p256_secret_square(out.words, a.words);
}
CSPROP_INLINE void add(Element& out, const Element& a, const Element& b) {
  csprop_p256_secret_add(out.words, a.words, b.words);
}
CSPROP_INLINE void subtract(Element& out, const Element& a, const Element& b) {
  csprop_p256_secret_subtract(out.words, a.words, b.words);
}

}  // namespace aq
}  // namespace detail
}  // namespace csprop
