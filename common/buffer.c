#include "common/buffer.h"

#include "common/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 256 };

void buffer_grow(Buffer *buffer, size_t extra) {
    size_t capacity = buffer->capacity ? buffer->capacity : FIRST_CAPACITY;
    while (extra >= capacity - buffer->length) {
        capacity *= 2;
    }
    buffer->data = memory_resize(buffer->data, capacity + STR_PADDING);
    buffer->capacity = capacity;
}

void buffer_append_repeated(Buffer *buffer, char byte, size_t count) {
    memset(buffer_reserve(buffer, count), byte, count);
    buffer->length += count;
}

void buffer_append_unsigned(Buffer *buffer, uint64_t value) {
    buffer->length += decimal_write(buffer_reserve(buffer, DECIMAL_MAX_DIGITS), value);
}

void buffer_append_hex(Buffer *buffer, uint64_t value, unsigned digits) {
    char *out = buffer_reserve(buffer, digits);
    buffer->length += digits;
    for (; digits > 0; value >>= 4) {
        out[--digits] = "0123456789abcdef"[value & 15];
    }
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    if (length <= 0) {
        return;
    }
    va_start(arguments, format);
    vsnprintf(buffer_reserve(buffer, (size_t)length + 1), (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer->length += (size_t)length;
}

const char *buffer_cstring(Buffer *buffer) {
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}
