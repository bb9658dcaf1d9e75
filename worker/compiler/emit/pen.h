// Writes lines through a bare pointer, for the code that makes up most of the output. Room is
// reserved once for a line, and short texts are moved whole, without a branch on their length.
#pragma once

#include "common/arena.h"
#include "common/buffer.h"

enum { PEN_WORD = 32, PEN_INDENT = 4 };

#define PEN_LITERAL(pen, literal) pen_write(pen, STR(literal))

static inline char *pen_write(char *pen, Str text) {
    return (char *)memcpy(pen, text.data, text.length) + text.length;
}

// For text that may be read past its end, as that in an arena may. `move` is a constant of at most
// ARENA_SLACK, and should be more than the usual length.
static inline char *pen_write_padded(char *pen, Str text, size_t move) {
    memcpy(pen, text.data, move);
    return text.length <= move ? pen + text.length : pen_write(pen, text);
}

static inline char *pen_spaces(char *pen, size_t count, size_t move) {
    memset(pen, ' ', move);
    return count <= move ? pen + count : (char *)memset(pen, ' ', count) + count;
}

// Indents a line of up to `room` bytes.
static inline char *pen_begin(Buffer *out, size_t depth, size_t room) {
    char *pen = buffer_reserve(out, PEN_INDENT * depth + room + ARENA_SLACK);
    return pen_spaces(pen, PEN_INDENT * depth, PEN_WORD);
}

static inline void pen_end(Buffer *out, const char *pen) {
    out->length = (size_t)(pen - out->data);
}
