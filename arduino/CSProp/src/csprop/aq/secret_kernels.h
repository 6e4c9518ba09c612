// The inner loops of AQ. No branch or address in them depends on the values. The .S files have them
// for the Cortex-M0+ and the AVR, and secret_kernels_portable.cpp has all else.
#pragma once

#include "../kernels.h"
#include "table.h"

extern "C" {

// Modulo the prime of P-256, on 8 words. Operands and results are below the prime, and `out` may be
// an operand.
void csprop_p256_secret_multiply(uint32_t* out, const uint32_t* a, const uint32_t* b);
void csprop_p256_secret_square(uint32_t* out, const uint32_t* a);
void csprop_p256_secret_add(uint32_t* out, const uint32_t* a, const uint32_t* b);
void csprop_p256_secret_subtract(uint32_t* out, const uint32_t* a, const uint32_t* b);

// Reads 8 rows of 16 words from flash, and keeps from each row the word at `choice`. It adds every
// word to a checksum like Fletcher's: a sum, and a sum of the sums. Kernels differ in its carries.
void csprop_choose(uint32_t* out, csprop::detail::FlashAddress rows, uint8_t choice,
                   uint32_t checksum[2]);

// Returns its argument, which was made from a secret and may now steer a branch. It is only for a
// verdict that the caller learns anyway, or one that is next to never false. The tests replace it,
// so that they can forbid every other branch on a secret.
uint8_t csprop_reveal(uint8_t verdict);
}
