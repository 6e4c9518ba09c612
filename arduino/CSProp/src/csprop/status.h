#pragma once

#include <stdint.h>

#define CSPROP_MUST_USE __attribute__((warn_unused_result))

namespace csprop {

// The outcome of a call. It does not convert to bool, so it cannot be read the wrong way round.
class Status {
 public:
  enum Code : uint8_t {
    kOk,
    // What was sent does not hold. For a proof this means "unproven": the signature may be good.
    kMismatch,
    kBadFlags,
    kBadLowExponent,
    kBadLength,
    kNotBelowModulus,
    kNoQuotients,
    kNoResult,
    // The caller's side.
    kBadKey,
    kKeyTooShort,
    kBadDigest,
    kNoRoom,
    kNoEntropy,
    kNoPrime,
  };

  constexpr Status(Code code) : code_(code) {}

  constexpr bool ok() const { return code_ == kOk; }
  constexpr Code code() const { return code_; }

  // A short phrase that names the cause. On an AVR, the phrases take about 400 bytes of RAM.
  const char* message() const;

 private:
  Code code_;
};

}  // namespace csprop
