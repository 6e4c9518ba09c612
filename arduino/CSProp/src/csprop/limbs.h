// Arithmetic in the widest integers whose product the processor has, for the *_wide.cpp kernels.
#pragma once

#include "bytes.h"

#define CSPROP_UNROLLED _Pragma("GCC unroll 24")

namespace csprop {
namespace detail {

#ifdef __SIZEOF_INT128__
using Limb = uint64_t;
__extension__ using TwoLimbs = unsigned __int128;
#else
using Limb = uint32_t;
using TwoLimbs = uint64_t;
#endif

constexpr size_t kLimbBits = 8 * sizeof(Limb);
constexpr size_t kLimbWords = sizeof(Limb) / sizeof(uint32_t);

// These take a number's little-endian words, on a processor of either byte order.
CSPROP_INLINE Limb loadLimb(const uint32_t* words, size_t index) {
  const uint32_t* low = words + index * kLimbWords;
  return static_cast<Limb>(low[kLimbWords - 1]) << (kLimbBits - 32) | low[0];
}

CSPROP_INLINE void storeLimb(uint32_t* words, size_t index, Limb limb) {
  uint32_t* low = words + index * kLimbWords;
  low[kLimbWords - 1] = static_cast<uint32_t>(limb >> (kLimbBits - 32));
  low[0] = static_cast<uint32_t>(limb);
}

// Returns the low limb of a·b + addend + carry, and leaves the high one as the carry.
CSPROP_INLINE Limb multiplyAdd(Limb a, Limb b, Limb addend, Limb& carry) {
  const TwoLimbs total = static_cast<TwoLimbs>(a) * b + addend + carry;
  carry = static_cast<Limb>(total >> kLimbBits);
  return static_cast<Limb>(total);
}

// In these the carry or the borrow is 0 or 1.
CSPROP_INLINE Limb addWithCarry(Limb a, Limb b, Limb& carry) {
  const TwoLimbs total = static_cast<TwoLimbs>(a) + b + carry;
  carry = static_cast<Limb>(total >> kLimbBits);
  return static_cast<Limb>(total);
}

CSPROP_INLINE Limb subtractWithBorrow(Limb a, Limb b, Limb& borrow) {
  const TwoLimbs total = static_cast<TwoLimbs>(a) - b - borrow;
  borrow = static_cast<Limb>(total >> kLimbBits) & 1;
  return static_cast<Limb>(total);
}

}  // namespace detail
}  // namespace csprop
