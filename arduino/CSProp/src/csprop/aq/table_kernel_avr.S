/* csprop_choose of secret_kernels.h, for an AVR with more than 64 KB of flash. */
#include "../kernels.h"

#if defined(CSPROP_AVR) && defined(__AVR_HAVE_ELPMX__)

#include "../avr.inc"

#define FLASH_PAGE 0x3b

/* Counts the choice down. Only the entry at which it passes zero gets a mask of ones. */
.macro make_mask
        subi    r18, 1
        sbc     2+.Li, 2+.Li
.endm

/* Word .Li of a row goes under its mask into r18-r21, and whole into the sum in r22-r25. That goes
   into the sum of sums in r26-r29. Nothing else touches the carry, so each sum takes the other's.
   That finds any one flipped bit, and all but about one in 100,000 pairs in a bucket. */
.macro take_entry
        .irp    byte, 0, 1, 2, 3
        .if     .Li
        elpm    r0, Z+
        adc     22+\byte, r0
        and     r0, 2+.Li
        or      18+\byte, r0
        .else
        elpm    18+\byte, Z+
        adc     22+\byte, 18+\byte
        and     18+\byte, r2
        .endif
        .endr
        .irp    byte, 0, 1, 2, 3
        adc     26+\byte, 22+\byte
        .endr
.endm

/* No register is left for `out`, so it waits on the stack, and the chosen words above it. */
function csprop_choose
        push    r28
        push    r29
        each    16, push 2+.Li
        push    r25
        push    r24
        out     FLASH_PAGE, r22
        movw    r30, r16
        each    8, ld 22+.Li, Z+
        movw    r30, r20
        each    16, make_mask
        ldi     r18, 8
        mov     r1, r18
        clc
1:      each    16, take_entry
        each    4, push 18+.Li
        dec     r1
        breq    2f
        rjmp    1b
2:      out     FLASH_PAGE, r1
        in      r30, STACK_LOW
        in      r31, STACK_HIGH
        ldd     r18, Z+33
        ldd     r19, Z+34
        movw    r30, r18
        adiw    r30, 32
        .rept   32
        pop     r0
        st      -Z, r0
        .endr
        each    2, pop r0
        each    16, pop 17-.Li
        movw    r30, r16
        each    8, st Z+, 22+.Li
        pop     r29
        pop     r28
        ret

#endif
