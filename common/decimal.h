// Writes unsigned numbers in decimal, without a loop for the small ones that number variables and
// lines.
#pragma once

#include <stdint.h>
#include <string.h>

enum { DECIMAL_MAX_DIGITS = 20 };

// Four bytes for each number below 1,000: its three digits, and how many are leading zeros.
extern const char DECIMAL_DIGITS[];

size_t decimal_write_long(char *out, uint64_t value);

// Writes the digits, and returns how many there are. Up to three bytes after them are overwritten.
static inline size_t decimal_write(char *out, uint64_t value) {
    if (value >= 1000) {
        return decimal_write_long(out, value);
    }
    const char *digits = &DECIMAL_DIGITS[4 * value];
    size_t zeros = (size_t)digits[3];
    memcpy(out, digits + zeros, 4);
    return 3 - zeros;
}
