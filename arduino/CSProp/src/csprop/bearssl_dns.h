#pragma once

#include <string.h>

#include "dns/validator.h"
#include "hash.h"

namespace csprop {

// A DnsVerifier that gives DNSSEC's ECDSA algorithms, 13 and 14, to BearSSL, which is several times
// slower than the validator's own code. Any other is kUnsupported.
// RAM: 4 KB of stack.
inline Verification verifyEcdsaWithBearSsl(uint8_t algorithm, Bytes key, Bytes message,
                                           Bytes signature) {
  if (algorithm != 13 && algorithm != 14) {
    return Verification::kUnsupported;
  }
  const bool isP256 = algorithm == 13;
  const Hash& hash = isP256 ? kSha256 : kSha384;
  if (key.size != 2U * hash.size || signature.size != key.size) {
    return Verification::kInvalid;
  }
  uint8_t point[1 + 2 * 48] = {4};  // Uncompressed.
  memcpy(point + 1, key.data, key.size);
  const br_ec_public_key publicKey = {isP256 ? BR_EC_secp256r1 : BR_EC_secp384r1, point,
                                      1 + key.size};
  uint8_t digest[48];
  Hasher(hash).update(message).finish(digest);
  const uint32_t holds =
      br_ecdsa_i15_vrfy_raw(isP256 ? &br_ec_p256_m15 : &br_ec_prime_i15, digest, hash.size,
                            &publicKey, signature.data, signature.size);
  return holds == 1 ? Verification::kValid : Verification::kInvalid;
}

}  // namespace csprop
