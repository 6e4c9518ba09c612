#pragma once

#include "field.h"
#include "random.h"

namespace csprop {
namespace detail {
class Reducer;
class Replay;

// Tests an odd number of 128 bits, and leaves it as the field's modulus. `random` is seeded.
bool isProbablePrime(Field& field, const Residue& candidate, Random& random);
}  // namespace detail

// The witness check's secret: a random 128-bit prime p, and a table that depends on nothing else.
// Whoever learns it can forge anything, so it never leaves this object. One serves every key.
//
// RAM: 2,088 bytes.
class SecretPrime : detail::Uncopyable {
 public:
  // It starts with no prime, and wipes its own when it is destroyed.
  SecretPrime() = default;
  ~SecretPrime() { detail::wipe(&secret_, sizeof secret_); }

  // Draws a new prime, with 1,000 bytes of stack. Call it at start-up and about hourly, while no
  // check is under way. Never call it because a check failed, or a gateway could drain the battery.
  // If `random` is not seeded, it returns kNoEntropy and keeps the prime that it had.
  CSPROP_MUST_USE Status draw(Random& random);

  // Until this is true, a witness check returns kNoPrime.
  bool isDrawn() const { return secret_.isDrawn; }

 private:
  friend class detail::Reducer;
  friend class detail::Replay;

  static constexpr size_t kRows = 128;

  void findPrime(Random& random);
  void buildTable();

  struct {
    detail::Field field;
    // The last row is R·2^32 mod p, and each one above it is 2^16 times more. A row's even limbs
    // are in the first half of the table, and its odd ones in the second.
    uint16_t table[2][kRows * detail::kFieldWords];
    // What would be the row above the first.
    detail::Residue blockShift;
    // Wiped with the rest, since a table of zeros would accept anything.
    bool isDrawn;
  } secret_ = {};
};

}  // namespace csprop
