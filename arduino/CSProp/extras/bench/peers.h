/* The peers' operations. Each returns 1 on success. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { kPeerBytes = 256 };

/* Public RSA-2048, on `number` in place. Both parts of the key are big-endian. */
int wolfsslRaise(uint8_t* number, const uint8_t* modulus, const uint8_t* exponent, size_t size);
int bearsslRaise(uint8_t* number, const uint8_t* modulus, const uint8_t* exponent, size_t size);

/* This one keeps its Montgomery constant from the first call, so it takes one key only. */
int mbedtlsRaise(uint8_t* number, const uint8_t* modulus, const uint8_t* exponent, size_t size);

/* ECDSA, for x and y, a digest of `size` bytes, and r and s. */
int wolfsslVerify_p256(const uint8_t* key, const uint8_t* digest, size_t size, const uint8_t* pair);
int wolfsslVerify_p384(const uint8_t* key, const uint8_t* digest, size_t size, const uint8_t* pair);
int bearsslVerify_p256(const uint8_t* key, const uint8_t* digest, size_t size, const uint8_t* pair);
int bearsslVerify_p384(const uint8_t* key, const uint8_t* digest, size_t size, const uint8_t* pair);

/* X25519. */
int wolfsslAgree(uint8_t* out, const uint8_t* secret, const uint8_t* peer);
int bearsslAgree(uint8_t* out, const uint8_t* secret, const uint8_t* peer);

#ifdef __cplusplus
}
#endif
