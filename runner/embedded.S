// Embeds the host program and the texts of runner/prelude/. runner/embedded.h declares them.

        .section .rodata
        .globl RUNNER_HOST, RUNNER_HOST_END, RUNNER_PRELUDES, RUNNER_PRELUDES_END
RUNNER_HOST:
        .incbin HOST_PATH
RUNNER_HOST_END:

RUNNER_PRELUDES:
        .irp name, PRELUDE_NAMES
        .asciz "\name"
        .incbin "runner/prelude/\name"
        .byte 0
        .endr
RUNNER_PRELUDES_END:
        .byte 0

        .section .note.GNU-stack, "", %progbits
