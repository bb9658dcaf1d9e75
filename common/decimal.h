// Writes unsigned numbers in decimal, for the places where printf would be too slow.
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { DECIMAL_MAX_DIGITS = 20 };

// Writes the digits, and returns how many there are.
static inline size_t decimal_write(char *out, uint64_t value) {
    size_t count = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10) {
        count++;
    }
    for (size_t i = count; i > 0; value /= 10) {
        out[--i] = (char)('0' + value % 10);
    }
    return count;
}
