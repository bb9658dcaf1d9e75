// IEEE 754 half precision, which C11 has no type for.
#pragma once

#include <math.h>
#include <stdint.h>

enum {
    HALF_FRACTION_BITS = 10,
    HALF_LEAST_EXPONENT = -14,
    HALF_INFINITY = 0x7c00,
    HALF_NAN = 0x7e00,
    HALF_SIGN = 0x8000,
};

// To the nearest, and to even on a tie.
static inline uint16_t half_from(double value) {
    unsigned sign = signbit(value) ? HALF_SIGN : 0;
    if (!(fabs(value) < 0x1p16)) {
        return (uint16_t)(sign | (isnan(value) ? HALF_NAN : HALF_INFINITY));
    }
    int exponent = fabs(value) < 0x1p-14 ? HALF_LEAST_EXPONENT : ilogb(value);
    // The leading one adds 1 to the exponent's field, and so does a fraction that rounds up to 2.
    int digits = (int)rint(ldexp(fabs(value), HALF_FRACTION_BITS - exponent));
    return (uint16_t)(sign + ((exponent - HALF_LEAST_EXPONENT) << HALF_FRACTION_BITS) + digits);
}

static inline double half_value(uint16_t bits) {
    enum { ONE = 1 << HALF_FRACTION_BITS };
    int field = bits % HALF_SIGN / ONE;
    int fraction = bits % ONE;
    double magnitude = field == 0 ? fraction : ldexp(ONE + fraction, field - 1);
    if (field == HALF_INFINITY / ONE) {
        magnitude = fraction ? NAN : INFINITY;
    }
    return ldexp(bits & HALF_SIGN ? -magnitude : magnitude,
                 HALF_LEAST_EXPONENT - HALF_FRACTION_BITS);
}
