#pragma once

#include "prime.h"

namespace csprop {
namespace detail {

// Reduces a big-endian number modulo the secret prime as its bytes arrive, and buffers none. It is
// a dot product of the number's limbs with the prime's table, 256 bytes at a time.
class Reducer : Uncopyable {
 public:
  explicit Reducer(const SecretPrime& prime) : prime_(prime) {}
  ~Reducer() { wipe(&sums_, sizeof sums_); }

  // Starts a number of `length` bytes, once the last is finished.
  void start(size_t length) { remaining_ = length; }

  // Takes the next bytes, of which there are at most remaining(). Null data stands for zeros.
  void update(Bytes piece);

  size_t remaining() const { return remaining_; }

  void finish(Residue& out) { prime_.secret_.field.shrink(out, sums_); }

  // Looks up the residue of 256^exponent, for an even exponent from 4 to 256.
  void powerOf256(Residue& out, size_t exponent) const;

 private:
  static constexpr size_t kBlock = 2 * SecretPrime::kRows;

  void addBytes(const uint8_t* bytes, size_t size, size_t offset);
  void addLimbs(const uint8_t* limbs, size_t count, size_t row);

  const SecretPrime& prime_;
  size_t remaining_ = 0;
  Sums sums_ = {};
};

}  // namespace detail
}  // namespace csprop
