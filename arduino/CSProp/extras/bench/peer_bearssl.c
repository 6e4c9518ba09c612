#include <bearssl.h>

#include "peers.h"

int bearsslRaise(uint8_t* number, const uint8_t* modulus, const uint8_t* exponent, size_t size) {
  const br_rsa_public_key key = {(uint8_t*)modulus, kPeerBytes, (uint8_t*)exponent, size};
  return br_rsa_i15_public(number, kPeerBytes, &key) == 1;
}

static int verify(const br_ec_impl* methods, int curve, size_t size, const uint8_t* key,
                  const uint8_t* digest, size_t digestSize, const uint8_t* pair) {
  uint8_t point[1 + 2 * 48] = {4};
  memcpy(point + 1, key, 2 * size);
  const br_ec_public_key publicKey = {curve, point, 1 + 2 * size};
  return br_ecdsa_i15_vrfy_raw(methods, digest, digestSize, &publicKey, pair, 2 * size) == 1;
}

int bearsslVerify_p256(const uint8_t* key, const uint8_t* digest, size_t size,
                       const uint8_t* pair) {
  return verify(&br_ec_p256_m15, BR_EC_secp256r1, 32, key, digest, size, pair);
}

int bearsslVerify_p384(const uint8_t* key, const uint8_t* digest, size_t size,
                       const uint8_t* pair) {
  return verify(&br_ec_prime_i15, BR_EC_secp384r1, 48, key, digest, size, pair);
}

/* Version 0.6 takes the secret as little-endian, as RFC 7748 has it. */
int bearsslAgree(uint8_t* out, const uint8_t* secret, const uint8_t* peer) {
  memcpy(out, peer, 32);
  return br_ec_c25519_m15.mul(out, 32, secret, 32, BR_EC_curve25519) == 1;
}
