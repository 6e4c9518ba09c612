#include "element.h"

namespace csprop {
namespace detail {
namespace aq {

uint32_t maskOfSame(const void* a, const void* b, size_t size) {
  uint8_t difference = 0;
  for (size_t i = 0; i < size; i++) {
    difference = static_cast<uint8_t>(
        difference | (static_cast<const uint8_t*>(a)[i] ^ static_cast<const uint8_t*>(b)[i]));
  }
  return maskOfEqual(difference, 0);
}

uint32_t maskOfZero(const Element& number) {
  const Element zero = {};
  return maskOfSame(&number, &zero, sizeof zero);
}

uint32_t maskOfScalar(const Element& number) {
  Element less;
  return maskOf(csprop_sub(less.words, number.words, order(), kWords)) & ~maskOfZero(number);
}

void copyUnderMask(Element& out, const Element& in, uint32_t mask) {
  for (size_t i = 0; i < kWords; i++) {
    out.words[i] ^= (out.words[i] ^ in.words[i]) & mask;
  }
}

uint32_t addUnderMask(uint32_t* sum, const uint32_t* addend, uint32_t mask) {
  uint32_t masked[kWords];
  for (size_t i = 0; i < kWords; i++) {
    masked[i] = addend[i] & mask;
  }
  return csprop_add(sum, sum, masked, kWords);
}

void trim(uint32_t* number, uint32_t carry, const uint32_t* modulus) {
  const uint32_t borrow = csprop_sub(number, number, modulus, kWords);
  addUnderMask(number, modulus, maskOf(borrow & ~carry));
}

void addModulo(uint32_t* out, const uint32_t* a, const uint32_t* b, const uint32_t* modulus) {
  trim(out, csprop_add(out, a, b, kWords), modulus);
}

void read(Element& out, const uint8_t* bytes) {
  for (size_t i = 0; i < kWords; i++) {
    out.words[kWords - 1 - i] = load32(bytes + 4 * i);
  }
}

void write(uint8_t* bytes, const Element& in) {
  for (size_t i = 0; i < kWords; i++) {
    store32(bytes + 4 * i, in.words[kWords - 1 - i]);
  }
}

}  // namespace aq
}  // namespace detail
}  // namespace csprop
