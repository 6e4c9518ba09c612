#include <wolfssl/wolfcrypt/fe_operations.h>
#include <wolfssl/wolfcrypt/settings.h>
#include <wolfssl/wolfcrypt/sp.h>

#include "peers.h"

int wolfsslRaise(uint8_t* number, const uint8_t* modulus, const uint8_t* exponent, size_t size) {
  mp_int n;
  mp_int e;
  word32 length = kPeerBytes;
  return mp_init(&n) == 0 && mp_init(&e) == 0 &&
         mp_read_unsigned_bin(&n, modulus, kPeerBytes) == 0 &&
         mp_read_unsigned_bin(&e, exponent, size) == 0 &&
         sp_RsaPublic_2048(number, kPeerBytes, &e, &n, number, &length) == 0;
}

typedef int Verify(const byte*, word32, const mp_int*, const mp_int*, const mp_int*, const mp_int*,
                   const mp_int*, int*, void*);

static int verify(Verify* function, size_t size, const uint8_t* key, const uint8_t* digest,
                  size_t digestSize, const uint8_t* pair) {
  /* An mp_int has room for RSA, which would be counted against the peer's RAM. */
  enum { kDigits = 13 };
  sp_int_digit room[5][MP_INT_SIZEOF(kDigits) / sizeof(sp_int_digit)];
  const uint8_t one = 1;
  const uint8_t* const given[] = {key, key + size, &one, pair, pair + size};
  mp_int* numbers[5];
  for (int i = 0; i < 5; i++) {
    numbers[i] = (mp_int*)room[i];
    if (sp_init_size(numbers[i], kDigits) != 0 ||
        mp_read_unsigned_bin(numbers[i], given[i], given[i] == &one ? 1 : size) != 0) {
      return 0;
    }
  }
  int holds = 0;
  return function(digest, digestSize, numbers[0], numbers[1], numbers[2], numbers[3], numbers[4],
                  &holds, NULL) == 0 &&
         holds;
}

int wolfsslVerify_p256(const uint8_t* key, const uint8_t* digest, size_t size,
                       const uint8_t* pair) {
  return verify(sp_ecc_verify_256, 32, key, digest, size, pair);
}

int wolfsslVerify_p384(const uint8_t* key, const uint8_t* digest, size_t size,
                       const uint8_t* pair) {
  return verify(sp_ecc_verify_384, 48, key, digest, size, pair);
}

int wolfsslAgree(uint8_t* out, const uint8_t* secret, const uint8_t* peer) {
  uint8_t clamped[32];
  memcpy(clamped, secret, sizeof clamped);
  clamped[0] &= 248;
  clamped[31] = (clamped[31] & 127) | 64;
  return curve25519(out, clamped, peer) == 0;
}
