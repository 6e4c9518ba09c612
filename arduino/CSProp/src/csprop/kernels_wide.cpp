// The kernels of kernels.h that multiply, for processors that run Linux.
#include "kernels.h"

#ifdef CSPROP_WIDE

#include "limbs.h"

namespace {

using csprop::detail::addWithCarry;
using csprop::detail::kLimbBits;
using csprop::detail::kLimbWords;
using csprop::detail::Limb;
using csprop::detail::loadLimb;
using csprop::detail::multiplyAdd;
using csprop::detail::storeLimb;
using csprop::detail::subtractWithBorrow;

constexpr size_t kLimbs = 4 / kLimbWords;

// Adds a·b to kLimbs + 2 limbs.
CSPROP_INLINE void addRow(Limb* sum, const uint32_t* a, Limb b) {
  Limb high = 0;
  CSPROP_UNROLLED
  for (size_t i = 0; i < kLimbs; i++) {
    sum[i] = multiplyAdd(loadLimb(a, i), b, sum[i], high);
  }
  Limb carry = 0;
  sum[kLimbs] = addWithCarry(sum[kLimbs], high, carry);
  sum[kLimbs + 1] += carry;
}

// Takes p off kLimbs + 1 limbs, unless that would be negative.
CSPROP_INLINE void trim(Limb* value, const uint32_t* p) {
  Limb less[kLimbs + 1];
  Limb borrow = 0;
  CSPROP_UNROLLED
  for (size_t i = 0; i < kLimbs; i++) {
    less[i] = subtractWithBorrow(value[i], loadLimb(p, i), borrow);
  }
  less[kLimbs] = value[kLimbs] - borrow;
  Limb keep = 0 - (less[kLimbs] >> (kLimbBits - 1));
  __asm__("" : "+r"(keep));  // Keeps the compiler from turning the mask into a branch.
  CSPROP_UNROLLED
  for (size_t i = 0; i <= kLimbs; i++) {
    value[i] = less[i] ^ ((less[i] ^ value[i]) & keep);
  }
}

}  // namespace

uint32_t csprop_add_mul(uint32_t* sum, const uint32_t* a, size_t n, uint32_t b) {
  Limb carry = 0;
  for (const uint32_t* end = a + n; a != end; a += 4, sum += 4) {
    CSPROP_UNROLLED
    for (size_t i = 0; i < kLimbs; i++) {
      storeLimb(sum, i, multiplyAdd(loadLimb(a, i), b, loadLimb(sum, i), carry));
    }
  }
  return static_cast<uint32_t>(carry);
}

void csprop_field_mul(uint32_t* out, const uint32_t* field, const uint32_t* const* first,
                      const uint32_t* const* second) {
  // One of Newton's steps takes −1/p from 32 bits to 64.
  const Limb inverse = field[4] * (2 + loadLimb(field, 0) * field[4]);
  Limb sum[2 * kLimbs + 1] = {};
  CSPROP_UNROLLED
  for (size_t i = 0; i < kLimbs; i++) {
    addRow(sum + i, first[0], loadLimb(first[1], i));
    if (second != nullptr) {
      addRow(sum + i, second[0], loadLimb(second[1], i));
    }
    addRow(sum + i, field, sum[i] * inverse);
  }
  // Each product, and the multiple of p, has added less than p.
  if (second != nullptr) {
    trim(sum + kLimbs, field);
  }
  trim(sum + kLimbs, field);
  CSPROP_UNROLLED
  for (size_t i = 0; i < kLimbs; i++) {
    storeLimb(out, i, sum[kLimbs + i]);
  }
}

#endif
