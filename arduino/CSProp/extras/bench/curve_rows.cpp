// One operation on a curve, from the key's bytes and a digest to the verdict.
#include <string.h>

#include "curve_vectors.h"
#include "peers.h"
#include "row.h"

namespace {

using csprop::Bytes;
using csprop::Curve;
using csprop::EcdsaSignature;
using csprop::kP256;
using csprop::kP384;

constexpr size_t kPiece = 61;

bool byProof(const Curve& curve, Bytes key, Bytes pair, Bytes proof, size_t piece) {
  csprop::EcdsaCheck check({curve, key}, kDigest, EcdsaSignature::fromPair(curve, pair));
  for (size_t at = 0; at < proof.size; at += piece) {
    check.update({proof.data + at, csprop::detail::smaller(piece, proof.size - at)});
  }
  return check.finish().ok();
}

bool inFull(const Curve& curve, Bytes key, Bytes pair) {
  return verifyEcdsa({curve, key}, kDigest, EcdsaSignature::fromPair(curve, pair)).ok();
}

bool agreesByLibrary(uint8_t* out, const uint8_t* secret, const uint8_t* peer) {
  const size_t size = csprop::kX25519Size;
  return csprop::x25519({out, size}, {secret, size}, {peer, size}).ok();
}

template <typename Agree>
bool agrees(Agree agree) {
  uint8_t shared[csprop::kX25519Size];
  return agree(shared, kDigest, kX25519Peer) != 0 &&
         memcmp(shared, kX25519Shared, sizeof shared) == 0;
}

}  // namespace

#define ECDSA_ROWS(name, curve, key, pair, proof)                            \
  ROW(ecdsa_##name##_wolfssl, receives(sizeof(pair)),                        \
      wolfsslVerify_##name(key, kDigest, sizeof kDigest, pair) == 1)         \
  ROW(ecdsa_##name##_bearssl, receives(sizeof(pair)),                        \
      bearsslVerify_##name(key, kDigest, sizeof kDigest, pair) == 1)         \
  ROW(ecdsa_##name##_full, receives(sizeof(pair)), inFull(curve, key, pair)) \
  ROW(ecdsa_##name, receives(sizeof(pair) + sizeof(proof)),                  \
      byProof(curve, key, pair, proof, sizeof(proof)))                       \
  ROW(ecdsa_##name##_pieces, receives(sizeof(pair) + sizeof(proof)),         \
      byProof(curve, key, pair, proof, kPiece))

ECDSA_ROWS(p256, kP256, kP256Key, kP256Signature, kP256Proof)
ECDSA_ROWS(p384, kP384, kP384Key, kP384Signature, kP384Proof)

ROW(x25519_wolfssl, true, agrees(wolfsslAgree))
ROW(x25519_bearssl, true, agrees(bearsslAgree))
ROW(x25519, true, agrees(agreesByLibrary))
ROW(ed25519, true, csprop::verifyEd25519(kEd25519Key, kPlaintext, kEd25519Signature).ok())
