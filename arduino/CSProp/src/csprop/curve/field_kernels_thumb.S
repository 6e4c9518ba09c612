/* The kernels of curve_kernels.h for ARMv6-M, on the products of product_kernels_thumb.S. */
#include "../kernels.h"

#ifdef CSPROP_THUMB

#include "../thumb.inc"

/* Starts a function, and leaves the whole product at sp with `out` above it. */
.macro whole_product routine, words
        push    {r0, r4-r7, lr}
        sub     sp, #8 * \words
        mov     r0, sp
        bl      \routine
.endm

/* Runs a chain of carries over the numbers at r1 and r2 into r0. The last word stays in r5. */
.macro chain words, first, rest
        ldm     r1!, {r4, r5}
        ldm     r2!, {r6, r7}
        \first  r4, r6
        \rest   r5, r7
        stm     r0!, {r4, r5}
        .if     \words > 2
        chain   (\words-2), \rest, \rest
        .endif
.endm

/* NIST's primes. A product's high words are added to and taken from its low ones, in columns.
   r1 and r2 hold a column's sum, r3 is zero, and r6 and r7 hold the two most used words. */
.macro take_word index, low, high
        .if     \index == .Lin_r6
        \low    r1, r6
        .elseif \index == .Lin_r7
        \low    r1, r7
        .else
        .if     \index != .Lin_r4
        ldr     r4, [sp, #4 * \index]
        .set    .Lin_r4, \index
        .endif
        \low    r1, r4
        .endif
        \high   r2, r3
.endm

/* A negative term is a word to take off. */
.macro add_terms terms:vararg
        .irp    term, \terms
        .if     \term < 0
        take_word -\term, subs, sbcs
        .else
        take_word \term, adds, adcs
        .endif
        .endr
.endm

/* The top column goes first, and r5 keeps what it overflows by. The other columns take that in as
   they go, so a second pass is needed only about once in 2^29. */
.macro top_column words, first_kept, second_kept, terms:vararg
        .set    .Lin_r4, -1
        .set    .Lin_r6, \first_kept
        .set    .Lin_r7, \second_kept
        ldr     r6, [sp, #4 * .Lin_r6]
        ldr     r7, [sp, #4 * .Lin_r7]
        ldr     r0, [sp, #8 * \words]
        ldr     r1, [sp, #4 * (\words - 1)]
        movs    r2, #0
        movs    r3, #0
        add_terms \terms
        mov     ip, r1
        movs    r5, r2
        movs    r2, #0
.endm

/* Starts a column from the last one's carry, with r5 added, taken off or neither. */
.macro carry_in overflow
        .if     \overflow > 0
        adds    r1, r2, r5
        .elseif \overflow < 0
        subs    r1, r2, r5
        .else
        movs    r1, r2
        .endif
        asrs    r2, r1, #31
.endm

.macro column overflow, terms:vararg
        carry_in \overflow
        add_terms \terms
        stm     r0!, {r1}
.endm

.macro last_column curve, words, overflow
        carry_in \overflow
        mov     r5, ip
        adds    r5, r1
        adcs    r2, r3
        stm     r0!, {r5}
        add     sp, #8 * \words + 4
        bmi     .L\curve\()_below
        bne     .L\curve\()_above
        b       .L\curve\()_near
.endm

.macro top_of_p256
        top_column 8, 13, 14,   15, 15, 15, 8, -10, -11, -12, -13
.endm

.macro columns_of_p256
        column  1,      0, 8, 9, -11, -12, -13, -14
        column  0,      1, 9, 10, -12, -13, -14, -15
        column  0,      2, 10, 11, -13, -14, -15
        column  -1,     3, 11, 11, 12, 12, 13, -15, -8, -9
        column  0,      4, 12, 12, 13, 13, 14, -9, -10
        column  0,      5, 13, 13, 14, 14, 15, -10, -11
        column  -1,     6, 14, 14, 14, 15, 15, 13, -8, -9
.endm

.macro reduce_p256
        top_of_p256
        columns_of_p256
        last_column p256, 8, 1
.endm

.macro reduce_p384
        top_column 12, 22, 23,  23, 20, 19, -22
        column  1,      0, 12, 20, 21, -23
        column  -1,     1, 13, 22, 23, -12, -20
        column  0,      2, 14, 23, -13, -21
        column  1,      3, 12, 15, 20, 21, -14, -22, -23
        column  1,      4, 12, 13, 16, 20, 21, 21, 22, -15, -23, -23
        column  0,      5, 13, 14, 17, 21, 22, 22, 23, -16
        column  0,      6, 14, 15, 18, 22, 23, 23, -17
        column  0,      7, 15, 16, 19, 23, -18
        column  0,      8, 16, 17, 20, -19
        column  0,      9, 17, 18, 21, -20
        column  0,      10, 18, 19, 22, -21
        last_column p384, 12, 0
.endm

/* Makes the result, which ends at r0, the first operand again and the prime the second. */
.macro again_with_prime curve, words
        subs    r0, #4 * \words
        movs    r1, r0
        adr     r2, .L\curve\()_prime
.endm

/* A curve's four functions share their endings, and so a section. */
.macro nist_field curve, bits, words, prime:vararg
function csprop_\curve\()_square
        whole_product csprop_square_\bits, \words
        b       1f
entry csprop_\curve\()_multiply
        whole_product csprop_product_\bits, \words
1:      reduce_\curve

entry csprop_\curve\()_subtract
        push    {r4-r7, lr}
.L\curve\()_subtract:
        chain   \words, subs, sbcs
        bcs     2f
.L\curve\()_below:
        again_with_prime \curve, \words
        chain   \words, adds, adcs
2:      pop     {r4-r7, pc}

.L\curve\()_above:
        again_with_prime \curve, \words
        chain   \words, subs, sbcs
        pop     {r4-r7, pc}

entry csprop_\curve\()_add
        push    {r4-r7, lr}
        chain   \words, adds, adcs
        bcs     .L\curve\()_above
.L\curve\()_near:                       /* below the prime, unless its top word is all ones */
        adds    r5, #1
        beq     3f
        pop     {r4-r7, pc}
3:      again_with_prime \curve, \words
        b       .L\curve\()_subtract

        .balign 4
.L\curve\()_prime:
        .word   \prime
.endm

nist_field p256, 256, 8, -1, -1, -1, 0, 0, 0, 1, -1
nist_field p384, 384, 12, -1, 0, 0, -1, -2, -1, -1, -1, -1, -1, -1, -1

/* P-256 again for aq/secret_kernels.h, with endings that do not branch. This runs a chain over the
   result at r0 and the prime. r3 is zero, `ones` stands for all ones, and r1 for 1. */
.macro with_p256 first, rest, ones
        .set    .Lword, 0
        .irp    term, \ones, \ones, \ones, r3, r3, r3, r1, \ones
        ldr     r4, [r0, #4 * .Lword]
        .if     .Lword
        \rest   r4, \term
        .else
        \first  r4, \term
        .endif
        str     r4, [r0, #4 * .Lword]
        .set    .Lword, .Lword + 1
        .endr
.endm

/* Here r5 is the multiple of 2^256 that is nearest to the top column. So the result is within about
   2^255 of zero, and needs the prime once at most. */
function csprop_p256_secret_square
        whole_product csprop_square_256, 8
        b       1f
entry csprop_p256_secret_multiply
        whole_product csprop_product_256, 8
1:      top_of_p256
        lsrs    r1, r1, #31
        adds    r5, r1
        columns_of_p256
        carry_in 1
        mov     r5, ip
        asrs    r4, r5, #31
        adds    r5, r1
        adcs    r2, r4
        str     r5, [r0]
        subs    r0, #28
        add     sp, #68
        b       2f

entry csprop_p256_secret_add
        push    {r4-r7, lr}
        chain   8, adds, adcs
        movs    r2, #0
        adcs    r2, r2
        subs    r0, #32
        movs    r1, #1
        movs    r3, #0
        mvns    r6, r3
        with_p256 subs, sbcs, r6
        sbcs    r2, r3
        b       2f

entry csprop_p256_secret_subtract
        push    {r4-r7, lr}
        chain   8, subs, sbcs
        sbcs    r2, r2
        subs    r0, #32
        movs    r3, #0
2:      lsrs    r1, r2, #31             /* adds the prime if r2 is all ones */
        with_p256 adds, adcs, r2
        pop     {r4-r7, pc}

/* 2^255 - 19. Adds 38 times `high` and the small r2 to `low`, and leaves the carry in r2. r3 is
   zero and r1 is 38. Spoils `high` and `spare`. */
.macro add_38_times low, high, spare
        uxth    \spare, \high
        muls    \spare, r1
        lsrs    \high, \high, #16
        muls    \high, r1
        adds    \spare, r2
        lsrs    r2, \high, #16
        lsls    \high, \high, #16
        adds    \low, \spare
        adcs    r2, r3
        adds    \low, \high
        adcs    r2, r3
.endm

/* Takes the bits from 2^255 up out of r2 and `top`, and leaves 19 times them in r2. */
.macro split_top top, spare
        adds    \top, \top
        adcs    r2, r2
        lsrs    \top, \top, #1
        movs    \spare, #19
        muls    r2, \spare
.endm

function csprop_25519_square
        whole_product csprop_square_256, 8
        b       1f
entry csprop_25519_multiply
        whole_product csprop_product_256, 8
1:      ldr     r0, [sp, #64]
        movs    r1, #38
        movs    r2, #0
        movs    r3, #0
        ldr     r4, [sp, #28]           /* the top word goes first, so that one pass is enough */
        ldr     r6, [sp, #60]
        add_38_times r4, r6, r7
        split_top r4, r7
        mov     ip, r4
        .rept   3
        pop     {r4, r5}
        ldr     r6, [sp, #24]
        add_38_times r4, r6, r7
        ldr     r6, [sp, #28]
        add_38_times r5, r6, r7
        stm     r0!, {r4, r5}
        .endr
        ldr     r4, [sp]
        ldr     r6, [sp, #32]
        add_38_times r4, r6, r7
        mov     r5, ip
        adds    r5, r2
        stm     r0!, {r4, r5}
        add     sp, #44
        pop     {r4-r7, pc}

/* Subtraction sets bit 255 and takes off 19 more, which adds the prime and so stays above zero. */
entry csprop_25519_subtract
        push    {r4-r7, lr}
        chain   8, subs, sbcs
        sbcs    r2, r2
        split_top r5, r7
        subs    r2, #19
        lsls    r7, r7, #31
        orrs    r5, r7
        b       3f

entry csprop_25519_fold
        push    {r4-r7, lr}
        movs    r2, r1
        ldr     r5, [r0, #28]
        adds    r0, #32
        b       2f

entry csprop_25519_add
        push    {r4-r7, lr}
        chain   8, adds, adcs
        movs    r2, #0
        adcs    r2, r2
2:      split_top r5, r7
3:      subs    r0, #32                 /* adds the signed r2 to the result, whose top word is r5 */
        asrs    r1, r2, #31
        mov     ip, r5
        movs    r3, r0
        ldm     r3!, {r4-r7}
        adds    r4, r2
        .irp    word, r5, r6, r7
        adcs    \word, r1
        .endr
        stm     r0!, {r4-r7}
        ldm     r3!, {r4-r6}
        mov     r7, ip
        .irp    word, r4, r5, r6, r7
        adcs    \word, r1
        .endr
        stm     r0!, {r4-r7}
        pop     {r4-r7, pc}

#endif
