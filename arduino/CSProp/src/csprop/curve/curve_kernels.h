// Arithmetic in the curves' fields, on little-endian 32-bit words. The .S files here have it for
// the Cortex-M0+ and P-256's for an AVR, and curve_kernels_portable.cpp has all else. `out` may be
// an operand.
#pragma once

#include "../kernels.h"

extern "C" {

// Modulo the primes of P-256 and P-384, on 8 and 12 words. Operands and results are below the
// prime. The time depends on the values, so none may be a secret: see aq/secret_kernels.h.
void csprop_p256_multiply(uint32_t* out, const uint32_t* a, const uint32_t* b);
void csprop_p256_square(uint32_t* out, const uint32_t* a);
void csprop_p256_add(uint32_t* out, const uint32_t* a, const uint32_t* b);
void csprop_p256_subtract(uint32_t* out, const uint32_t* a, const uint32_t* b);

void csprop_p384_multiply(uint32_t* out, const uint32_t* a, const uint32_t* b);
void csprop_p384_square(uint32_t* out, const uint32_t* a);
void csprop_p384_add(uint32_t* out, const uint32_t* a, const uint32_t* b);
void csprop_p384_subtract(uint32_t* out, const uint32_t* a, const uint32_t* b);

// Modulo 2^255 − 19, on 8 words. Operands and results are any numbers below 2^256. No branch or
// address depends on the values.
void csprop_25519_multiply(uint32_t* out, const uint32_t* a, const uint32_t* b);
void csprop_25519_square(uint32_t* out, const uint32_t* a);
void csprop_25519_add(uint32_t* out, const uint32_t* a, const uint32_t* b);
void csprop_25519_subtract(uint32_t* out, const uint32_t* a, const uint32_t* b);

// Reduces number + top·2^256 in place, for a top below 2^24. The result is below 2^255 + 2^30.
void csprop_25519_fold(uint32_t* number, uint32_t top);
}
