/* The long-number kernels of kernels.h, and SHA-256, for an AVR with a multiplier. */
#include "kernels.h"

#ifdef CSPROP_AVR

#include "avr.inc"

/* One byte of a, times b in r16-r19. The carry is in r22-r25, which take turns as its lowest byte.
   The products with b's even bytes do not overlap, so one chain of carries adds both. So with the
   odd ones. */
.macro row_of_4 w0, w1, w2, w3
        ld      r14, X+
        mul     r14, r16
        movw    r28, r0
        ld      r0, Z
        add     r28, r0
        adc     r29, r15
        mul     r14, r18
        add     \w0, r28
        adc     \w1, r29
        adc     \w2, r0
        adc     \w3, r1
        st      Z+, \w0
        clr     \w0
        rol     \w0
        mul     r14, r17
        movw    r28, r0
        mul     r14, r19
        add     \w1, r28
        adc     \w2, r29
        adc     \w3, r0
        adc     \w0, r1
.endm

function csprop_add_mul
        .irp    saved, r14, r15, r28, r29
        push    \saved
        .endr
        movw    r30, r24
        movw    r26, r22
        clr     r15
        each    4, clr 22+.Li
1:      row_of_4 r22, r23, r24, r25
        row_of_4 r23, r24, r25, r22
        row_of_4 r24, r25, r22, r23
        row_of_4 r25, r22, r23, r24
        subi    r20, 1
        sbci    r21, 0
        breq    2f
        rjmp    1b
2:      clr     r1
        .irp    saved, r29, r28, r15, r14
        pop     \saved
        .endr
        ret

/* Counts fours of words in r18 with DEC, which leaves the carry alone. So n is below 1,024. */
.macro long_chain name, operation
function \name
        push    r28
        push    r29
        movw    r28, r24
        movw    r26, r22
        movw    r30, r20
        .rept   2
        lsr     r19
        ror     r18
        .endr
        clc
1:      .rept   16
        ld      r22, X+
        ld      r0, Z+
        \operation r22, r0
        st      Y+, r22
        .endr
        dec     r18
        breq    2f
        rjmp    1b
2:      each    4, clr 22+.Li
        rol     r22
        pop     r29
        pop     r28
        ret
.endm

long_chain csprop_add, adc
long_chain csprop_sub, sbc

/* SHA-256. A word is four registers, named by the first. */
#define E 2
#define A 6
#define SUM 10
#define TURNED 14
#define MIXED 18
#define OTHER 22

.macro load word, offset
        each    4, ldd \word+.Li, Y+\offset+.Li
.endm

.macro store offset, word
        each    4, std Y+\offset+.Li, \word+.Li
.endm

.macro copy to, from
        movw    \to, \from
        movw    \to+2, \from+2
.endm

.macro bytewise operation, to, from
        each    4, \operation \to+.Li, \from+.Li
.endm

.macro add_stored offset
        load    OTHER, \offset
        bytewise add_link, SUM, OTHER
.endm

.macro shift_right word
        lsr     \word+3
        each    3, ror \word+2-.Li
.endm

.macro turn_right bits
        .rept   \bits
        bst     TURNED, 0
        shift_right TURNED
        bld     TURNED+3, 7
        .endr
.endm

.macro turn_left bits
        .rept   \bits
        bytewise add_link, TURNED, TURNED
        adc     TURNED, r1
        .endr
.endm

/* Turning right by whole bytes is only a choice of registers. */
.macro mix operation, bytes
        each    4, \operation MIXED+.Li, TURNED+((.Li+\bytes)&3)
.endm

/* The frame holds h to a, and then the 64 words of the schedule. A round puts its new a in the place
   of the word that it used up, and moves Y on, so no variable is ever copied to the next. */
function csprop_sha256
        save_registers
        push    r24
        push    r25
        open_frame 288
        movw    r26, r24
        movw    r30, r28
        adiw    r30, 32
        ldi     r24, 8
1:      each    4, ld SUM+.Li, X+
        each    4, st -Z, SUM+3-.Li
        dec     r24
        brne    1b

        adiw    r28, 32
        movw    r26, r28
        movw    r30, r22
        ldi     r24, 16
2:      each    4, ld SUM+3-.Li, Z+
        each    4, st X+, SUM+.Li
        dec     r24
        brne    2b

        movw    r30, r20
        ldi     r24, 48
        mov     r2, r24
3:      load    SUM, 0
        add_stored 36
        load    OTHER, 4                /* turned by 7 and 18, and shifted by 3 */
        copy    TURNED, OTHER
        turn_left 1
        mix     mov, 1
        copy    TURNED, OTHER
        turn_right 2
        mix     eor, 2
        shift_right TURNED
        ldi     r22, 0x1f
        and     TURNED+3, r22
        mix     eor, 0
        bytewise add_link, SUM, MIXED
        load    TURNED, 56              /* turned by 17 and 19, and shifted by 10 */
        turn_right 1
        mix     mov, 2
        turn_right 1
        mov     r22, TURNED+3
        andi    r22, 0x3f
        eor     MIXED, TURNED+1
        eor     MIXED+1, TURNED+2
        eor     MIXED+2, r22
        turn_right 1
        mix     eor, 2
        bytewise add_link, SUM, MIXED
        each    4, st X+, SUM+.Li
        adiw    r28, 4
        dec     r2
        breq    4f
        rjmp    3b

4:      move_y  -(32+4*48)
        load    E, 12
        load    A, 28
        ldi     r26, 64
5:      each    4, ld SUM+.Li, Z+
        add_stored 0
        add_stored 32
        load    OTHER, 4                /* e chooses between f and g */
        load    MIXED, 8
        bytewise eor, MIXED, OTHER
        bytewise and, MIXED, E
        bytewise eor, MIXED, OTHER
        bytewise add_link, SUM, MIXED
        copy    TURNED, E               /* e turned by 6, 25 and 11 */
        turn_left 2
        mix     mov, 1
        copy    TURNED, E
        turn_right 1
        mix     eor, 3
        turn_right 2
        mix     eor, 1
        bytewise add_link, SUM, MIXED
        load    E, 16
        bytewise add_link, E, SUM
        store   16, E
        copy    TURNED, A               /* a turned by 2, 22 and 13 */
        turn_right 2
        copy    MIXED, TURNED
        copy    TURNED, A
        turn_left 2
        mix     eor, 3
        turn_left 1
        mix     eor, 2
        bytewise add_link, SUM, MIXED
        load    OTHER, 24               /* the majority of a, b and c */
        load    MIXED, 20
        bytewise eor, MIXED, OTHER
        bytewise eor, A, OTHER
        bytewise and, A, MIXED
        bytewise eor, A, OTHER
        bytewise add_link, A, SUM
        store   32, A
        adiw    r28, 4
        dec     r26
        breq    6f
        rjmp    5b

6:      ldd     r31, Y+32
        ldd     r30, Y+33
        adiw    r28, 32
        ldi     r26, 8
7:      each    4, ld SUM+3-.Li, -Y
        each    4, ldd OTHER+.Li, Z+.Li
        bytewise add_link, SUM, OTHER
        each    4, st Z+, SUM+.Li
        dec     r26
        brne    7b
        close_frame 34
        restore_registers
        ret

#endif
