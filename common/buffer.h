// A growing run of bytes. A zeroed Buffer is empty and ready.
#pragma once

#include "common/decimal.h"
#include "common/hints.h"
#include "common/str.h"

#include <stdint.h>

typedef struct {
    char *data;
    size_t length;
    size_t capacity;
} Buffer;

#define BUFFER_LITERAL(buffer, literal) buffer_append(buffer, STR(literal))

RARE void buffer_grow(Buffer *buffer, size_t extra);

// Where `extra` more bytes can be written, and STR_PADDING beyond them as scratch. The caller adds
// what it wrote to `length`.
static inline char *buffer_reserve(Buffer *buffer, size_t extra) {
    if (extra >= buffer->capacity - buffer->length) {
        buffer_grow(buffer, extra);
    }
    return buffer->data + buffer->length;
}

static inline void buffer_append(Buffer *buffer, Str text) {
    if (text.length > 0) {
        memcpy(buffer_reserve(buffer, text.length), text.data, text.length);
        buffer->length += text.length;
    }
}

// Quicker for a word (common/str.h): most are moved whole, whatever their length.
static inline void buffer_append_word(Buffer *buffer, Str word) {
    if (word.length > STR_WORD) {
        buffer_append(buffer, word);
        return;
    }
    memcpy(buffer_reserve(buffer, STR_WORD), word.data, STR_WORD);
    buffer->length += word.length;
}

static inline void buffer_append_char(Buffer *buffer, char byte) {
    *buffer_reserve(buffer, 1) = byte;
    buffer->length++;
}

static inline void buffer_append_cstring(Buffer *buffer, const char *text) {
    buffer_append(buffer, str_from(text));
}

static inline Str buffer_text(const Buffer *buffer) {
    return (Str){buffer->data ? buffer->data : "", buffer->length};
}

static inline void buffer_clear(Buffer *buffer) {
    buffer->length = 0;
}

void buffer_append_repeated(Buffer *buffer, char byte, size_t count);
void buffer_append_unsigned(Buffer *buffer, uint64_t value);

// The low `digits` hexadecimal digits, in lower case.
void buffer_append_hex(Buffer *buffer, uint64_t value, unsigned digits);

// Convenient and slow: keep it off the per-record path.
void buffer_printf(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

// The contents as a C string, valid until the buffer next changes.
const char *buffer_cstring(Buffer *buffer);
void buffer_free(Buffer *buffer);
