#include "naf.h"

namespace csprop {
namespace detail {

size_t writeNaf(uint16_t* entries, const uint32_t* words, size_t count, unsigned window,
                bool isNegated) {
  const uint32_t range = 1U << window;
  size_t size = 0;
  uint32_t carry = 0;
  for (size_t position = 0; position <= 32 * count;) {
    const size_t word = position / 32;
    const size_t shift = position % 32;
    uint32_t bits = word < count ? words[word] >> shift : 0;
    if ((bits & 1) == carry) {
      position++;
      continue;
    }
    if (shift > 0 && word + 1 < count) {
      bits |= words[word + 1] << (32 - shift);
    }
    // A value past the middle of the range is taken as negative, and the rest makes up for it.
    const uint32_t value = (bits & (range - 1)) + carry;
    carry = value >> (window - 1);
    const uint32_t index = (carry != 0 ? range - value : value) / 2;
    const uint32_t sign = (carry != 0) != isNegated ? 1 : 0;
    entries[size++] = static_cast<uint16_t>(position << 7 | index << 1 | sign);
    position += window;
  }
  return size;
}

}  // namespace detail
}  // namespace csprop
