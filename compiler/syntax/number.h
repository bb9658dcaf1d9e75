// Python's numbers: bool, int and float, and the way Python prints them.
#pragma once

#include "common/buffer.h"

// Wide enough for every int64 and uint64 and for their negations. Larger ints are refused.
__extension__ typedef __int128 Integer;
#define INTEGER_LIMIT ((Integer)UINT64_MAX)

typedef enum { NUMBER_BOOL, NUMBER_INT, NUMBER_FLOAT } NumberKind;

// An int is kept as sign and magnitude, so that a Number needs no more than ordinary alignment.
typedef struct {
    NumberKind kind;
    bool is_negative;
    union {
        uint64_t magnitude;
        double real;
    };
} Number;

static inline Number number_bool(bool value) {
    return (Number){.kind = NUMBER_BOOL, .magnitude = value};
}

static inline Number number_int(Integer value) {
    return (Number){NUMBER_INT, value < 0, .magnitude = (uint64_t)(value < 0 ? -value : value)};
}

static inline Number number_float(double value) {
    return (Number){.kind = NUMBER_FLOAT, .real = value};
}

// Of a bool or an int.
static inline Integer number_integer(Number number) {
    return number.is_negative ? -(Integer)number.magnitude : (Integer)number.magnitude;
}

static inline double number_real(Number number) {
    return number.kind == NUMBER_FLOAT ? number.real : (double)number_integer(number);
}

static inline Number number_negated(Number number) {
    return number.kind == NUMBER_FLOAT ? number_float(-number.real)
                                       : number_int(-number_integer(number));
}

static inline bool number_is_true(Number number) {
    return number_real(number) != 0;
}

// 10 to the power of 0 to 22, which doubles hold exactly.
double number_power_of_ten(int exponent);

// As Python's str() does: `True`, `-3`, `0.1`, `1e-07`, `inf`.
void number_append(Buffer *out, Number number);
