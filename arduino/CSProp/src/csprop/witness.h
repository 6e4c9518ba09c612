#pragma once

#include "replay.h"
#include "scheme.h"

namespace csprop {
namespace detail {
class TlsGateway;
}  // namespace detail

// The witness check of one proof, which may arrive in pieces of any size. It is the fastest check,
// works for any exponent and keeps nothing per key. Its time does not depend on the secret prime.
//
//   WitnessCheck check(prime, key, Scheme::pkcs1(kSha256));
//   while (check.remaining() > 0 && receive(piece)) { check.update(piece); }
//   if (check.finish(digest).ok()) { ... }
//
// RAM: the SecretPrime, 272 bytes for this object and 450 of stack. PSS also needs L bytes for the
// proof's result, and 1,300 of stack.
class WitnessCheck {
 public:
  // The prime and the key's bytes must outlive the check, and the prime must not be drawn again
  // during it. Only PSS needs `result`, of at least L bytes, which it writes to until finish().
  WitnessCheck(const SecretPrime& prime, const Key& key, const Scheme& scheme,
               Buffer result = Buffer());

  // Takes the proof's next bytes, and keeps no pointer to them. A failure, such as bytes past the
  // proof's end, is kept for finish().
  void update(Bytes piece);

  // How many more bytes to read: of the header at first, then of the whole. 0 after a failure.
  size_t remaining() const { return status_.ok() ? remaining_ : 0; }

  // Returns ok only if the key signed the message of this digest. The check is then spent.
  CSPROP_MUST_USE Status finish(Bytes digest);

 private:
  friend class detail::TlsGateway;

  // Like finish, for a v1.5 proof with a result, where the caller does not have the digest. If it
  // returns ok, the key has signed some message with the digest that it has written.
  CSPROP_MUST_USE Status recover(Buffer digest);

  size_t readHeader(Bytes piece);
  size_t readNumber(Bytes piece);
  void keepResult(Bytes piece, size_t offset);
  bool holds(const uint8_t* digest);

  const Key key_;
  const detail::Encoding encoding_;
  const Buffer result_;
  Status status_;
  bool hasHeader_ = false;
  bool hasResult_ = false;
  size_t remaining_ = detail::Header::kSize;
  detail::Replay replay_;
  uint8_t kept_[Hash::kMaxSize];  // The header, and later the digest within a v1.5 result.
};

// The witness check of a proof that is all in memory. The contract and the RAM are WitnessCheck's.
CSPROP_MUST_USE Status verifyWitness(const SecretPrime& prime, const Key& key, const Scheme& scheme,
                                     Bytes digest, Bytes proof, Buffer result = Buffer());

}  // namespace csprop
