// The inner loops. kernels_thumb.S has them for the Cortex-M0+, kernels_avr.S has some for an AVR,
// and kernels_portable.cpp has all else. No branch or address in them depends on the values.
#pragma once

#if defined(__AVR_HAVE_MUL__) && defined(__AVR_HAVE_JMP_CALL__) && !defined(__AVR_XMEGA__) && \
    !defined(CSPROP_PORTABLE)
#define CSPROP_AVR
#endif

// SAMD cores before 1.8.12 do not tell the assembler the CPU, so the chip is named too.
#if (defined(__ARM_ARCH_6M__) || defined(__SAMD21G18A__)) && !defined(CSPROP_PORTABLE)
#define CSPROP_THUMB
#endif

// Under Linux, the *_wide.cpp files replace some portable kernels by larger and faster ones.
#if defined(__linux__) && !defined(CSPROP_THUMB) && !defined(CSPROP_PORTABLE)
#define CSPROP_WIDE
#endif

#ifndef __ASSEMBLER__

#include <stddef.h>
#include <stdint.h>

// Numbers are little-endian 32-bit words, and n is a positive multiple of 4.
extern "C" {

// sum += a·b over n words. Returns the word that is carried out.
uint32_t csprop_add_mul(uint32_t* sum, const uint32_t* a, size_t n, uint32_t b);

// out = a + b, and out = a − b. They return the carry or borrow, 0 or 1. out may be a or b.
uint32_t csprop_add(uint32_t* out, const uint32_t* a, const uint32_t* b, size_t n);
uint32_t csprop_sub(uint32_t* out, const uint32_t* a, const uint32_t* b, size_t n);

// A dot product of `count` big-endian 16-bit limbs, at any address, with as many rows. A row is
// four 16-bit entries that weigh 2^32 apart, so that one limb's four products do not overlap and
// can be added in one chain of carries. The sum has five words.
void csprop_dot(uint32_t* sum, const uint8_t* limbs, const uint16_t* rows, size_t count);

// Montgomery arithmetic on four words. `field` is an odd p of exactly 128 bits, and then −1/p
// modulo 2^32. Factors are at most p, results are below p, and `out` may be a factor.

// out = (a·b + c·d) / 2^128, for first = {a, b} and second = {c, d} or null.
void csprop_field_mul(uint32_t* out, const uint32_t* field, const uint32_t* const* first,
                      const uint32_t* const* second);

// out = (even + odd·2^16) / 2^32, for a total below 2^159. `sums` is five words of each, and is
// left as zeros.
void csprop_field_shrink(uint32_t* out, const uint32_t* field, uint32_t* sums);

// out = a + b, for a and b below p.
void csprop_field_add(uint32_t* out, const uint32_t* field, const uint32_t* a, const uint32_t* b);

// SHA-256's compression of one block, at any address.
void csprop_sha256(uint32_t* state, const uint8_t* block, const uint32_t* constants);
}

#endif
