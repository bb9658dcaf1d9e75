// Embeds the grammar texts of generator/library/: a path and a text for each, all ended by NUL,
// and then an empty path and padding (see common/str.h).

        .section .rodata
        .globl SYNTH_LIBRARY
SYNTH_LIBRARY:
        .irp path, SYNTH_LIBRARY_PATHS
        .asciz "\path"
        .incbin "generator/library/\path"
        .byte 0
        .endr
        .zero 128

        .section .note.GNU-stack, "", %progbits
