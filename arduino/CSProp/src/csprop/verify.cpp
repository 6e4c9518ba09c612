#include "verify.h"

#include <string.h>

#include "power.h"
#include "proof.h"

namespace csprop {
namespace {

using detail::Header;
using detail::Power;

enum class Quotients : uint8_t { kIgnored, kUsed };

Status checkArguments(const Key& key, const Scheme& scheme, Bytes digest, Scratch scratch) {
  const Status status = scheme.check(key);
  if (!status.ok()) {
    return status;
  }
  if (digest.size != scheme.hash().size) {
    return Status::kBadDigest;
  }
  return scratch.fits(key) ? Status::kOk : Status::kNoRoom;
}

// Checks all of a proof that needs no arithmetic.
Status readShape(Header& header, const Key& key, const Scheme& scheme, Bytes proof) {
  if (proof.size < Header::kSize) {
    return Status::kBadLength;
  }
  const Status status = header.read(proof.data, key);
  if (!status.ok()) {
    return status;
  }
  if (scheme.isPss() && !header.hasResult()) {
    return Status::kNoResult;
  }
  if (proof.size - Header::kSize != header.numbers() * key.length()) {
    return Status::kBadLength;
  }
  return key.exceeds(proof.data + Header::kSize) ? Status::kOk : Status::kNotBelowModulus;
}

Status verifyProof(const Key& key, const Scheme& scheme, Bytes digest, Bytes proof, Scratch scratch,
                   Quotients quotients) {
  Header header = {};
  Status status = checkArguments(key, scheme, digest, scratch);
  status = status.ok() ? readShape(header, key, scheme, proof) : status;
  if (!status.ok()) {
    return status;
  }
  const uint8_t* base = proof.data + Header::kSize;
  const uint8_t* result = base + key.length();
  Power power(key, base, scratch);
  if (quotients == Quotients::kIgnored || !header.hasQuotients()) {
    power.raise(proof.first(Header::kSize).from(1));
  } else if (!power.replay(header.lowExponent, result + (header.hasResult() ? key.length() : 0))) {
    return Status::kMismatch;
  }
  uint8_t* encoded = power.bytes();
  const bool holds = (!header.hasResult() || memcmp(encoded, result, key.length()) == 0) &&
                     scheme.encodes(key, encoded, digest.data);
  return holds ? Status::kOk : Status::kMismatch;
}

}  // namespace

Status verifySignature(const Key& key, const Scheme& scheme, Bytes digest, Bytes signature,
                       Scratch scratch) {
  const Status status = checkArguments(key, scheme, digest, scratch);
  if (!status.ok()) {
    return status;
  }
  if (signature.size != key.length()) {
    return Status::kBadLength;
  }
  if (!key.exceeds(signature.data)) {
    return Status::kNotBelowModulus;
  }
  Power power(key, signature.data, scratch);
  power.raise(key.exponent());
  return scheme.encodes(key, power.bytes(), digest.data) ? Status::kOk : Status::kMismatch;
}

Status verifyPaper(const Key& key, const Scheme& scheme, Bytes digest, Bytes proof,
                   Scratch scratch) {
  return verifyProof(key, scheme, digest, proof, scratch, Quotients::kIgnored);
}

Status verifyNoSecret(const Key& key, const Scheme& scheme, Bytes digest, Bytes proof,
                      Scratch scratch) {
  return verifyProof(key, scheme, digest, proof, scratch, Quotients::kUsed);
}

}  // namespace csprop
