#pragma once

#include "workspace.h"

namespace csprop {
namespace detail {

// Raises a base to a power modulo N, inside a workspace that fits the key.
class Power {
 public:
  // The start of a workspace that is enough for all but replay(), in numbers and in bytes.
  static constexpr size_t kNumbersToRaise = 7;
  static size_t sizeToRaise(const Key& key) {
    return kNumbersToRaise * wordsFor(key.bits()) * sizeof(uint32_t);
  }

  // The base has L bytes and is below N. The value starts as the base.
  Power(const Key& key, const uint8_t* base, Scratch scratch);

  // Runs the chain of a big-endian exponent of at least 1.
  void raise(Bytes exponent);

  // Runs the chain with a gateway's quotients, which saves the divisions. Returns false unless
  // every step leaves a value from 0 to N − 1.
  bool replay(uint64_t exponent, const uint8_t* quotients);

  // Returns the value as L bytes, in the workspace.
  uint8_t* bytes();

 private:
  void step(const uint32_t* factor);

  const Key& key_;
  const size_t n_;
  uint32_t* const modulus_;
  uint32_t* const base_;
  uint32_t* const value_;
  uint32_t* const product_;
  uint32_t* const scratch_;
};

// Raises a padded block of L bytes in place, and wipes what it used of the workspace.
void raiseSecret(uint8_t* block, const Key& key, Bytes exponent, Scratch scratch);

}  // namespace detail
}  // namespace csprop
