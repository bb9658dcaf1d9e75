// What is known about a value under the launch contract (docs/launch-contract.md).
//
// Ranges steer the generator, so they must be the same on every host: they use only the operations
// that IEEE 754 rounds exactly, and bound exp and log without the C library.
#pragma once

#include "language/contract.h"

#include <stdbool.h>
#include <stdint.h>

// A kernel is proved for every extent N between these.
enum { EXTENT_MIN = 8, EXTENT_MAX = CONTRACT_MOST_EXTENT };

enum { SLACK_UNKNOWN = 100 };

typedef enum {
    RANGE_UNIT = 1,     // a vector or quaternion of length one
    RANGE_WHOLE = 2,    // a float with no fraction
    RANGE_DISTINCT = 4, // an index that no other thread has
    RANGE_SYMMETRIC = 8 // a matrix that equals its transpose
} RangeFlag;

// For a vector or matrix, the bounds hold for every component.
typedef struct {
    double low;
    double high;
    float gap;    // the magnitude is at least this, even if the bounds include zero
    int8_t slack; // an integer is at most N + slack, so -1 makes it a valid index
    uint8_t flags;
} Range;

static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline Range range_of(double low, double high) {
    return (Range){.low = low, .high = high, .slack = SLACK_UNKNOWN};
}

static inline Range range_around_zero(double magnitude) {
    return range_of(-magnitude, magnitude);
}

// An integer from `low` to N + `slack`.
static inline Range range_up_to_extent(int low, int slack) {
    return (Range){.low = low, .high = EXTENT_MAX + slack, .slack = (int8_t)slack};
}

static inline double range_magnitude(Range range) {
    return greater(-range.low, range.high);
}

static inline double range_least_magnitude(Range range) {
    return greater(range.gap, greater(range.low, -range.high));
}

static inline bool range_contains(Range outer, Range inner) {
    return outer.low <= inner.low && inner.high <= outer.high;
}

// Whether either value can exceed the other.
static inline bool range_overlaps(Range a, Range b) {
    return a.high > b.low && b.high > a.low;
}

// The least k for which the value is at most N + k whatever N is.
int range_slack(Range range);
Range range_with_slack(Range range, double slack);

Range range_join(Range a, Range b);
Range range_negate(Range range);
Range range_add(Range a, Range b);
Range range_multiply(Range a, Range b);
Range range_square(Range range);
Range range_min(Range a, Range b);
Range range_max(Range a, Range b);
Range range_exp(Range range);

// These need a divisor away from zero, and an argument above zero.
Range range_divide(Range a, Range b);
Range range_log(Range range);
