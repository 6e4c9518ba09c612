/* What every file of AVR kernels starts with. A function has a section of its own, so that it is
   linked only if it is called. Registers are often named by number, so that macros can count. */
#define STACK_LOW 0x3d
#define STACK_HIGH 0x3e
#define FLAGS 0x3f

.macro entry name
        .global \name
        .type   \name, @function
\name:
.endm

.macro function name
        .section .text.\name, "ax", @progbits
        entry   \name
.endm

/* Repeats a statement with .Li from 0 to count - 1. */
.macro each count, statement:vararg
        .set    .Li, 0
        .rept   \count
        \statement
        .set    .Li, .Li + 1
        .endr
.endm

/* Link .Li of a chain of carries. */
.macro add_link to, from
        .if     .Li
        adc     \to, \from
        .else
        add     \to, \from
        .endif
.endm

.macro sub_link to, from
        .if     .Li
        sbc     \to, \from
        .else
        sub     \to, \from
        .endif
.endm

/* r2-r17, and Y. */
.macro save_registers
        each    16, push 2+.Li
        push    r28
        push    r29
.endm

.macro restore_registers
        pop     r29
        pop     r28
        each    16, pop 17-.Li
.endm

.macro move_y distance
        subi    r28, lo8(-(\distance))
        sbci    r29, hi8(-(\distance))
.endm

/* An interrupt must not come between the two halves. One more instruction always runs after
   interrupts are allowed again. */
.macro stack_from_y
        in      r0, FLAGS
        cli
        out     STACK_HIGH, r29
        out     FLAGS, r0
        out     STACK_LOW, r28
.endm

/* Takes room on the stack, and points Y at its first byte. */
.macro open_frame size
        in      r28, STACK_LOW
        in      r29, STACK_HIGH
        move_y  -\size
        stack_from_y
        adiw    r28, 1
.endm

/* The frame ends this far above Y. */
.macro close_frame rest
        move_y  \rest-1
        stack_from_y
.endm
