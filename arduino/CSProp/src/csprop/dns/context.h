#pragma once

#include "../prime.h"
#include "result.h"
#include "verifier.h"

namespace csprop {
namespace detail {
namespace dns {

// Whether to ask for proofs. Only those of RSA can be required.
enum class Proofs : uint8_t { kUnwanted, kWanted, kRequired };

// What a validator is told once.
struct Settings {
  bool usesWitness() const { return prime != nullptr && prime->isDrawn(); }

  const SecretPrime* prime;
  DnsVerifier verifier;
  const Bytes* anchors;
  size_t anchorCount;
  Proofs proofs;
  bool trustsSha1;
  bool hasPrivateRoot;  // No anchor is one of the built-in ones.
};

// What a reply may cost, and so a bound on the time that a hostile one can take.
enum class Work : uint8_t { kRecord, kProof, kFullCheck, kFailedCheck, kHashBlock, kStep, kKinds };

// What all parts of one lookup share: its memory, its budget and its first failure. After a failure
// they may go on for a while, but the result is that failure whatever they find.
class Context {
 public:
  Context(const Settings& given, Buffer memory, uint32_t time)
      : settings(given),
        now(time),
        memory_(memory),
        front_(memory.data),
        back_(memory.data + memory.size) {}
  ~Context();  // NOLINT(performance-trivially-destructible): it has work under a sanitizer.

  // Always returns false, for the caller to return.
  bool fail(DnsFault fault);

  DnsFault fault() const { return fault_; }
  bool hasFailed() const { return fault_ != DnsFault::kNone; }

  // Returns false once the budget is spent, or anything has failed.
  bool spend(Work work, size_t amount = 1);

  // The reply grows from the front of the memory, and all else from the back. Each gives null if
  // there is no room.
  uint8_t* takeFront(size_t size);
  uint8_t* takeBack(size_t size);

  // What lies between, aligned, for use until the next take.
  Buffer spare() const;

  const Settings& settings;
  const uint32_t now;
  uint8_t byProof = 0;
  uint8_t inFull = 0;

 private:
  size_t gap() const { return static_cast<size_t>(back_ - front_); }

  const Buffer memory_;
  uint8_t* front_;
  uint8_t* back_;
  DnsFault fault_ = DnsFault::kNone;
  uint16_t spent_[static_cast<size_t>(Work::kKinds)] = {};
};

}  // namespace dns
}  // namespace detail
}  // namespace csprop
