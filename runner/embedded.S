// Embeds the host program and the texts of runner/prelude/. runner/embedded.h declares them.

        .macro embed name, path
        .globl \name, \name\()_END
\name:  .incbin "\path"
\name\()_END:
        .byte 0
        .endm

        .section .rodata
        embed RUNNER_HOST, HOST_PATH
        embed RUNNER_MATH, "runner/prelude/math.hpp"
        embed RUNNER_CUDA, "runner/prelude/cuda.hpp"
        embed RUNNER_INTRINSICS, "runner/prelude/intrinsics.hpp"
        embed RUNNER_ENTRY, "runner/prelude/entry.hpp"

        .section .note.GNU-stack, "", %progbits
