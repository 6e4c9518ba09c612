#pragma once

#include "../status.h"

namespace csprop {

// The outcome of a call of AQ. Like a Status, it does not convert to bool.
class AqStatus {
 public:
  enum Code : uint8_t {
    kOk,
    // What was sent or stored does not hold.
    kMalformed,       // It is of another kind, version or length, or a number is out of range.
    kBadPoint,        // A point is not on the curve, or is infinity.
    kNotAuthentic,    // A message was altered, or is not between these keys.
    kBadKey,          // A key is damaged, or its authority did not issue it.
    kOtherAuthority,  // Another authority issued a key or an identity, or the identity is damaged.
    kOtherName,       // A key or an identity is not of the name that was asked for.
    kBadTable,        // A table is damaged, or another key built it.
    // The caller's side.
    kNoKey,       // A key, peer or pairing is not set up, or a counter was given with no key.
    kNoRoom,      // A Buffer is too small.
    kNoEntropy,   // See Random::seed.
    kBadCounter,  // See AqCounter.
    kOwnPeer,     // A node cannot exchange a key with itself.
    kNotStarted,  // An exchange has not started, or has ended.
  };

  constexpr AqStatus(Code code) : code_(code) {}

  // Anything else is a refusal, so test this and not for a particular code.
  constexpr bool ok() const { return code_ == kOk; }
  constexpr Code code() const { return code_; }

  // A short phrase that names the cause. On an AVR, the phrases take about 400 bytes of RAM.
  const char* message() const;

 private:
  Code code_;
};

}  // namespace csprop
