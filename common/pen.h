// Writes text through a bare pointer, for the code that makes most of the output. Room is reserved
// once for many pieces, and a short text is moved whole, without a branch on its length.
#pragma once

#include "common/buffer.h"

#define PEN_LITERAL(pen, literal) pen_write_literal(pen, STR(literal))

static inline char *pen_write(char *pen, Str text) {
    return (char *)memcpy(pen, text.data, text.length) + text.length;
}

// `move` is a constant of at most STR_PADDING, and should be more than the usual length.
static inline char *pen_write_padded(char *pen, Str text, size_t move) {
    memcpy(pen, text.data, move);
    return text.length <= move ? pen + text.length : pen_write(pen, text);
}

// The length is a constant, and is rounded up to what one move takes.
static inline char *pen_write_literal(char *pen, Str literal) {
    size_t length = literal.length;
    return pen_write_padded(pen, literal, length <= 4 ? 4 : length <= 8 ? 8 : 16);
}

static inline char *pen_spaces(char *pen, size_t count, size_t move) {
    memset(pen, ' ', move);
    return count <= move ? pen + count : (char *)memset(pen, ' ', count) + count;
}

// `pen` came from buffer_reserve.
static inline void pen_end(Buffer *out, const char *pen) {
    out->length = (size_t)(pen - out->data);
}
