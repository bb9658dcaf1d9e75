// What the files that hold the rows of the table of built-ins have in common.
#pragma once

#include "language/builtin_table.h"
#include "language/type.h"

#define BIT(scalar) (1U << SCALAR_##scalar)
#define ROW(text, ...)                                                                             \
    { .signature = text, .scalars = __VA_ARGS__ }
#define BY(which) .rule = RULE_##which

enum {
    ANY = 0,
    WORDS = BIT(INT32) | BIT(UINT32) | BIT(INT64) | BIT(UINT64),
    INTEGERS = WORDS | BIT(INT8) | BIT(UINT8) | BIT(INT16) | BIT(UINT16),
    FLOATS = BIT(FLOAT16) | BIT(FLOAT32) | BIT(FLOAT64) | BIT(BFLOAT16),
    NUMBERS = INTEGERS | FLOATS,
    SCALARS = NUMBERS | BIT(BOOL),
    ATOMIC = WORDS | BIT(FLOAT32) | BIT(FLOAT64),

    NO_ADJOINT = CALL_NO_ADJOINT,
    TAKES_RESULT = CALL_ADJOINT_TAKES_RESULT,
    MACRO = CALL_NO_NAMESPACE | CALL_NO_ADJOINT,
};

BuiltinRows builtin_geometry_rows(void);
BuiltinRows builtin_tile_rows(void);
