// A file's text as Python reads it, and the way out of the compiler when the file is refused.
//
// A refusal jumps straight back to the compiler's entry point. Nothing leaks on the way, because
// every stage allocates only from the module's arena or from buffers that the compiler owns.
#pragma once

#include "common/arena.h"
#include "compiler/diagnostic.h"

#include <setjmp.h>

typedef struct {
    const char *name;            // as Warp's comments quote it
    const char *path;            // as messages do, if that is different
    uint16_t number;             // among the files of its program
    Str text;                    // UTF-8 with \n line ends, ending in a newline and then a NUL
    const uint32_t *line_starts; // from line 1; one more entry marks the end
    uint32_t line_count;
    bool is_plain;            // nothing but printable ASCII, tabs and newlines
    bool has_trailing_blanks; // some line after the first ends in a space or a tab
    Diagnostic *diagnostic;   // a refusal is written here...
    jmp_buf *refused;         // ...and then jumps here
} Source;

// Fills in the text and its lines; the caller has set the other fields.
void source_load(Source *source, Str bytes, Arena *arena);

// Without its newline.
static inline Str source_line(const Source *source, uint32_t line) {
    uint32_t start = source->line_starts[line];
    return (Str){source->text.data + start, source->line_starts[line + 1] - start - 1};
}

// The program is wrong.
_Noreturn void source_reject(const Source *source, uint32_t offset, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// The program may be right, but farm cannot promise Warp's text for it.
_Noreturn void source_unsupported(const Source *source, uint32_t offset, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
