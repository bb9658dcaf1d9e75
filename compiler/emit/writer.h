// Writes the lines of a body, as plain text or escaped for JSON. Bodies are most of a record, and
// most of their lines need no escape but for the newline, so they are not searched for one.
#pragma once

#include "compiler/emit/emitter.h"

enum { WRITER_INDENT = 4 };

typedef struct {
    const Emitter *emitter;
    Buffer *out;
    size_t margin;       // in levels of indentation
    bool is_inside_loop; // a CUDA kernel's body is, so it ends a thread's work with `continue`
    bool is_json;
    char newline[2];
} Writer;

// Indents a line of up to `room` bytes.
static inline char *writer_begin_line(const Writer *writer, size_t depth, size_t room) {
    size_t spaces = WRITER_INDENT * (writer->margin + depth);
    return pen_spaces(buffer_reserve(writer->out, spaces + room), spaces, SIMD_BYTES);
}

// For a line that has nothing to escape.
static inline void writer_end_line(const Writer *writer, char *pen) {
    Buffer *out = writer->out;
    size_t length = (size_t)(pen - out->data) + 1 + writer->is_json;
    memcpy(pen, writer->newline, sizeof writer->newline);
    out->length = length;
}

// For a line that was appended to the buffer, and may hold anything from `start` on.
static inline void writer_end_any_line(const Writer *writer, size_t start) {
    Buffer *out = writer->out;
    if (writer->is_json && !json_is_plain((Str){out->data + start, out->length - start})) {
        json_escape_from(out, start);
    }
    writer_end_line(writer, buffer_reserve(out, sizeof writer->newline));
}
