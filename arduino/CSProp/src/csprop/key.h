#pragma once

#include "bytes.h"
#include "status.h"

namespace csprop {

// A view of an RSA public key that the device has already authenticated. 28 bytes of RAM.
// Every call that takes a key checks it first.
class Key {
 public:
  // The longest modulus.
  static constexpr size_t kMaxBits = 4096;

  // Both numbers are unsigned and big-endian, may have leading zeros, and must outlive the key.
  Key(Bytes modulus, Bytes exponent);

  // A copy that also takes a modulus from 512 bits, which anyone can factor. For measurements only.
  Key allowingWeak() const;

  // A copy that refuses any e_low below this. It is never less than 3: with 1, anyone can forge.
  Key withMinExponent(uint32_t min) const;

  // Returns kBadKey unless N is odd with 1024 to 4096 bits, and e is odd, at least 3, and has 256
  // bits at most.
  CSPROP_MUST_USE Status check() const;

  // N and e, with no leading zeros.
  Bytes modulus() const { return modulus_; }
  Bytes exponent() const { return exponent_; }

  // The bit length of N, or 0 if it is over kMaxBits.
  size_t bits() const { return bits_; }

  // The least e_low, which is 3 unless withMinExponent has raised it.
  uint32_t minExponent() const { return minExponent_; }

  // L: the byte length of N, of a signature, and of every number in a proof.
  size_t length() const { return modulus_.size; }

 private:
  Bytes modulus_;
  Bytes exponent_;
  size_t bits_ = 0;
  size_t minBits_ = 1024;
  uint32_t minExponent_ = 3;
};

namespace detail {

// e, or 0 if it is too long for the 56 bits of a header.
uint64_t shortExponent(const Key& key);

// The smallest divisor of e from the key's minimum up to 257, or 0 if there is none.
uint16_t smallFactor(const Key& key);

// Tells whether a number from 1 to 2^56 divides e.
bool exponentIsMultipleOf(const Key& key, uint64_t divisor);

// Tells whether a number of L bytes is below N.
bool isBelowModulus(const Key& key, const uint8_t* number);

}  // namespace detail
}  // namespace csprop
