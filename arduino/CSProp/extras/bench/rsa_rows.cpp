// One RSA-2048 operation, from the key's bytes and a digest to the verdict.
#include <string.h>

#include "peers.h"
#include "row.h"

PROGMEM uint32_t linkBytes;

namespace {

using csprop::Bytes;
using csprop::Key;
using csprop::kSha256;
using csprop::Scheme;

using PeerRaise = int (*)(uint8_t*, const uint8_t*, const uint8_t*, size_t);
using NoSecretCheck = csprop::Status (*)(const Key&, const Scheme&, Bytes, Bytes,
                                         csprop::detail::Scratch);

constexpr size_t kPiece = 61;

Lazy<csprop::Random> generator;
Lazy<csprop::SecretPrime> prime;
csprop::Workspace<2048> workspace;

Key usualKey() { return {kUsualModulus2048, kUsualExponent}; }
Key factoredKey() { return {kFactoredModulus2048, kFactoredExponent}; }

bool seed() { return generator.make().seed(fixedEntropy).ok(); }
bool drawPrime() { return prime.make().draw(*generator).ok(); }

bool byPeer(PeerRaise raise, const Key& key, const uint8_t* signature) {
  uint8_t number[kPeerBytes];
  memcpy(number, signature, sizeof number);
  return raise(number, key.modulus().data, key.exponent().data, key.exponent().size) == 1 &&
         csprop::detail::Encoding::pkcs1(kSha256).encodes(key, number, kDigest);
}

// With e = 3, the proof's base is an ordinary signature.
bool byWolfsslWithExponentThree() {
  const uint8_t three[] = {3};
  return byPeer(wolfsslRaise, {kFactoredModulus2048, three}, kFactoredProof2048 + 8);
}

bool withNoSecret(NoSecretCheck check, const Key& key, Bytes input) {
  return check(key, Scheme::pkcs1(kSha256), Bytes(kDigest), input, workspace).ok();
}

bool byWitness(const Key& key, Bytes proof) {
  return verifyWitness(*prime, key, Scheme::pkcs1(kSha256), kDigest, proof).ok();
}

// The worst of what a network does: short pieces that split limbs.
bool byWitnessInPieces() {
  csprop::WitnessCheck check(*prime, usualKey(), Scheme::pkcs1(kSha256));
  for (Bytes rest = kUsualProof2048; rest.size > 0;) {
    const size_t size = csprop::detail::smaller(rest.size, kPiece);
    check.update(rest.first(size));
    rest = rest.from(size);
  }
  return check.finish(kDigest).ok();
}

template <size_t Size, typename Encrypt>
bool encrypts(Encrypt encrypt, const Key& key, const uint8_t (&expected)[Size]) {
  uint8_t out[Size];
  return encrypt(csprop::Buffer(out), key, Bytes(kPlaintext), *generator, workspace, kSha256)
             .ok() &&
         memcmp(out, expected, Size) == 0;
}

bool hashes() {
  uint8_t digest[32];
  csprop::Hasher(kSha256).update(Bytes(kUsualProof2048).first(1024)).finish(digest);
  return memcmp(digest, kUsualProofDigest, sizeof digest) == 0;
}

}  // namespace

ROW(wolfssl, receives(kPeerBytes), byPeer(wolfsslRaise, usualKey(), kUsualProof2048 + 8))
ROW(wolfssl_3, receives(kPeerBytes), byWolfsslWithExponentThree())
ROW(bearssl, receives(kPeerBytes), byPeer(bearsslRaise, usualKey(), kUsualProof2048 + 8))
ROW(mbedtls, receives(kPeerBytes) && byPeer(mbedtlsRaise, usualKey(), kUsualProof2048 + 8),
    byPeer(mbedtlsRaise, usualKey(), kUsualProof2048 + 8))

ROW(standard, receives(kPeerBytes),
    withNoSecret(csprop::verifySignature, usualKey(), {kUsualProof2048 + 8, 256}))
ROW(paper_3, receives(8 + kPeerBytes),
    withNoSecret(csprop::verifyPaper, factoredKey(), kFactoredProof2048))
ROW(no_secret_3, receives(sizeof kFactoredProof2048),
    withNoSecret(csprop::verifyNoSecret, factoredKey(), kFactoredProof2048))
ROW(no_secret_65537, receives(sizeof kUsualProof2048),
    withNoSecret(csprop::verifyNoSecret, usualKey(), kUsualProof2048))
ROW(witness_3, receives(sizeof kFactoredProof2048) && seed() && drawPrime(),
    byWitness(factoredKey(), kFactoredProof2048))
ROW(witness_65537, receives(sizeof kUsualProof2048) && seed() && drawPrime(),
    byWitness(usualKey(), kUsualProof2048))
ROW(witness_65537_pieces, receives(sizeof kUsualProof2048) && seed() && drawPrime(),
    byWitnessInPieces())
ROW(encrypt, seed(), encrypts(csprop::encrypt, usualKey(), kUsualCiphertext2048))
ROW(encrypt_3, seed(), encrypts(csprop::encryptPartial, factoredKey(), kFactoredPartial2048))
ROW(draw_prime, seed(), drawPrime())
ROW(sha256_1024, true, hashes())
