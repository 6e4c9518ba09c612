// P-256, P-384 and the products of 25519, for processors that run Linux. Every loop is unrolled, so
// that the primes' shapes become straight code.
#include "curve_kernels.h"

#ifdef CSPROP_WIDE

#include <string.h>

#include "../limbs.h"
#include "../words.h"

namespace {

using csprop::detail::addWithCarry;
using csprop::detail::isBelow;
using csprop::detail::kLimbWords;
using csprop::detail::Limb;
using csprop::detail::loadLimb;
using csprop::detail::multiplyAdd;
using csprop::detail::storeLimb;
using csprop::detail::subtractWithBorrow;

template <size_t Words>
struct NistPrime {
  int8_t gap[Words];  // 2^(32·Words) − p, as a small multiple of each word's weight.
  uint32_t value[Words];
};

constexpr uint32_t kOnes = 0xffffffff;
constexpr NistPrime<8> kP256 = {{1, 0, 0, -1, 0, 0, -1, 1},
                                {kOnes, kOnes, kOnes, 0, 0, 0, 1, kOnes}};
constexpr NistPrime<12> kP384 = {
    {1, -1, 0, 1, 1},
    {kOnes, 0, 0, kOnes, kOnes - 1, kOnes, kOnes, kOnes, kOnes, kOnes, kOnes, kOnes}};

template <size_t Words>
CSPROP_INLINE void multiplyWhole(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  constexpr size_t kLimbs = Words / kLimbWords;
  Limb product[2 * kLimbs] = {};
  CSPROP_UNROLLED
  for (size_t i = 0; i < kLimbs; i++) {
    Limb carry = 0;
    CSPROP_UNROLLED
    for (size_t j = 0; j < kLimbs; j++) {
      product[i + j] = multiplyAdd(loadLimb(a, j), loadLimb(b, i), product[i + j], carry);
    }
    product[i + kLimbs] = carry;
  }
  CSPROP_UNROLLED
  for (size_t i = 0; i < 2 * kLimbs; i++) {
    storeLimb(out, i, product[i]);
  }
}

// out = a ± (b & mask). Each returns its carry or borrow.
template <size_t Words>
CSPROP_INLINE Limb addMasked(uint32_t* out, const uint32_t* a, const uint32_t* b, Limb mask) {
  Limb carry = 0;
  CSPROP_UNROLLED
  for (size_t i = 0; i < Words / kLimbWords; i++) {
    storeLimb(out, i, addWithCarry(loadLimb(a, i), loadLimb(b, i) & mask, carry));
  }
  return carry;
}

template <size_t Words>
CSPROP_INLINE Limb subtractMasked(uint32_t* out, const uint32_t* a, const uint32_t* b, Limb mask) {
  Limb borrow = 0;
  CSPROP_UNROLLED
  for (size_t i = 0; i < Words / kLimbWords; i++) {
    storeLimb(out, i, subtractWithBorrow(loadLimb(a, i), loadLimb(b, i) & mask, borrow));
  }
  return borrow;
}

// Brings number + top·2^(32·Words) below the prime. Honest operands next to never need it.
template <size_t Words>
CSPROP_INLINE void settle(const NistPrime<Words>& p, uint32_t* number, int32_t top) {
  while (top < 0) {
    top += static_cast<int32_t>(csprop_add(number, number, p.value, Words));
  }
  while (top > 0 || (number[Words - 1] == kOnes && !isBelow(number, p.value, Words))) {
    top -= static_cast<int32_t>(csprop_sub(number, number, p.value, Words));
  }
}

template <size_t Words>
CSPROP_INLINE void multiply(const NistPrime<Words>& p, uint32_t* out, const uint32_t* a,
                            const uint32_t* b) {
  uint32_t product[2 * Words];
  multiplyWhole<Words>(product, a, b);
  int64_t columns[2 * Words];
  CSPROP_UNROLLED
  for (size_t i = 0; i < 2 * Words; i++) {
    columns[i] = product[i];
  }
  CSPROP_UNROLLED
  for (size_t done = 0; done < Words; done++) {
    const size_t high = Words - 1 - done;
    CSPROP_UNROLLED
    for (size_t i = 0; i < Words; i++) {
      columns[high + i] += p.gap[i] * columns[Words + high];
    }
  }
  // What the top column holds beyond its word is folded too, so that the carry out is nearly always
  // 0.
  const int64_t excess = columns[Words - 1] >> 32;
  columns[Words - 1] &= kOnes;
  int64_t carry = 0;
  CSPROP_UNROLLED
  for (size_t i = 0; i < Words; i++) {
    carry += columns[i] + p.gap[i] * excess;
    out[i] = static_cast<uint32_t>(carry);
    carry >>= 32;
  }
  settle(p, out, static_cast<int32_t>(carry));
}

template <size_t Words>
CSPROP_INLINE void add(const NistPrime<Words>& p, uint32_t* out, const uint32_t* a,
                       const uint32_t* b) {
  const Limb carry = addMasked<Words>(out, a, b, ~Limb{0});
  subtractMasked<Words>(out, out, p.value, 0 - carry);
  settle(p, out, 0);
}

template <size_t Words>
CSPROP_INLINE void subtract(const NistPrime<Words>& p, uint32_t* out, const uint32_t* a,
                            const uint32_t* b) {
  const Limb borrow = subtractMasked<Words>(out, a, b, ~Limb{0});
  addMasked<Words>(out, out, p.value, 0 - borrow);
}

}  // namespace

void csprop_p256_multiply(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  multiply(kP256, out, a, b);
}

void csprop_p256_square(uint32_t* out, const uint32_t* a) { csprop_p256_multiply(out, a, a); }

void csprop_p256_add(uint32_t* out, const uint32_t* a, const uint32_t* b) { add(kP256, out, a, b); }

void csprop_p256_subtract(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  subtract(kP256, out, a, b);
}

void csprop_p384_multiply(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  multiply(kP384, out, a, b);
}

void csprop_p384_square(uint32_t* out, const uint32_t* a) { csprop_p384_multiply(out, a, a); }

void csprop_p384_add(uint32_t* out, const uint32_t* a, const uint32_t* b) { add(kP384, out, a, b); }

void csprop_p384_subtract(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  subtract(kP384, out, a, b);
}

void csprop_25519_multiply(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  uint32_t product[16];
  multiplyWhole<8>(product, a, b);
  csprop_25519_fold(product, csprop_add_mul(product, product + 8, 8, 38));
  memcpy(out, product, 8 * sizeof *out);
}

#endif
