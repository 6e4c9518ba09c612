#pragma once

#include "kernels.h"

namespace csprop {
namespace detail {

constexpr size_t kFieldWords = 4;

// A number below p, in Montgomery's form: it stands for itself divided by R = 2^128.
struct Residue {
  uint32_t words[kFieldWords];
};

// A sum of limbs' products, kept as an even part and an odd one that weighs 2^16 more.
struct Sums {
  static constexpr size_t kWords = kFieldWords + 1;

  uint32_t* even() { return words; }
  uint32_t* odd() { return words + kWords; }

  uint32_t words[2 * kWords];
};

// Arithmetic modulo an odd p of exactly 128 bits. No branch or address depends on p or on any
// residue. An output may be one of the inputs.
class Field {
 public:
  void setModulus(const Residue& p);

  // The residue that stands for 1.
  Residue one() const;

  void add(Residue& out, const Residue& a, const Residue& b) const {
    csprop_field_add(out.words, words_, a.words, b.words);
  }

  // Gives p for 0, which multiplyAdd takes as well.
  void negate(Residue& out, const Residue& a) const {
    csprop_sub(out.words, words_, a.words, kFieldWords);
  }

  void multiply(Residue& out, const Residue& a, const Residue& b) const;

  // out = a·b + c·d, with one reduction.
  void multiplyAdd(Residue& out, const Residue& a, const Residue& b, const Residue& c,
                   const Residue& d) const {
    const uint32_t* const factors[] = {a.words, b.words, c.words, d.words};
    csprop_field_mul(out.words, words_, factors, factors + 2);
  }

  // out = sums / 2^32, for a total below 2^159. It zeroes the sums.
  void shrink(Residue& out, Sums& sums) const {
    csprop_field_shrink(out.words, words_, sums.words);
  }

  static bool areEqual(const Residue& a, const Residue& b);

 private:
  uint32_t words_[kFieldWords + 1];  // p, and −1/p modulo 2^32.
};

}  // namespace detail
}  // namespace csprop
