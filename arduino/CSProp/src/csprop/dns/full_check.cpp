#include "full_check.h"

#include "../curve/ecdsa.h"
#include "../curve/ed25519.h"
#include "../verify.h"

namespace csprop {
namespace detail {
namespace dns {
namespace {

Verification verdictOf(Status status) {
  return status.ok() ? Verification::kValid : Verification::kInvalid;
}

// The hasher is off the stack again before the arithmetic starts.
__attribute__((noinline)) bool hashChallenge(uint8_t* out, Context& context, const RecordSet& set,
                                             Rrsig rrsig, Dnskey key) {
  Hasher hasher(kSha512);
  const bool isWhole =
      set.hash(context, rrsig, startEd25519Challenge(hasher, key.publicKey(), rrsig.signature()));
  hasher.finish(out);
  return isWhole;
}

__attribute__((noinline)) Verification checkRsa(Context& context, Rrsig rrsig, Dnskey dnskey,
                                                const Hash& hash, Bytes digest) {
  const Key key = dnskey.rsa().allowingWeak();
  if (key.length() > Key::kMaxBits / 8) {
    return Verification::kUnsupported;
  }
  const Status status = verifySignature(key, Scheme::pkcs1(hash), digest, rrsig.signature(),
                                        Scratch::within(context.spare()));
  if (status.code() == Status::kNoRoom) {
    context.fail(DnsFault::kNoRoom);
  }
  return verdictOf(status);
}

Verification checkByLibrary(Context& context, const RecordSet& set, Rrsig rrsig, Dnskey key) {
  uint8_t digest[Hash::kMaxSize];
  if (key.algorithm() == kEd25519) {
    return hashChallenge(digest, context, set, rrsig, key)
               ? verdictOf(verifyEd25519Challenge(key.publicKey(), digest, rrsig.signature()))
               : Verification::kInvalid;
  }
  const Hash* hash = signedHash(key.algorithm());
  if (hash == nullptr) {
    return Verification::kUnsupported;
  }
  if (!set.digest(context, rrsig, *hash, digest)) {
    return Verification::kInvalid;
  }
  const Curve* curve = ecdsaCurve(key.algorithm());
  return curve == nullptr
             ? checkRsa(context, rrsig, key, *hash, {digest, hash->size})
             : verdictOf(verifyEcdsa(key.ecdsa(*curve), {digest, hash->size},
                                     EcdsaSignature::fromPair(*curve, rrsig.signature())));
}

}  // namespace

Verification checkInFull(Context& context, const RecordSet& set, Rrsig rrsig, Dnskey key) {
  if (!context.spend(Work::kFullCheck)) {
    return Verification::kInvalid;
  }
  Verification outcome = Verification::kUnsupported;
  if (context.settings.verifier != nullptr) {
    Bytes message;
    outcome = set.copy(context, rrsig, message)
                  ? context.settings.verifier(key.algorithm(), key.publicKey(), message,
                                              rrsig.signature())
                  : Verification::kInvalid;
  }
  return outcome == Verification::kUnsupported ? checkByLibrary(context, set, rrsig, key) : outcome;
}

}  // namespace dns
}  // namespace detail
}  // namespace csprop
