// Reads and writes one scalar of any of Warp's types, at any alignment.
#pragma once

#include "launch/inputs.h"

size_t number_size(LaunchScalar scalar);

static inline bool number_is_float(LaunchScalar scalar) {
    return scalar >= LAUNCH_FLOAT16;
}

double number_read_float(const uint8_t *place, LaunchScalar scalar);

// A uint64 of 2^63 or more comes out negative.
int64_t number_read_integer(const uint8_t *place, LaunchScalar scalar);

// The value must be within the type's range.
void number_write(uint8_t *place, LaunchScalar scalar, double value);
