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

  explicit Replay(const SecretPrime& prime) : field_(prime.secret_.field), reducer_(prime) {}
  ~Replay() { wipe(&secret_, sizeof secret_); }

  // Refuses a header with no quotients, or whose chain is too long to be sound.
  CSPROP_MUST_USE Status start(const Key& key, const Header& header);

  // Which number comes next, and how much of it has arrived.
  Part part() const { return part_; }
  size_t offset() const { return modulus_.size - reducer_.remaining(); }

  // Takes bytes of that one number. Returns false if it is a base or result that is not below N.
  bool update(Bytes piece);

  // At the end: tell whether the chain ends at the proof's result, or at a v1.5 encoding.
  bool endsAtResult() const { return Field::areEqual(secret_.x, secret_.result); }
  bool endsAtPkcs1(const Hash& hash, const uint8_t* digest);

 private:
  void finishNumber();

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
