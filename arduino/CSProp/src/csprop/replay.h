#pragma once

#include "hash.h"
#include "proof.h"
#include "reducer.h"

namespace csprop {
namespace detail {

// Replays x ← x·y − q·N modulo the secret prime, as a proof's numbers arrive.
//
// Over the integers x ≡ base^e_low (mod N) whatever the quotients are. So a false claim leaves a
// nonzero difference of bounded size, and passes only if p happens to divide it.
class Replay : Uncopyable {
 public:
  enum class Part : uint8_t { kBase, kResult, kQuotient, kEnd };

  explicit Replay(const SecretPrime& prime)
      : prime_(prime), field_(prime.secret_.field), reducer_(prime) {}
  ~Replay() { wipe(&secret_, sizeof secret_); }

  // While n·e_low stays within 2^47, a false witness passes with a chance below 2^-80.
  static bool isSound(const Key& key, uint64_t lowExponent) {
    // The product is taken in two parts, in units of 2^19, which spares a 64-bit multiplication.
    const uint32_t unit = 1UL << 19;
    const auto bits = static_cast<uint32_t>(key.bits());
    const auto high = static_cast<uint32_t>(lowExponent >> 19);
    const uint32_t low = static_cast<uint32_t>(lowExponent) % unit;
    return lowExponent >> 38 == 0 && high * bits + (low * bits + unit - 1) / unit <= 1UL << 28;
  }

  // Refuses a header with no quotients, or whose chain is too long to be sound.
  CSPROP_MUST_USE Status start(const Key& key, const Header& header);

  // Which number comes next, and how much of it has arrived.
  Part part() const { return part_; }
  size_t offset() const { return modulus_.size - reducer_.remaining(); }

  // Takes bytes of that one number. Returns false if it is a base or result that is not below N.
  bool update(Bytes piece);

  // At the end: tell whether the chain ends at the proof's result, at a number of L bytes, or at a
  // v1.5 encoding.
  bool endsAtResult() const {
    return prime_.isDrawn() && Field::areEqual(secret_.x, secret_.result);
  }
  bool endsAt(const uint8_t* number);
  bool endsAtPkcs1(const Hash& hash, const uint8_t* digest);

 private:
  void finishNumber();

  const SecretPrime& prime_;
  const Field& field_;
  Reducer reducer_;
  Bytes modulus_;
  Chain chain_;
  Part part_ = Part::kEnd;
  bool hasResult_ = false;
  int order_ = 0;  // How the number so far compares with N.
  struct {
    Residue negatedModulus;
    Residue base;
    Residue result;
    Residue x;
  } secret_;
};

}  // namespace detail
}  // namespace csprop
