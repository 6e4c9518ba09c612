#include "verify.h"

#include <string.h>

#include "power.h"
#include "proof.h"

namespace csprop {
namespace {

using detail::Encoding;
using detail::encodingOf;
using detail::Header;
using detail::Power;
using detail::Scratch;

enum class Quotients : uint8_t { kIgnored, kUsed };

Status checkArguments(const Key& key, const Encoding& encoding, Bytes digest, Scratch workspace) {
  const Status status = encoding.check(key);
  if (!status.ok()) {
    return status;
  }
  if (digest.size != encoding.hash().size) {
    return Status::kBadDigest;
  }
  return workspace.fits(key) ? Status::kOk : Status::kNoRoom;
}

// Checks all of a proof that needs no arithmetic.
Status readShape(Header& header, const Key& key, const Encoding& encoding, Bytes proof) {
  if (proof.size < Header::kSize) {
    return Status::kBadLength;
  }
  const Status status = header.read(proof.data, key);
  if (!status.ok()) {
    return status;
  }
  if (encoding.isPss() && !header.hasResult()) {
    return Status::kNoResult;
  }
  if (proof.size - Header::kSize != header.numbers() * key.length()) {
    return Status::kBadLength;
  }
  return detail::isBelowModulus(key, proof.data + Header::kSize) ? Status::kOk
                                                                 : Status::kNotBelowModulus;
}

Status verifyProof(const Key& key, const Encoding& encoding, Bytes digest, Bytes proof,
                   Scratch workspace, Quotients quotients) {
  Header header = {};
  Status status = checkArguments(key, encoding, digest, workspace);
  status = status.ok() ? readShape(header, key, encoding, proof) : status;
  if (!status.ok()) {
    return status;
  }
  const uint8_t* base = proof.data + Header::kSize;
  const uint8_t* result = base + key.length();
  Power power(key, base, workspace);
  if (quotients == Quotients::kIgnored || !header.hasQuotients()) {
    power.raise(proof.first(Header::kSize).from(1));
  } else if (!power.replay(header.lowExponent, result + (header.hasResult() ? key.length() : 0))) {
    return Status::kMismatch;
  }
  uint8_t* encoded = power.bytes();
  const bool holds = (!header.hasResult() || memcmp(encoded, result, key.length()) == 0) &&
                     encoding.encodes(key, encoded, digest.data);
  return holds ? Status::kOk : Status::kMismatch;
}

}  // namespace

Status verifySignature(const Key& key, const Scheme& scheme, Bytes digest, Bytes signature,
                       Scratch workspace) {
  const Status status = checkArguments(key, encodingOf(scheme), digest, workspace);
  if (!status.ok()) {
    return status;
  }
  if (signature.size != key.length()) {
    return Status::kBadLength;
  }
  if (!detail::isBelowModulus(key, signature.data)) {
    return Status::kNotBelowModulus;
  }
  Power power(key, signature.data, workspace);
  power.raise(key.exponent());
  return encodingOf(scheme).encodes(key, power.bytes(), digest.data) ? Status::kOk
                                                                     : Status::kMismatch;
}

Status verifyPaper(const Key& key, const Scheme& scheme, Bytes digest, Bytes proof,
                   Scratch workspace) {
  return verifyProof(key, encodingOf(scheme), digest, proof, workspace, Quotients::kIgnored);
}

Status verifyNoSecret(const Key& key, const Scheme& scheme, Bytes digest, Bytes proof,
                      Scratch workspace) {
  return verifyProof(key, encodingOf(scheme), digest, proof, workspace, Quotients::kUsed);
}

}  // namespace csprop
