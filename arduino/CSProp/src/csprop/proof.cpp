#include "proof.h"

namespace csprop {
namespace detail {

Status Header::read(const uint8_t* bytes, const Key& key) {
  flags = bytes[0];
  lowExponent = static_cast<uint64_t>(load32(bytes) & 0xffffff) << 32 | load32(bytes + 4);
  if (flags > (kResult | kQuotients)) {
    return Status::kBadFlags;
  }
  return lowExponent >= key.minExponent() && exponentIsMultipleOf(key, lowExponent)
             ? Status::kOk
             : Status::kBadLowExponent;
}

void Header::write(uint8_t* bytes) const {
  store32(bytes, static_cast<uint32_t>(lowExponent >> 32));
  store32(bytes + 4, static_cast<uint32_t>(lowExponent));
  bytes[0] = flags;
}

size_t Header::numbers() const {
  size_t count = hasResult() ? 2 : 1;
  for (uint64_t rest = hasQuotients() ? lowExponent : 0; rest > 1; rest >>= 1) {
    count += 1 + (static_cast<size_t>(rest) & 1);
  }
  return count;
}

Chain::Chain(uint64_t exponent) {
  for (; exponent > 1; exponent >>= 1) {
    rest_ = rest_ >> 1 | exponent << 63;
  }
}

void Chain::advance() {
  if (multiplies_) {
    multiplies_ = false;
  } else {
    multiplies_ = (rest_ & kTopBit) != 0;
    rest_ <<= 1;
  }
}

}  // namespace detail
}  // namespace csprop
