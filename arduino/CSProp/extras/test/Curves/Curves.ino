// The portable path on a board whose int has 16 bits, and whose flash has addresses of its own. The
// test that builds it puts bench/curve_vectors.h beside it.
#include <CSProp.h>

#include "curve_vectors.h"

using csprop::Bytes;

Bytes copy(uint8_t* room, Bytes stored) {
  memcpy_P(room, stored.data, stored.size);
  return {room, stored.size};
}

void checkEcdsa(const csprop::Curve& curve, Bytes digest, Bytes point, Bytes pair, Bytes proof) {
  uint8_t room[3][96];
  const csprop::EcdsaKey key(curve, copy(room[0], point));
  const auto signature = csprop::EcdsaSignature::fromPair(curve, copy(room[1], pair));
  Serial.println(verifyEcdsa(key, digest, signature).message());
  // The second time, one bit in the middle of the proof is altered.
  for (uint8_t change = 0; change < 2; change++) {
    csprop::EcdsaCheck check(key, digest, signature);
    for (size_t at = 0; at < proof.size; at += 61) {
      const Bytes piece =
          copy(room[2], proof.from(at).first(csprop::detail::smaller(61, proof.size - at)));
      if (at / 61 == proof.size / 2 / 61) {
        room[2][0] ^= change;
      }
      check.update(piece);
    }
    Serial.println(check.finish().ok() ? "ok" : "refused");
  }
}

void setup() {
  Serial.begin(115200);
  const Bytes message(reinterpret_cast<const uint8_t*>("CSProp benchmark"), 16);
  uint8_t digest[32];
  csprop::Hasher(csprop::kSha256).update(message).finish(digest);
  checkEcdsa(csprop::kP256, digest, kP256Key, kP256Signature, kP256Proof);
  checkEcdsa(csprop::kP384, digest, kP384Key, kP384Signature, kP384Proof);

  uint8_t room[2][64];
  Serial.println(
      verifyEd25519(copy(room[0], kEd25519Key), message, copy(room[1], kEd25519Signature))
          .message());
  Serial.println(x25519(room[0], digest, copy(room[0], kX25519Peer)).message());
  const Bytes expected = copy(room[1], kX25519Shared);
  Serial.println(memcmp(room[0], expected.data, expected.size) == 0 ? "# agreed" : "# differed");
}

void loop() {}
