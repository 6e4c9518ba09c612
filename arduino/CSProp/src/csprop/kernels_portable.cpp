#include "kernels.h"

#ifndef CSPROP_THUMB

#include <string.h>

#include "bytes.h"

namespace {

#ifndef CSPROP_AVR
uint32_t rotate(uint32_t x, unsigned count) { return x >> count | x << (32 - count); }
#endif

// Takes p off a value of five words, unless that would be negative.
void trim(uint32_t* value, const uint32_t* p) {
  uint32_t less[5];
  less[4] = value[4] - csprop_sub(less, value, p, 4);
  uint32_t keep = 0 - (less[4] >> 31);
  __asm__("" : "+r"(keep));  // Keeps the compiler from turning the mask into a branch.
  for (size_t i = 0; i < 5; i++) {
    value[i] = less[i] ^ ((less[i] ^ value[i]) & keep);
  }
}

// Adds a·b to six words.
void addRow(uint32_t* sum, const uint32_t* a, uint32_t b) {
  const uint64_t high = static_cast<uint64_t>(sum[4]) + csprop_add_mul(sum, a, 4, b);
  sum[4] = static_cast<uint32_t>(high);
  sum[5] += static_cast<uint32_t>(high >> 32);
}

void trimTo(uint32_t* out, uint32_t* value, const uint32_t* p) {
  trim(value, p);
  memcpy(out, value, 4 * sizeof *out);
}

}  // namespace

#ifndef CSPROP_AVR

#ifndef CSPROP_WIDE
uint32_t csprop_add_mul(uint32_t* sum, const uint32_t* a, size_t n, uint32_t b) {
  uint64_t carry = 0;
  for (size_t i = 0; i < n; i++) {
    carry += static_cast<uint64_t>(a[i]) * b + sum[i];
    sum[i] = static_cast<uint32_t>(carry);
    carry >>= 32;
  }
  return static_cast<uint32_t>(carry);
}
#endif

uint32_t csprop_add(uint32_t* out, const uint32_t* a, const uint32_t* b, size_t n) {
  uint64_t carry = 0;
  for (size_t i = 0; i < n; i++) {
    carry += static_cast<uint64_t>(a[i]) + b[i];
    out[i] = static_cast<uint32_t>(carry);
    carry >>= 32;
  }
  return static_cast<uint32_t>(carry);
}

uint32_t csprop_sub(uint32_t* out, const uint32_t* a, const uint32_t* b, size_t n) {
  uint32_t borrow = 0;
  for (size_t i = 0; i < n; i++) {
    const uint64_t difference = static_cast<uint64_t>(a[i]) - b[i] - borrow;
    out[i] = static_cast<uint32_t>(difference);
    borrow = static_cast<uint32_t>(difference >> 32) & 1;
  }
  return borrow;
}

#endif

void csprop_dot(uint32_t* sum, const uint8_t* limbs, const uint16_t* rows, size_t count) {
  uint64_t carry = 0;
  for (size_t column = 0; column < 4; column++) {
    carry += sum[column];
    for (size_t i = 0; i < count; i++) {
      const uint32_t limb = csprop::detail::load16(limbs + 2 * i);
      const uint32_t product = limb * rows[4 * i + column];
      carry += product;
    }
    sum[column] = static_cast<uint32_t>(carry);
    carry >>= 32;
  }
  sum[4] += static_cast<uint32_t>(carry);
}

#ifndef CSPROP_WIDE
void csprop_field_mul(uint32_t* out, const uint32_t* field, const uint32_t* const* first,
                      const uint32_t* const* second) {
  uint32_t sum[9] = {};
  for (size_t i = 0; i < 4; i++) {
    addRow(sum + i, first[0], first[1][i]);
    if (second != nullptr) {
      addRow(sum + i, second[0], second[1][i]);
    }
    addRow(sum + i, field, sum[i] * field[4]);
  }
  trim(sum + 4, field);  // The sum is below 3p.
  trimTo(out, sum + 4, field);
}
#endif

void csprop_field_shrink(uint32_t* out, const uint32_t* field, uint32_t* sums) {
  uint32_t* odd = sums + 5;
  const uint32_t top = odd[4] << 16;
  sums[4] += top + csprop_add_mul(sums, odd, 4, 1UL << 16);
  sums[5] = 0;
  addRow(sums, field, sums[0] * field[4]);
  trimTo(out, sums + 1, field);
  memset(sums, 0, 10 * sizeof *sums);
}

void csprop_field_add(uint32_t* out, const uint32_t* field, const uint32_t* a, const uint32_t* b) {
  uint32_t sum[5];
  sum[4] = csprop_add(sum, a, b, 4);
  trimTo(out, sum, field);
}

#ifndef CSPROP_AVR
void csprop_sha256(uint32_t* state, const uint8_t* block, const uint32_t* constants) {
  uint32_t v[8];
  uint32_t w[16];
  for (size_t i = 0; i < 8; i++) {
    v[i] = state[i];
  }
  for (size_t t = 0; t < 64; t++) {
    uint32_t& next = w[t % 16];
    if (t < 16) {
      next = csprop::detail::load32(block + 4 * t);
    } else {
      const uint32_t early = w[(t + 1) % 16];
      const uint32_t late = w[(t + 14) % 16];
      next += (rotate(early, 7) ^ rotate(early, 18) ^ early >> 3) + w[(t + 9) % 16] +
              (rotate(late, 17) ^ rotate(late, 19) ^ late >> 10);
    }
    const uint32_t a = v[0];
    const uint32_t e = v[4];
    const uint32_t first = v[7] + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) +
                           (v[6] ^ (e & (v[5] ^ v[6]))) + constants[t] + next;
    const uint32_t second =
        (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + (v[1] ^ ((a ^ v[1]) & (v[1] ^ v[2])));
    for (size_t i = 7; i > 0; i--) {
      v[i] = v[i - 1];
    }
    v[4] += first;
    v[0] = first + second;
  }
  for (size_t i = 0; i < 8; i++) {
    state[i] += v[i];
  }
}
#endif

#endif
