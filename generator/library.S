// Embeds the grammars and the recipes of generator/library/: a path and a text for each, all ended
// by NUL, and then an empty path and padding (see common/str.h).

        .macro embed name, paths:vararg
        .globl \name
\name:
        .irp path, \paths
        .asciz "\path"
        .incbin "generator/library/\path"
        .byte 0
        .endr
        .zero 128
        .endm

        .section .rodata
        embed SYNTH_LIBRARY, SYNTH_LIBRARY_PATHS
        embed SYNTH_RECIPES, SYNTH_RECIPE_PATHS

        .section .note.GNU-stack, "", %progbits
