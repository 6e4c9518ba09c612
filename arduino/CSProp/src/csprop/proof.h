// Proof format version 1: a header, the base, then the result and the quotients if flagged.
#pragma once

#include "key.h"

namespace csprop {
namespace detail {

// The eight bytes that start a proof, a request for one, and a partial ciphertext.
struct Header {
  static constexpr size_t kSize = 8;
  static constexpr uint8_t kResult = 0x01;
  static constexpr uint8_t kQuotients = 0x02;

  // Reads kSize bytes, and refuses unknown flags and an e_low that the key does not allow.
  CSPROP_MUST_USE Status read(const uint8_t* bytes, const Key& key);

  void write(uint8_t* bytes) const;

  bool hasResult() const { return (flags & kResult) != 0; }
  bool hasQuotients() const { return (flags & kQuotients) != 0; }

  // How many numbers of L bytes follow.
  size_t numbers() const;

  uint8_t flags;
  uint64_t lowExponent;
};

// The steps from a base to its power: for each bit of the exponent below the top one, square, and
// then multiply by the base if the bit is set.
class Chain {
 public:
  Chain() = default;

  // The exponent is at least 1, and below 2^63.
  explicit Chain(uint64_t exponent);

  bool isDone() const { return !multiplies_ && rest_ == kTopBit; }

  // Tells whether the current step multiplies by the base, and does not square.
  bool multiplies() const { return multiplies_; }

  void advance();

 private:
  static constexpr uint64_t kTopBit = 1ULL << 63;

  uint64_t rest_ = kTopBit;  // The bits still to visit, at the top, and then a 1.
  bool multiplies_ = false;
};

}  // namespace detail
}  // namespace csprop
