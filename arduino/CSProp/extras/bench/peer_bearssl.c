#include <bearssl.h>

#include "peers.h"

int bearsslRaise(uint8_t* number, const uint8_t* modulus, const uint8_t* exponent, size_t size) {
  const br_rsa_public_key key = {(uint8_t*)modulus, kPeerBytes, (uint8_t*)exponent, size};
  return br_rsa_i15_public(number, kPeerBytes, &key) == 1;
}
