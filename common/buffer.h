// A growing run of bytes. A zeroed Buffer is empty and ready.
#pragma once

#include "common/str.h"

#include <stdint.h>

typedef struct {
    char *data;
    size_t length;
    size_t capacity;
} Buffer;

#define BUFFER_LITERAL(buffer, literal) buffer_append(buffer, STR(literal))

void buffer_grow(Buffer *buffer, size_t extra) __attribute__((cold, noinline));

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

enum { DECIMAL_MAX_DIGITS = 20 };

extern const char DECIMAL_DIGITS[];
size_t decimal_write_long(char *out, uint64_t value);

// Writes the digits, and returns how many there are. There must be room for at least four.
static inline size_t decimal_write(char *out, uint64_t value) {
    if (value >= 1000) {
        return decimal_write_long(out, value);
    }
    // Four bytes for each number: its three digits, and how many of them are leading zeros.
    const char *digits = &DECIMAL_DIGITS[4 * value];
    size_t zeros = (size_t)digits[3];
    memcpy(out, digits + zeros, 4);
    return 3 - zeros;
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
