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

// clang-format off
#define TEN(lead, zeros) lead "0" zeros lead "1" zeros lead "2" zeros lead "3" zeros lead "4" zeros \
                         lead "5" zeros lead "6" zeros lead "7" zeros lead "8" zeros lead "9" zeros
#define NINETY(lead, zeros) TEN(lead "1", zeros) TEN(lead "2", zeros) TEN(lead "3", zeros) \
                            TEN(lead "4", zeros) TEN(lead "5", zeros) TEN(lead "6", zeros) \
                            TEN(lead "7", zeros) TEN(lead "8", zeros) TEN(lead "9", zeros)
#define HUNDRED(lead) TEN(lead "0", "\0") NINETY(lead, "\0")

const char DECIMAL_DIGITS[] =
    TEN("00", "\2") NINETY("0", "\1") HUNDRED("1") HUNDRED("2") HUNDRED("3") HUNDRED("4")
    HUNDRED("5") HUNDRED("6") HUNDRED("7") HUNDRED("8") HUNDRED("9");
// clang-format on

size_t decimal_write_long(char *out, uint64_t value) {
    size_t count = decimal_write(out, value / 1000);
    memcpy(out + count, &DECIMAL_DIGITS[4 * (value % 1000)], 3);
    return count + 3;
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
