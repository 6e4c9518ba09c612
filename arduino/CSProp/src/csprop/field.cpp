#include "field.h"

namespace csprop {
namespace detail {

void Field::setModulus(const Residue& p) {
  for (size_t i = 0; i < kFieldWords; i++) {
    words_[i] = p.words[i];
  }
  // An odd number is its own inverse modulo 8, and each of Newton's steps doubles the good bits.
  uint32_t inverse = p.words[0];
  for (int i = 0; i < 4; i++) {
    inverse *= 2 - p.words[0] * inverse;
  }
  words_[kFieldWords] = 0 - inverse;
}

Residue Field::one() const {
  Residue out = {};
  csprop_sub(out.words, out.words, words_, kFieldWords);
  return out;
}

void Field::multiply(Residue& out, const Residue& a, const Residue& b) const {
  const uint32_t* const factors[] = {a.words, b.words};
  csprop_field_mul(out.words, words_, factors, nullptr);
}

bool Field::areEqual(const Residue& a, const Residue& b) {
  uint32_t difference = 0;
  for (size_t i = 0; i < kFieldWords; i++) {
    difference |= a.words[i] ^ b.words[i];
  }
  return difference == 0;
}

}  // namespace detail
}  // namespace csprop
