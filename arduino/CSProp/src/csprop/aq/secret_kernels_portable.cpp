#include "element.h"
#include "secret_kernels.h"

using csprop::detail::aq::Element;
using csprop::detail::aq::kWords;

__attribute__((weak)) uint8_t csprop_reveal(uint8_t verdict) { return verdict; }

#if !defined(CSPROP_AVR) || !defined(__AVR_HAVE_ELPMX__)

void csprop_choose(uint32_t* out, csprop::detail::FlashAddress rows, uint8_t choice,
                   uint32_t checksum[2]) {
  const auto addWithCarryRound = [](uint32_t& to, uint32_t word) {
    const uint64_t sum = static_cast<uint64_t>(to) + word;
    to = static_cast<uint32_t>(sum + (sum >> 32));
  };
  Element chosen = {};
  for (uint8_t entry = 0; entry < csprop::detail::kBucketSize; entry++) {
    const uint32_t mask = csprop::detail::aq::maskOfEqual(entry, choice);
    for (size_t i = 0; i < kWords; i++) {
      const uint32_t word =
          CSPROP_READ_TABLE(csprop::detail::wordsOn(rows, i * csprop::detail::kBucketSize + entry));
      chosen.words[i] |= word & mask;
      addWithCarryRound(checksum[0], word);
      addWithCarryRound(checksum[1], checksum[0]);
    }
  }
  memcpy(out, chosen.words, sizeof chosen);
}

#endif

#if !defined(CSPROP_AVR) && !defined(CSPROP_THUMB)

namespace {

using csprop::detail::aq::addModulo;
using csprop::detail::aq::addUnderMask;
using csprop::detail::aq::maskOf;
using csprop::detail::aq::prime;

// 2^256 is 2^224 − 2^192 − 2^96 + 1 modulo the prime. This adds a multiple of that.
void fold(int64_t* columns, int64_t multiple) {
  columns[0] += multiple;
  columns[3] -= multiple;
  columns[6] -= multiple;
  columns[7] += multiple;
}

}  // namespace

void csprop_p256_secret_multiply(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  uint32_t product[2 * kWords] = {};
  for (size_t i = 0; i < kWords; i++) {
    product[kWords + i] = csprop_add_mul(product + i, a, kWords, b[i]);
  }
  int64_t columns[2 * kWords];
  for (size_t i = 0; i < 2 * kWords; i++) {
    columns[i] = product[i];
  }
  for (size_t i = kWords; i-- > 0;) {
    fold(columns + i, columns[kWords + i]);
  }
  // Less the nearest multiple of the prime, the result is within about 2^255 of zero.
  const int64_t nearest = (columns[kWords - 1] + 0x80000000LL) >> 32;
  fold(columns, nearest);
  int64_t carry = 0;
  for (size_t i = 0; i < kWords; i++) {
    carry += columns[i];
    out[i] = static_cast<uint32_t>(carry);
    carry >>= 32;
  }
  addUnderMask(out, prime(), maskOf(static_cast<uint32_t>(carry - nearest) & 1));
}

void csprop_p256_secret_square(uint32_t* out, const uint32_t* a) {
  csprop_p256_secret_multiply(out, a, a);
}

void csprop_p256_secret_add(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  addModulo(out, a, b, prime());
}

void csprop_p256_secret_subtract(uint32_t* out, const uint32_t* a, const uint32_t* b) {
  addUnderMask(out, prime(), maskOf(csprop_sub(out, a, b, kWords)));
}

#endif
