/* Whole products and squares of 8 and 12 words, for the fields' kernels. They are straight-line
   code, so their time is fixed.

   MULS keeps only 32 bits, so a number is taken as 16-bit limbs. Every other limb lies a whole word
   from the next, so one limb's products with four of those do not overlap, and are added in one
   chain of carries at three cycles each. That is a row. Rows whose products start on a word go
   into an even sum, the others into an odd sum, and the product is even + odd * 2^16.

   A square adds only the products of two different limbs, doubles that, and adds each limb's own.

   r0 out, r1 a, r2 b. The caller has saved r4-r7, and `out` is neither operand. */
#include "../kernels.h"

#ifdef CSPROP_THUMB

#include "../thumb.inc"

/* The frame holds four words of the odd sum, then four of the even, and so on. */
#define SUM(position) [sp, #32 * ((position) / 4) + 4 * ((position) & 3) + 16 * (1 - .Lodd)]

/* The rows take a four words at a time: a block. r0 holds its first word, and r8-lr its other six
   limbs. r1 is b, and r2 a product. r3-r7 take turns as the limb of b and as a window of four words,
   which slides up the sum. */
.macro load_block
        ldr     r2, [sp, #16 * .Lwords + 4]
        .if     .Lblock
        adds    r2, #4 * .Lblock
        .endif
        ldm     r2!, {r0, r3-r5}
        split   r3, r8, r9
        split   r4, r10, r11
        split   r5, ip, lr
.endm

.macro split word, low, high
        uxth    r2, \word
        mov     \low, r2
        lsrs    r2, \word, #16
        mov     \high, r2
.endm

/* Copies a limb of the block, and keeps a carry that is waiting. */
.macro fetch to, limb
        .ifc    \limb, first_low
        uxth    \to, r0
        .else
        .ifnc   \limb, first_high
        mov     \to, \limb
        .elseif .Lcarries
        rev     \to, r0
        rev16   \to, \to
        uxth    \to, \to
        .else
        lsrs    \to, r0, #16
        .endif
        .endif
.endm

/* .Lcarries tells whether the carry flag belongs to the next word that is added to. */
.macro accumulate word, addend
        .if     .Lcarries
        adcs    \word, \addend
        .else
        adds    \word, \addend
        .endif
        .set    .Lcarries, 1
.endm

/* The word must have room for the carry, as one that holds a single product has. */
.macro absorb_carry word
        .if     .Lcarries
        movs    r2, #0
        adcs    \word, r2
        .endif
        .set    .Lcarries, 0
.endm

/* Place i of a row. The window's first .Llive words hold something; the last of them only a carry
   if .Lonly_carry is set. */
.macro place i, word, limb, factor
        .if     \i >= .Lcount
        .if     \i < .Llive
        absorb_carry \word
        .endif
        .elseif \i < .Llive
        fetch   r2, \limb
        muls    r2, \factor
        accumulate \word, r2
        .if     \i == 3 && .Lonly_carry
        .set    .Lcarries, 0
        .set    .Lonly_carry, 0
        .endif
        .else
        fetch   \word, \limb
        muls    \word, \factor
        absorb_carry \word
        .set    .Llive, \i + 1
        .endif
.endm

/* Adds the block's low or high limbs, times one limb of b, to the window. */
.macro row is_high, w0, w1, w2, w3, factor, limb0, limb1, limb2, limb3
        .set    .Llimb, 2 * .Lcolumn + .Lodd - \is_high
        .set    .Lcount, 4
        .if     .Lsquares                       /* only the limbs below this one */
        .set    .Lcount, (.Llimb - 2 * .Lblock - \is_high + 1) / 2
        .endif
        .if     .Llimb >= 0 && .Llimb < 2 * .Lwords && .Lcount > 0
        ldrh    \factor, [r1, #2 * .Llimb]
        place   0, \w0, \limb0, \factor
        place   1, \w1, \limb1, \factor
        place   2, \w2, \limb2, \factor
        place   3, \w3, \limb3, \factor
        .endif
.endm

/* Stores the window's lowest word, with what the earlier blocks left in its place. */
.macro retire word
        .set    .Lposition, .Lblock + .Lcolumn
        .if     .Llive > 0
        .if     .Lposition < .Lfilled
        ldr     r2, SUM(.Lposition)
        accumulate \word, r2
        .elseif .Lcarries
        movs    r2, #0
        adcs    \word, r2
        .endif
        str     \word, SUM(.Lposition)
        .set    .Llive, .Llive - 1
        .elseif .Lposition >= .Lfilled          /* no row of a square reaches it */
        movs    r2, #0
        str     r2, SUM(.Lposition)
        .endif
        .set    .Lcolumn, .Lcolumn + 1
.endm

/* Two rows for each word of b, and then the rest of the window. */
.macro columns w0, w1, w2, w3, factor
        .if     .Lcolumn < .Lwords + 1 - .Lodd
        row     0, \w0, \w1, \w2, \w3, \factor, first_low, r8, r10, ip
        row     1, \w0, \w1, \w2, \w3, \factor, first_high, r9, r11, lr
        .set    .Lonly_carry, .Lcarries
        .if     .Lcarries
        movs    \factor, #0
        adcs    \factor, \factor
        .set    .Lcarries, 0
        retire  \w0
        .set    .Llive, 4
        columns \w1, \w2, \w3, \factor, \w0
        .else
        retire  \w0
        columns \w1, \w2, \w3, \w0, \factor
        .endif
        .elseif .Lcolumn < .Lwords + 4
        retire  \w0
        columns \w1, \w2, \w3, \w0, \factor
        .endif
.endm

/* Adds one block's rows to one of the sums. */
.macro pass is_odd
        .set    .Lodd, \is_odd
        .set    .Lcolumn, .Lblock * .Lsquares
        .set    .Llive, 0
        .set    .Lcarries, 0
        .set    .Lonly_carry, 0
        columns r3, r4, r5, r6, r7
.endm

/* Leaves four words of the odd sum times 2^16 in r4-r7, and what that shifts out in r3. */
.macro shift_odd
        pop     {r4-r7}
        lsrs    r3, r7, #16
        shift_up r7, r6
        shift_up r6, r5
        shift_up r5, r4
        lsls    r4, r4, #16
.endm

.macro shift_up high, low
        lsls    \high, \high, #16
        lsrs    r2, \low, #16
        orrs    \high, r2
.endm

.macro add_even first
        pop     {r2, r3}
        \first  r4, r2
        adcs    r5, r3
        pop     {r2, r3}
        adcs    r6, r2
        adcs    r7, r3
.endm

/* Writes four words of a product. r1 holds what was shifted out before, above the last carry. */
.macro join_product
        shift_odd
        lsrs    r1, r1, #1
        add     r4, r1
        mov     r1, r3
        add_even adcs
        adcs    r1, r1
        stm     r0!, {r4-r7}
.endm

/* Writes four words of a square. ip holds what was shifted out before, and lr the carries. */
.macro join_square
        shift_odd
        add     r4, ip
        mov     ip, r3
        add_even adds
        movs    r3, #0
        adcs    r3, r3
        adds    r4, r4
        .irp    word, r5, r6, r7, r3
        adcs    \word, \word
        .endr
        .set    .Lcarries, 0
        .irp    word, r4, r5, r6, r7
        ldrh    r2, [r1, #2 * .Llimb]
        muls    r2, r2
        .if     !.Lcarries
        add     r2, lr
        .endif
        accumulate \word, r2
        .set    .Llimb, .Llimb + 1
        .endr
        absorb_carry r3
        mov     lr, r3
        stm     r0!, {r4-r7}
.endm

.macro product name, words, squares
function \name
        .set    .Lwords, \words
        .set    .Lsquares, \squares
        mov     r4, r8
        mov     r5, r9
        mov     r6, r10
        mov     r7, r11
        push    {r0, r1, r4-r7, lr}
        sub     sp, #16 * .Lwords
        .if     !.Lsquares
        movs    r1, r2
        .endif
        .set    .Lblock, 0
        .set    .Lfilled, 0
        .rept   .Lwords / 4
        load_block
        pass    0
        pass    1
        .set    .Lfilled, .Lblock + .Lwords + 4
        .set    .Lblock, .Lblock + 4
        .endr

        ldr     r0, [sp, #16 * .Lwords]
        .if     .Lsquares
        movs    r2, #0
        mov     ip, r2
        mov     lr, r2
        .set    .Llimb, 0
        .rept   .Lwords / 2
        join_square
        .endr
        .else
        movs    r1, #0
        .rept   .Lwords / 2
        join_product
        .endr
        .endif
        add     sp, #8
        pop     {r4-r7}
        mov     r8, r4
        mov     r9, r5
        mov     r10, r6
        mov     r11, r7
        pop     {pc}
.endm

product csprop_product_256, 8, 0
product csprop_square_256, 8, 1
product csprop_product_384, 12, 0
product csprop_square_384, 12, 1

#endif
