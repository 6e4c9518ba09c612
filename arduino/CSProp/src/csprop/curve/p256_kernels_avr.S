/* P-256's field for an AVR with a multiplier. It is straight-line code, so one set of functions
   serves both curve_kernels.h and aq/secret_kernels.h.

   A product is three products of halves, by Karatsuba's method. Its frame has the low one at 0, the
   high one at 32, the middle one at 64, and the middle one's factors at 96 and 112. */
#include "../kernels.h"

#ifdef CSPROP_AVR

#include "../avr.inc"

#define ZERO r25

/* A half times a half goes in two passes, each with eight bytes of b in r2-r9. A row adds one byte
   of a times those to a window of the sum in r10-r17, which take turns as its lowest byte. */
#define WINDOW(place) (10 + ((.Lrow + (place)) & 7))

/* The products with every other byte of b do not overlap, so one chain of carries adds all four. */
.macro four_products odd, earlier=-1
        mul     r24, 2+\odd
        movw    r18, r0
        .if     \earlier >= 0
        ldd     r0, Y+\earlier
        add     r18, r0
        adc     r19, ZERO
        .endif
        mul     r24, 4+\odd
        movw    r20, r0
        mul     r24, 6+\odd
        movw    r22, r0
        mul     r24, 8+\odd
        each    6, add_link WINDOW(\odd+.Li), 18+.Li
        adc     WINDOW(\odd+6), r0
        adc     WINDOW(\odd+7), r1
.endm

.macro pass start
        each    8, ldd 2+.Li, Z+\start+.Li
        .set    .Lrow, 0
        .rept   16
        ld      r24, X+
        .if     \start && .Lrow >= 8
        four_products 0, (\start+.Lrow)
        .else
        four_products 0
        .endif
        std     Y+\start+.Lrow, WINDOW(0)
        clr     WINDOW(0)
        rol     WINDOW(0)
        four_products 1
        .set    .Lrow, .Lrow + 1
        .endr
        each    8, std Y+\start+16+.Li, 10+.Li
.endm

/* Sets 32 bytes at Y to the 16 at X times the 16 at Z, and moves X past its own. */
function csprop_product_128
        clr     r10
        clr     r11
        each    3, movw 12+2*.Li, r10
        pass    0
        sbiw    r26, 16
        each    8, ldd 10+.Li, Y+8+.Li
        pass    8
        ret

.macro add_product first, second
        mul     \first, \second
        add     r18, r0
        adc     r19, r1
        adc     r20, ZERO
.endm

/* The same for a square, by columns. r18-r20 are a column, and r22-r23 the last one's carry. */
function csprop_square_128
        each    16, ld 2+.Li, X+
        mul     r2, r2
        st      Y, r0
        mov     r22, r1
        clr     r23
        .set    .Lcolumn, 1
        .rept   29
        .set    .Llow, (.Lcolumn - 15) & (.Lcolumn > 15)
        mul     2+.Llow, 2+.Lcolumn-.Llow
        movw    r18, r0
        clr     r20
        each    ((.Lcolumn-1)/2-.Llow), add_product (3+.Llow+.Li), (1+.Lcolumn-.Llow-.Li)
        each    3, add_link 18+.Li, 18+.Li
        .if     (.Lcolumn & 1) == 0
        add_product (2+.Lcolumn/2), (2+.Lcolumn/2)
        .endif
        add     r18, r22
        adc     r19, r23
        adc     r20, ZERO
        std     Y+.Lcolumn, r18
        mov     r22, r19
        mov     r23, r20
        .set    .Lcolumn, .Lcolumn + 1
        .endr
        mul     r17, r17
        add     r22, r0
        adc     r23, r1
        std     Y+30, r22
        std     Y+31, r23
        ret

.macro take_high_byte
        ldd     2+.Li, Z+.Li
        ldd     r0, Z+16+.Li
        sub_link 2+.Li, r0
.endm

/* Leaves in r2-r17 the distance between the halves at Z. r24 is all ones if the high one is more. */
function csprop_distance_128
        each    16, take_high_byte
        sbc     r24, r24
        each    16, eor 2+.Li, r24
        each    16, sub_link 2+.Li, r24
        ret

.macro start_product
        save_registers
        push    r24
        push    r25
        open_frame 128
        movw    r26, r22
        clr     ZERO
.endm

/* Adds, takes off or compares byte .Li of the prime. r24 stands for 0xff, and r25 for 1. */
.macro prime_byte operation, byte
        .if     .Li < 12 || .Li >= 28
        \operation \byte, r24
        .elseif .Li == 24
        \operation \byte, r25
        .else
        \operation \byte, r1
        .endif
.endm

/* Steps of chains that run over memory. */
.macro inner_quarters
        ldd     2+.Li, Y+16+.Li
        ldd     r0, Y+32+.Li
        add_link 2+.Li, r0
.endm

.macro with_first_quarter
        ldd     r0, Y+.Li
        add_link r0, 2+.Li
        std     Y+16+.Li, r0
.endm

.macro with_last_quarter
        ldd     r0, Y+48+.Li
        add_link 2+.Li, r0
.endm

.macro with_middle
        ld      r0, Z+
        eor     r0, r24
        .if     .Li < 16
        ldd     r1, Y+16+.Li
        adc     r0, r1
        std     Y+16+.Li, r0
        .else
        adc     .Li-14, r0
        .if     .Li < 28
        std     Y+16+.Li, .Li-14
        .endif
        .endif
.endm

.macro copy_with_prime
        ldd     r0, Y+.Li
        prime_byte add_link, r0
        st      X+, r0
.endm

/* The reduction adds the product's high words to its low ones, and takes them off, in columns. Words
   11 to 15 are in r2-r21. A column is r22-r25, with its signed carry in r30. */
.macro stored_byte link, word
        ldd     r0, Y+4*\word+.Li
        \link   22+.Li, r0
.endm

.macro take_word word, link, last
        .if     \word >= 11
        each    4, \link 22+.Li, 4*\word-42+.Li
        .else
        each    4, stored_byte \link, \word
        .endif
        \last   r30, r1
.endm

/* Starts from the last column's carry, with r31 added, taken off or neither. A negative term is a
   word to take off. */
.macro column word, overflow, terms:vararg
        .if     \overflow > 0
        add     r30, r31
        .elseif \overflow < 0
        sub     r30, r31
        .endif
        mov     r22, r30
        lsl     r30
        sbc     r30, r30
        each    3, mov 23+.Li, r30
        take_word \word, add_link, adc
        .ifnb   \terms
        .irp    term, \terms
        .if     \term < 0
        take_word (-(\term)), sub_link, sbc
        .else
        take_word \term, add_link, adc
        .endif
        .endr
        .endif
        each    4, std Y+4*\word+.Li, 22+.Li
.endm

function csprop_p256_square
entry csprop_p256_secret_square
        start_product
        movw    r30, r22
        call    csprop_square_128
        adiw    r28, 32
        call    csprop_square_128
        adiw    r28, 32
        call    csprop_distance_128
        each    16, std Y+32+.Li, 2+.Li
        movw    r26, r28
        adiw    r26, 32
        call    csprop_square_128
        ldi     r24, 0xff
        jmp     .Ljoin

function csprop_p256_multiply
entry csprop_p256_secret_multiply
        start_product
        movw    r30, r20
        call    csprop_product_128
        adiw    r28, 32
        adiw    r30, 16
        call    csprop_product_128
        adiw    r28, 32
        sbiw    r30, 16
        call    csprop_distance_128
        each    16, std Y+48+.Li, 2+.Li
        mov     r23, r24
        movw    r30, r26
        sbiw    r30, 32
        call    csprop_distance_128
        each    16, std Y+32+.Li, 2+.Li
        eor     r24, r23
        com     r24
        push    r24
        movw    r26, r28
        adiw    r26, 32
        movw    r30, r28
        adiw    r30, 48
        call    csprop_product_128
        pop     r24

/* Adds the low and high products 16 bytes up. It adds the middle one there too, or takes it off if
   r24 is all ones. The sum of the two inner quarters is needed twice, and r23 gathers the carries. */
.Ljoin: movw    r30, r28
        move_y  -64
        each    16, inner_quarters
        clr     r23
        rol     r23
        each    16, with_first_quarter
        adc     r2, r23
        each    15, adc 3+.Li, ZERO
        adc     r23, ZERO
        each    16, with_last_quarter
        adc     r23, ZERO
        mov     r0, r24
        lsl     r0
        each    32, with_middle
        adc     r23, r24
        movw    r2, r14
        movw    r4, r16
        mov     r24, r23
        lsl     r24
        sbc     r24, r24
        each    16, ldd 6+.Li, Y+48+.Li
        add     r6, r23
        each    15, adc 7+.Li, r24

/* The top column goes first. r31 is the multiple of 2^256 that is nearest to it, which the others
   take in as they go. So the result is within about 2^255 of zero, and needs the prime once at most. */
        clr     r1
        clr     r30
        column  7, 0,   15, 15, 15, 8, -10, -11, -12, -13
        lsl     r25
        sbc     r26, r26
        mov     r31, r30
        sub     r31, r26
        clr     r30
        column  0, 1,   8, 9, -11, -12, -13, -14
        column  1, 0,   9, 10, -12, -13, -14, -15
        column  2, 0,   10, 11, -13, -14, -15
        column  3, -1,  11, 11, 12, 12, 13, -15, -8, -9
        column  4, 0,   12, 12, 13, 13, 14, -9, -10
        column  5, 0,   13, 13, 14, 14, 15, -10, -11
        column  6, -1,  14, 14, 14, 15, 15, 13, -8, -9
        column  7, 1
        add     r30, r26
        mov     r24, r30
        mov     r25, r30
        andi    r25, 1
        movw    r30, r28
        subi    r30, lo8(-128)
        sbci    r31, hi8(-128)
        ld      r27, Z+
        ld      r26, Z
        each    32, copy_with_prime
        close_frame 130
        restore_registers
        ret

.macro of_operands link
        ld      r18, X+
        ld      r0, Z+
        \link   r18, r0
        std     Y+.Li, r18
.endm

.macro start_sum link
        movw    r26, r22
        movw    r30, r20
        movw    r22, r28
        movw    r28, r24
        each    32, of_operands \link
.endm

.macro compare_link byte, with
        .if     .Li
        cpc     \byte, \with
        .else
        cp      \byte, \with
        .endif
.endm

.macro beside_prime
        ldd     r0, Y+.Li
        prime_byte compare_link, r0
.endm

.macro result_with_prime link
        ldd     r0, Y+.Li
        prime_byte \link, r0
        std     Y+.Li, r0
.endm

/* Corrects the result by the prime if r24 is all ones. */
.macro finish_sum link
        mov     r25, r24
        andi    r25, 1
        each    32, result_with_prime \link
        movw    r28, r22
        ret
.endm

function csprop_p256_add
entry csprop_p256_secret_add
        start_sum add_link
        clr     r19
        rol     r19
        ldi     r24, 0xff
        ldi     r25, 1
        each    32, beside_prime
        sbc     r19, r1
        sbc     r24, r24
        com     r24
        finish_sum sub_link

function csprop_p256_subtract
entry csprop_p256_secret_subtract
        start_sum sub_link
        sbc     r24, r24
        finish_sum add_link

#endif
