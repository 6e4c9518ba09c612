#pragma once

#include "ecdsa_key.h"
#include "slope_sum.h"

namespace csprop {

// The check of an ECDSA signature by its proof, which may arrive in pieces of any size. Every step
// is checked exactly, so it needs no secret and no entropy.
//
//   EcdsaCheck check(EcdsaKey(kP256, point), digest, EcdsaSignature::fromDer(signature));
//   while (check.remaining() > 0 && receive(piece)) { check.update(piece); }
//   if (check.finish().ok()) { ... }
//
// RAM: 1,450 bytes for this object, and 900 of stack.
class EcdsaCheck {
 public:
  // The digest is of SHA-1 or SHA-2, and the caller has made it. It keeps no pointer to any bytes.
  EcdsaCheck(const EcdsaKey& key, Bytes digest, const EcdsaSignature& signature);

  // Takes the proof's next bytes. A failure, such as bytes past the proof's end, is kept for
  // finish().
  void update(Bytes piece);

  // How many more bytes to read: of the proof's start at first, then of the whole. 0 after a
  // failure.
  size_t remaining() const { return status_.ok() ? remaining_ : 0; }

  // Returns ok only if the key signed the message of the digest.
  CSPROP_MUST_USE Status finish() const;

 private:
  enum class Part : uint8_t { kHeader, kMultiplier, kY, kSlope };

  Status read(Bytes field);
  Status start(const detail::Number& multiplier);

  const detail::CurveParts& curve_;
  Status status_;
  Part part_ = Part::kHeader;
  uint8_t heldSize_ = 0;
  size_t remaining_;
  uint8_t held_[sizeof(detail::Number)];  // A field that is split between pieces.
  detail::Number z_;
  detail::Number s_;
  detail::SlopeSum sum_;
};

// The check of a proof that is all in memory. The contract and the RAM are EcdsaCheck's.
CSPROP_MUST_USE Status verifyEcdsaProof(const EcdsaKey& key, Bytes digest,
                                        const EcdsaSignature& signature, Bytes proof);

namespace detail {

// Writes the Header::kSize bytes that start an ECDSA proof, or a request for one.
void writeEcdsaHeader(uint8_t* out, const CurveParts& curve);

}  // namespace detail
}  // namespace csprop
