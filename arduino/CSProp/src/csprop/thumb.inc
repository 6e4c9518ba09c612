/* What every file of ARMv6-M kernels starts with. A function has a section of its own, so that it
   is linked only if it is called. */
        .syntax unified
        .cpu    cortex-m0plus
        .thumb

.macro entry name
        .global \name
        .type   \name, %function
        .thumb_func
\name:
.endm

.macro function name
        .section .text.\name, "ax", %progbits
        entry   \name
.endm
