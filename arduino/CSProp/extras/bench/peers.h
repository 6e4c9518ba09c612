/* Each peer's public RSA-2048 operation. It raises the 256 bytes of `number` in place, and returns
   1 on success. Both parts of the key are big-endian. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { kPeerBytes = 256 };

int wolfsslRaise(uint8_t* number, const uint8_t* modulus, const uint8_t* exponent, size_t size);
int bearsslRaise(uint8_t* number, const uint8_t* modulus, const uint8_t* exponent, size_t size);

/* This one keeps its Montgomery constant from the first call, so it takes one key only. */
int mbedtlsRaise(uint8_t* number, const uint8_t* modulus, const uint8_t* exponent, size_t size);

#ifdef __cplusplus
}
#endif
