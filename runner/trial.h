// One launch, with the results that are expected of it.
#pragma once

#include "common/buffer.h"
#include "launch/inputs.h"

typedef struct {
    LaunchInputs inputs;
    const uint8_t *expected; // every array after the launch, one after the other
    size_t result_bytes;
    // For each array, how far each of its floats may be off. NULL: the array must be equal.
    double **allowances;
} Trial;

// `actual` is laid out as `expected`. If they differ, appends to `difference` the array, the index
// and both values, as in "out[3] is 0.5, but should be 1.25".
bool trial_matches(const Trial *trial, const uint8_t *actual, Buffer *difference);

// Whether a kernel that does nothing would fail to match this array.
bool trial_changes(const Trial *trial, size_t array);
