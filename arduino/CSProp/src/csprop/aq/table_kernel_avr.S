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

/* Word .Li of a row goes under its mask into r18-r21, and whole into the checksum in r22-r25. It
   meets those one byte further on than the last word did, which rotates the checksum for free. */
.macro take_byte index, addition
        .if     .Li
        elpm    r0, Z+
        \addition 22+((\index+.Li)&3), r0
        and     r0, 2+.Li
        or      18+\index, r0
        .else
        elpm    18+\index, Z+
        \addition 22+\index, 18+\index
        and     18+\index, r2
        .endif
.endm

/* Every fourth word would meet the same bytes again, so the checksum first turns by one bit. */
.macro take_entry
        .if     .Li&3
        take_byte 0, add
        .else
        lsl     r22
        rol     r23
        rol     r24
        rol     r25
        take_byte 0, adc
        .endif
        take_byte 1, adc
        take_byte 2, adc
        take_byte 3, adc
.endm

function csprop_choose
        each    16, push 2+.Li
        push    r28
        movw    r26, r24
        movw    r30, r20
        out     FLASH_PAGE, r22
        each    16, make_mask
        each    4, clr 22+.Li
        ldi     r28, 8
1:      each    16, take_entry
        each    4, st X+, 18+.Li
        dec     r28
        breq    2f
        rjmp    1b
2:      out     FLASH_PAGE, r1
        pop     r28
        each    16, pop 17-.Li
        ret

#endif
