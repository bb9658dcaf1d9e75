// Embeds the Python half of `farm verify`, so that the executable needs no other file. VERIFY_SCRIPTS
// is a path and a text for each, all ended by NUL, and then an empty path.

        .section .rodata
        .globl VERIFY_SCRIPTS
VERIFY_SCRIPTS:
        .irp path, VERIFY_SCRIPT_PATHS
        .asciz "\path"
        .incbin "verifier/\path"
        .byte 0
        .endr
        .byte 0

        .section .note.GNU-stack, "", %progbits
