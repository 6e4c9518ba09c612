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

/* Only the sum touches the carry, which so passes from its top byte to its lowest. */
.macro take_byte byte, sum
        .if     .Li
        elpm    r0, Z+
        adc     \sum, r0
        and     r0, 2+.Li
        or      \byte, r0
        .else
        elpm    \byte, Z+
        adc     \sum, \byte
        and     \byte, r2
        .endif
.endm

.macro take_entry
        take_byte r20, r19
        take_byte r21, r28
        take_byte r22, r24
        take_byte r23, r25
.endm

function csprop_choose
        each    16, push 2+.Li
        push    r28
        movw    r26, r24
        movw    r30, r20
        out     FLASH_PAGE, r22
        each    16, make_mask
        .irp    sum, r19, r28, r24, r25
        sub     \sum, \sum
        .endr
        ldi     r18, 8
1:      each    16, take_entry
        each    4, st X+, 20+.Li
        dec     r18
        breq    2f
        rjmp    1b
2:      out     FLASH_PAGE, r1
        .irp    sum, r19, r28, r24, r25
        adc     \sum, r1
        .endr
        mov     r22, r19
        mov     r23, r28
        pop     r28
        each    16, pop 17-.Li
        ret

#endif
