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

.macro take_entry
        .irp    byte, r20, r21, r22, r23
        .if     .Li
        elpm    r0, Z+
        and     r0, 2+.Li
        or      \byte, r0
        .else
        elpm    \byte, Z+
        and     \byte, r2
        .endif
        .endr
.endm

function csprop_choose
        each    16, push 2+.Li
        movw    r26, r24
        movw    r30, r20
        out     FLASH_PAGE, r22
        each    16, make_mask
        ldi     r18, 8
1:      each    16, take_entry
        each    4, st X+, 20+.Li
        dec     r18
        breq    2f
        rjmp    1b
2:      out     FLASH_PAGE, r1
        each    16, pop 17-.Li
        ret

#endif
