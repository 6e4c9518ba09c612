/* The kernels of kernels.h for ARMv6-M. Its MULS keeps only the low 32 bits, so every product is
   of 16-bit halves. MULS, MOV, loads and MOVS of a constant leave the carry flag alone, and the
   chains of carries here rely on that. */
#include "kernels.h"

#ifdef CSPROP_THUMB

#include "thumb.inc"

/* One word of sum += a*b. r0 sum, r1 a, r3 and ip the high and low halves of b. */
.macro add_mul_word carry_in, carry_out
        ldm     r1!, {\carry_out}
        uxth    r5, \carry_out
        lsrs    \carry_out, \carry_out, #16
        mov     r6, ip
        muls    r6, r5                  /* low * low */
        muls    r5, r3                  /* low * high */
        lsrs    r7, r5, #16
        lsls    r5, r5, #16
        adds    r6, \carry_in
        mov     \carry_in, ip
        muls    \carry_in, \carry_out   /* high * low */
        muls    \carry_out, r3          /* high * high */
        adcs    \carry_out, r7
        lsrs    r7, \carry_in, #16
        lsls    \carry_in, \carry_in, #16
        adds    r6, r5
        adcs    \carry_out, r7
        movs    r7, #0
        ldr     r5, [r0]
        adds    r6, \carry_in
        adcs    \carry_out, r7
        adds    r6, r5
        adcs    \carry_out, r7
        stm     r0!, {r6}
.endm

function csprop_add_mul
        push    {r4-r7, lr}
        lsls    r2, r2, #2
        adds    r2, r1
        mov     lr, r2
        uxth    r2, r3
        mov     ip, r2
        lsrs    r3, r3, #16
        movs    r2, #0
1:      .rept   2
        add_mul_word r2, r4
        add_mul_word r4, r2
        .endr
        cmp     r1, lr
        bne     1b
        movs    r0, r2
        pop     {r4-r7, pc}

/* Shifts `high` left by 16, and fills it from the top of `low`. Uses r7. */
.macro shift_in high, low
        lsls    \high, \high, #16
        lsrs    r7, \low, #16
        orrs    \high, r7
.endm

/* The three share their subroutines, and so a section. */
function csprop_field_mul
        push    {r0-r7, lr}
        .set    .Lout, 36               /* the arguments lie above a sum of nine words */
        .set    .Lfield, 40
        .set    .Lfirst, 44
        .set    .Lsecond, 48
        .irp    zero, r4, r5, r6
        movs    \zero, #0
        .endr
        .rept   3
        push    {r4-r6}
        .endr
        mov     r0, sp
1:      ldr     r1, [sp, #.Lfirst]
        bl      .Ladd_product_row
        ldr     r1, [sp, #.Lsecond]
        cmp     r1, #0
        beq     2f
        bl      .Ladd_product_row
2:      ldr     r1, [sp, #.Lfield]
        bl      .Lcancel_word
        adds    r0, #4
        add     r1, sp, #16
        cmp     r0, r1
        bne     1b
        add     sp, #16
        pop     {r2-r6}
        ldr     r1, [sp, #4]
        bl      .Ltrim                  /* the sum is below 3p */
.Ltrim_and_return:
        ldr     r1, [sp, #4]
        bl      .Ltrim
        pop     {r0}
        stm     r0!, {r2-r5}
        add     sp, #12
        pop     {r4-r7, pc}

entry csprop_field_add
        push    {r0-r7, lr}
        movs    r0, r3
        ldm     r2, {r2-r5}
        ldm     r0, {r0, r1, r6, r7}
        adds    r2, r0
        adcs    r3, r1
        adcs    r4, r6
        adcs    r5, r7
        movs    r6, #0
        adcs    r6, r6
        b       .Ltrim_and_return

entry csprop_field_shrink
        push    {r0-r7, lr}
        movs    r0, r2
        adds    r2, #20
        ldm     r2, {r2-r6}
        shift_in r6, r5
        shift_in r5, r4
        shift_in r4, r3
        shift_in r3, r2
        lsls    r2, r2, #16
        ldr     r7, [r0]
        adds    r2, r7
        ldr     r7, [r0, #4]
        adcs    r3, r7
        ldr     r7, [r0, #8]
        adcs    r4, r7
        ldr     r7, [r0, #12]
        adcs    r5, r7
        ldr     r7, [r0, #16]
        adcs    r6, r7
        movs    r7, #0
        stm     r0!, {r2-r7}
        subs    r0, #24
        bl      .Lcancel_word
        ldm     r0!, {r1-r6}
        subs    r0, #24
        movs    r1, #0
        .rept   5
        stm     r0!, {r1, r7}
        .endr
        b       .Ltrim_and_return

/* Each adds a row to the six words at r0. They keep r0, and leave r7 zero. */
.Ladd_product_row:                      /* of the pair at r1, by the word that r0 has reached */
        ldm     r1, {r1, r3}
        mov     r4, sp
        subs    r4, r0, r4
        ldr     r3, [r3, r4]
        b       1f
.Lcancel_word:                          /* the multiple of the field at r1 that zeroes the first */
        ldr     r3, [r1, #16]
        ldr     r4, [r0]
        muls    r3, r4
1:      uxth    r2, r3
        mov     ip, r2
        lsrs    r3, r3, #16
        movs    r2, #0
        .rept   2
        add_mul_word r2, r4
        add_mul_word r4, r2
        .endr
        ldm     r0!, {r4, r5}
        adds    r4, r2
        adcs    r5, r7
        subs    r0, #24
        str     r4, [r0, #16]
        str     r5, [r0, #20]
        bx      lr

/* Takes the p at r1 off the five words in r2-r6, and adds it back if that went below zero. */
.Ltrim:
        ldm     r1!, {r0, r7}
        subs    r2, r0
        sbcs    r3, r7
        ldm     r1!, {r0, r7}
        sbcs    r4, r0
        sbcs    r5, r7
        movs    r7, #0
        sbcs    r6, r7
        sbcs    r0, r0
        subs    r1, #16
        adds    r7, #0                  /* clears the carry flag */
        .irp    value, r2, r3, r4, r5
        ldm     r1!, {r7}
        ands    r7, r0
        adcs    \value, r7
        .endr
        movs    r7, #0
        adcs    r6, r7
        bx      lr

/* Runs `op` over n words. Between passes, r3 holds the inverse of the carry flag in every bit. */
.macro word_by_word op, carry
        lsls    r3, r3, #2
        adds    r3, r1
        mov     ip, r3
        movs    r3, #\carry
        subs    r3, #1
1:      negs    r3, r3                  /* sets the carry flag if r3 is 0 */
        .rept   2
        ldm     r1!, {r4, r5}
        ldm     r2!, {r6, r7}
        \op     r4, r6
        \op     r5, r7
        stm     r0!, {r4, r5}
        .endr
        sbcs    r3, r3
        cmp     r1, ip
        bne     1b
.endm

function csprop_add
        push    {r4-r7, lr}
        word_by_word adcs, 0
        adds    r0, r3, #1
        pop     {r4-r7, pc}

function csprop_sub
        push    {r4-r7, lr}
        word_by_word sbcs, 1
        negs    r0, r3
        pop     {r4-r7, pc}

/* Row i of a dot product. r1 limbs, r2 rows, r4-r7 the sum. ip gains the carry less 1. */
.macro dot_row i, aligned
        .if     \aligned
        ldrh    r0, [r1, #2 * \i]
        rev16   r0, r0
        .else
        ldrb    r0, [r1, #2 * \i]
        ldrb    r3, [r1, #2 * \i + 1]
        lsls    r0, r0, #8
        orrs    r0, r3
        .endif
        ldrh    r3, [r2, #8 * \i]
        muls    r3, r0
        adds    r4, r3
        ldrh    r3, [r2, #8 * \i + 2]
        muls    r3, r0
        adcs    r5, r3
        ldrh    r3, [r2, #8 * \i + 4]
        muls    r3, r0
        adcs    r6, r3
        ldrh    r3, [r2, #8 * \i + 6]
        muls    r3, r0
        adcs    r7, r3
        sbcs    r3, r3
        add     ip, r3
.endm

/* Takes `rows` rows a pass while that many are left. lr is the end of the limbs, before and after. */
.macro dot_passes rows, aligned
        movs    r3, #2 * \rows - 1
        negs    r3, r3
        add     lr, r3
        b       2f
1:      .set    .Lrow, 0
        .rept   \rows
        dot_row .Lrow, \aligned
        .set    .Lrow, .Lrow + 1
        .endr
        adds    r1, #2 * \rows
        adds    r2, #8 * \rows
2:      cmp     r1, lr
        .if     \rows > 4               /* too far for a conditional branch */
        bhs     3f
        b       1b
        .else
        blo     1b
        .endif
3:      movs    r3, #2 * \rows - 1
        add     lr, r3
.endm

function csprop_dot
        push    {r0, r4-r7, lr}
        ldr     r4, [r0, #16]
        adds    r4, r3                  /* makes up for the 1 that each row takes off */
        mov     ip, r4
        ldm     r0!, {r4-r7}
        lsls    r3, r3, #1
        adds    r3, r1
        mov     lr, r3
        lsrs    r0, r1, #1
        bcc     4f
        b       5f                      /* LDRH faults at an odd address */
4:      dot_passes 8, 1
5:      dot_passes 1, 0
        pop     {r0}
        stm     r0!, {r4-r7}
        mov     r1, ip
        str     r1, [r0]
        pop     {r4-r7, pc}

/* out = x rotated right by a, by a+b and by a+b+c, all XORed. Uses r5. */
.macro big_sigma out, x, a, b, c
        movs    \out, \x
        movs    r5, #\c
        rors    \out, r5
        eors    \out, \x
        movs    r5, #\b
        rors    \out, r5
        eors    \out, \x
        movs    r5, #\a
        rors    \out, r5
.endm

/* Round i of four. r0 a, r1 e, r2 b^c, r6 the schedule, r7 the constants. The stack holds a ring
   of a to d, then one of e to h; a new value replaces the oldest, so nothing is moved. */
.macro sha_round i
        big_sigma r3, r1, 6, 5, 14
        ldr     r4, [sp, #16 + 4 * ((1 - \i) & 3)]
        ldr     r5, [sp, #16 + 4 * ((2 - \i) & 3)]
        eors    r4, r5
        ands    r4, r1
        eors    r4, r5
        adds    r3, r4
        ldr     r4, [sp, #16 + 4 * ((3 - \i) & 3)]
        adds    r3, r4
        ldm     r6!, {r4}
        adds    r3, r4
        ldm     r7!, {r4}
        adds    r3, r4
        ldr     r1, [sp, #4 * ((3 - \i) & 3)]
        adds    r1, r3
        str     r1, [sp, #16 + 4 * ((3 - \i) & 3)]
        big_sigma r4, r0, 2, 11, 9
        adds    r3, r4
        ldr     r4, [sp, #4 * ((1 - \i) & 3)]
        eors    r0, r4
        ands    r2, r0
        eors    r4, r2
        movs    r2, r0
        adds    r0, r3, r4
        str     r0, [sp, #4 * ((3 - \i) & 3)]
.endm

/* r3 += x rotated right by a and by a+b, and shifted by `shift`, all XORed. Spoils x and r5. */
.macro add_small_sigma x, a, b, shift
        movs    r4, \x
        movs    r5, #\b
        rors    r4, r5
        eors    r4, \x
        movs    r5, #\a
        rors    r4, r5
        lsrs    \x, \x, #\shift
        eors    r4, \x
        adds    r3, r4
.endm

function csprop_sha256
        push    {r0, r4-r7, lr}
        sub     sp, #32 + 256
        movs    r7, r2
        mov     r6, sp
        .rept   2
        ldm     r0!, {r2-r5}
        stm     r6!, {r2-r5}
        .endr
        add     r2, sp, #32 + 64
1:      ldrb    r3, [r1]
        .irp    i, 1, 2, 3
        ldrb    r4, [r1, #\i]
        lsls    r3, r3, #8
        orrs    r3, r4
        .endr
        adds    r1, #4
        stm     r6!, {r3}
        cmp     r6, r2
        bne     1b

        add     r6, sp, #32
        add     r2, sp, #32 + 192
        ldr     r0, [r6]
2:      movs    r3, r0
        ldr     r0, [r6, #4]
        movs    r1, r0
        add_small_sigma r1, 7, 11, 3
        ldr     r1, [r6, #56]
        add_small_sigma r1, 17, 2, 10
        ldr     r1, [r6, #36]
        adds    r3, r1
        str     r3, [r6, #64]
        adds    r6, #4
        cmp     r6, r2
        bne     2b

        add     r6, sp, #32 + 256
        mov     ip, r6
        add     r6, sp, #32
        ldr     r0, [sp]
        ldr     r1, [sp, #16]
        ldr     r2, [sp, #4]
        ldr     r3, [sp, #8]
        eors    r2, r3
3:      .irp    i, 0, 1, 2, 3
        sha_round \i
        .endr
        cmp     r6, ip
        beq     4f
        b       3b

4:      ldr     r0, [sp, #32 + 256]
        movs    r2, #8
5:      pop     {r4}
        ldr     r1, [r0]
        adds    r1, r4
        stm     r0!, {r1}
        subs    r2, #1
        bne     5b
        add     sp, #256 + 4
        pop     {r4-r7, pc}

#endif
