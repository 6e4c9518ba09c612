#include "curve_kernels.h"

#ifndef CSPROP_THUMB

#include <string.h>

#include "../words.h"

#ifndef CSPROP_WIDE

namespace {

using csprop::detail::isBelow;

constexpr size_t kMaxWords = 12;

// 2^(32·words) − p, as a small multiple of each word's weight.
struct NistPrime {
  size_t words;
  int8_t gap[kMaxWords];
  uint32_t value[kMaxWords];
};

constexpr uint32_t kOnes = 0xffffffff;
#ifndef CSPROP_AVR
const NistPrime kP256 = {8, {1, 0, 0, -1, 0, 0, -1, 1}, {kOnes, kOnes, kOnes, 0, 0, 0, 1, kOnes}};
#endif
const NistPrime kP384 = {
    12,
    {1, -1, 0, 1, 1},
    {kOnes, 0, 0, kOnes, kOnes - 1, kOnes, kOnes, kOnes, kOnes, kOnes, kOnes, kOnes}};

void multiplyWhole(uint32_t* product, const uint32_t* a, const uint32_t* b, size_t n) {
  memset(product, 0, n * sizeof *product);
  for (size_t i = 0; i < n; i++) {
    product[n + i] = csprop_add_mul(product + i, a, n, b[i]);
  }
}

// Brings number + top·2^(32·words) below the prime.
void settle(const NistPrime& p, uint32_t* number, int32_t top) {
  while (top < 0) {
    top += static_cast<int32_t>(csprop_add(number, number, p.value, p.words));
  }
  while (top > 0 || !isBelow(number, p.value, p.words)) {
    top -= static_cast<int32_t>(csprop_sub(number, number, p.value, p.words));
  }
}

void multiply(const NistPrime& p, uint32_t* out, const uint32_t* a, const uint32_t* b) {
  uint32_t product[2 * kMaxWords];
  multiplyWhole(product, a, b, p.words);
  int64_t columns[2 * kMaxWords] = {};
  for (size_t high = p.words; high-- > 0;) {
    const int64_t column = columns[p.words + high] + product[p.words + high];
    for (size_t i = 0; i < p.words; i++) {
      if (p.gap[i] != 0) {
        columns[high + i] += p.gap[i] > 0 ? column : -column;
      }
    }
  }
  int64_t carry = 0;
  for (size_t i = 0; i < p.words; i++) {
    carry += columns[i] + product[i];
    out[i] = static_cast<uint32_t>(carry);
    carry >>= 32;
  }
  settle(p, out, static_cast<int32_t>(carry));
}

void add(const NistPrime& p, uint32_t* out, const uint32_t* a, const uint32_t* b) {
  settle(p, out, static_cast<int32_t>(csprop_add(out, a, b, p.words)));
}

void subtract(const NistPrime& p, uint32_t* out, const uint32_t* a, const uint32_t* b) {
  settle(p, out, -static_cast<int32_t>(csprop_sub(out, a, b, p.words)));
}

}  // namespace

#ifndef CSPROP_AVR
void csprop_p256_multiply(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  multiply(kP256, out, a, b);
}

void csprop_p256_square(uint32_t* out, const uint32_t* a) { multiply(kP256, out, a, a); }

void csprop_p256_add(uint32_t* out, const uint32_t* a, const uint32_t* b) { add(kP256, out, a, b); }

void csprop_p256_subtract(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  subtract(kP256, out, a, b);
}
#endif

void csprop_p384_multiply(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  multiply(kP384, out, a, b);
}

void csprop_p384_square(uint32_t* out, const uint32_t* a) { multiply(kP384, out, a, a); }

void csprop_p384_add(uint32_t* out, const uint32_t* a, const uint32_t* b) { add(kP384, out, a, b); }

void csprop_p384_subtract(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  subtract(kP384, out, a, b);
}

void csprop_25519_multiply(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  uint32_t product[16];
  multiplyWhole(product, a, b, 8);
  csprop_25519_fold(product, csprop_add_mul(product, product + 8, 8, 38));
  memcpy(out, product, 8 * sizeof *out);
}

#endif

void csprop_25519_square(uint32_t* out, const uint32_t* a) { csprop_25519_multiply(out, a, a); }

void csprop_25519_add(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  csprop_25519_fold(out, csprop_add(out, a, b, 8));
}

// Adding 4p, which is 2·2^256 − 76, keeps the difference above zero.
void csprop_25519_subtract(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  const uint32_t gap[8] = {76};
  const uint32_t borrow = csprop_sub(out, a, b, 8);
  csprop_25519_fold(out, 2 - borrow - csprop_sub(out, out, gap, 8));
}

void csprop_25519_fold(uint32_t* number, uint32_t top) {
  const uint32_t folded[8] = {19 * (top << 1 | number[7] >> 31)};
  number[7] &= 0x7fffffff;
  csprop_add(number, number, folded, 8);
}

#endif
