#include "key.h"

#include <string.h>

namespace csprop {
namespace {

constexpr size_t kWeakBits = 512;
constexpr size_t kMaxExponentSize = 32;
constexpr uint16_t kMaxSmallFactor = 257;

Bytes withoutLeadingZeros(Bytes number) {
  while (number.size > 0 && number.data[0] == 0) {
    number = number.from(1);
  }
  return number;
}

bool isOdd(Bytes number) { return number.size > 0 && (number.data[number.size - 1] & 1) != 0; }

// Halving modulo an odd number keeps a multiple a multiple, and leaves at most the number itself.
// A library's division would be larger than the witness kernel.
template <typename Word>
bool isMultiple(Bytes number, Word divisor) {
  Word rest = 0;
  while (number.size > 0) {
    rest += number.data[--number.size];
    for (int halvings = 8; halvings > 0; halvings--) {
      rest = ((rest & 1) != 0 ? rest + divisor : rest) >> 1;
    }
  }
  return (divisor & 1) != 0 && rest == divisor;
}

}  // namespace

Key::Key(Bytes modulus, Bytes exponent)
    : modulus_(withoutLeadingZeros(modulus)), exponent_(withoutLeadingZeros(exponent)) {
  if (modulus_.size > 0 && modulus_.size <= kMaxBits / 8) {
    bits_ = 8 * modulus_.size;
    for (unsigned top = modulus_.data[0]; top < 0x80; top <<= 1) {
      bits_--;
    }
  }
}

Key Key::allowingWeak() const {
  Key key = *this;
  key.minBits_ = kWeakBits;
  return key;
}

Key Key::withMinExponent(uint32_t min) const {
  Key key = *this;
  key.minExponent_ = min < 3 ? 3 : min;
  return key;
}

Status Key::check() const {
  const bool isGood = bits_ >= minBits_ && isOdd(modulus_) && isOdd(exponent_) &&
                      exponent_.size <= kMaxExponentSize &&
                      (exponent_.size > 1 || exponent_.data[0] > 1);
  return isGood ? Status::kOk : Status::kBadKey;
}

namespace detail {

uint64_t shortExponent(const Key& key) {
  uint64_t value = 0;
  for (size_t i = 0; i < key.exponent().size && key.exponent().size < sizeof value; i++) {
    value = value << 8 | key.exponent().data[i];
  }
  return value;
}

uint16_t smallFactor(const Key& key) {
  for (uint32_t factor = key.minExponent() | 1; factor <= kMaxSmallFactor; factor += 2) {
    if (exponentIsMultipleOf(key, factor)) {
      return static_cast<uint16_t>(factor);
    }
  }
  return 0;
}

bool exponentIsMultipleOf(const Key& key, uint64_t divisor) {
  return divisor >> 30 == 0 ? isMultiple(key.exponent(), static_cast<uint32_t>(divisor))
                            : isMultiple(key.exponent(), divisor);
}

bool isBelowModulus(const Key& key, const uint8_t* number) {
  return memcmp(number, key.modulus().data, key.length()) < 0;
}

}  // namespace detail
}  // namespace csprop
