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
