// Embeds farm_math.cuh. header.h declares it.

        .section .rodata
        .globl PLAIN_HEADER
PLAIN_HEADER:
        .incbin "compiler/plain/farm_math.cuh"
        .byte 0

        .section .note.GNU-stack, "", %progbits
