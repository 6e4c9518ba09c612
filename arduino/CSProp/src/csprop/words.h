// Whole numbers as little-endian 32-bit words; n is a positive multiple of 4. Timing depends a
// little on the values, so none may be a secret that is used twice.
#pragma once

#include "bytes.h"

namespace csprop {
namespace detail {

// Converts from and to big-endian bytes, which fit in the words.
void readWords(uint32_t* out, size_t n, Bytes in);
void writeWords(Buffer out, const uint32_t* in);

void copyWords(uint32_t* out, const uint32_t* in, size_t n);

// This one takes any n.
bool isZero(const uint32_t* a, size_t n);

bool isBelow(const uint32_t* a, const uint32_t* b, size_t n);

// Sets the 2n words of `out` to a·b, with 2n words of scratch.
void multiply(uint32_t* out, const uint32_t* a, const uint32_t* b, size_t n, uint32_t* scratch);

// Leaves in the low half of 2n words their remainder modulo N, with n words of scratch. The high
// half is below N, which has exactly `bits` bits, and at least 64.
void reduce(uint32_t* product, const uint32_t* modulus, size_t n, size_t bits, uint32_t* scratch);

}  // namespace detail
}  // namespace csprop
