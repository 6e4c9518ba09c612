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
    kMismatch,         // It is well formed, and is not this key's signature of this digest.
    kBadFlags,         // The proof's header is of an unknown format.
    kBadLowExponent,   // e_low is below the minimum, does not divide e, or is too large to use.
    kBadLength,        // The proof or signature is too short or too long.
    kNotBelowModulus,  // A signature, base or result is N or more, or a slope is p or more.
    kNoQuotients,      // The witness check was given a proof for the paper's check.
    kNoResult,         // PSS was given a proof that has no result.
    // The caller's side.
    kBadKey,       // See Key::check and EcdsaKey::check.
    kKeyTooShort,  // The hash or the message does not fit in L bytes.
    kBadDigest,    // The digest's length is not that of the scheme's hash, or of any.
    kNoRoom,       // A Buffer or the Workspace is too small for this key.
    kNoEntropy,    // See Random::seed.
    kNoPrime,      // See SecretPrime::draw.
    // What was sent, again.
    kBadSignature,  // A signature on a curve is malformed, or a number in it is out of range.
  };

  constexpr Status(Code code) : code_(code) {}

  // Anything else is a refusal, so test this and not for a particular code.
  constexpr bool ok() const { return code_ == kOk; }
  constexpr Code code() const { return code_; }

  // A short phrase that names the cause. On an AVR, the phrases take about 400 bytes of RAM.
  const char* message() const;

 private:
  Code code_;
};

}  // namespace csprop
