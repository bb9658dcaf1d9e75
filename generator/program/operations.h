// What the generator knows about Warp's operators and built-ins beyond their types, which come from
// the compiler's table: the range of the result, and the operands for which a call is safe and has
// a point.
#pragma once

#include "common/str.h"
#include "generator/program/range.h"

typedef struct Expr Expr;
typedef struct Operation Operation;

// Python's order, loosest first.
typedef enum {
    BINDS_TERNARY,
    BINDS_OR,
    BINDS_AND,
    BINDS_NOT,
    BINDS_COMPARISON,
    BINDS_BIT_OR,
    BINDS_BIT_XOR,
    BINDS_BIT_AND,
    BINDS_SHIFT,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_UNARY,
    BINDS_ATOM
} Binding;

// The operations that the generator itself builds or looks for. The others are found by name.
typedef enum {
    OP_OR,
    OP_AND,
    OP_NOT,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_NEGATE,
    OP_INVERT,
    OP_MIN,
    OP_MAX,
    OP_ABS,
    OP_LENGTH,
    OP_SQRT,
    OP_ATOMIC_ADD,
    OP_ATOMIC_SUB,
} OperationId;

typedef enum {
    OPERATION_DRAWS = 1,    // advances a random state
    OPERATION_ATOMIC = 2,   // its first operand is an array, which it changes
    OPERATION_REPEATS = 4,  // equal operands make sense
    OPERATION_COMMUTES = 8, // the order of its two operands does not matter
} OperationFlag;

// Sets `call->range` from the operands. False if the call is unsafe or pointless.
typedef bool RangeRule(Expr *call);

struct Operation {
    Str name; // as in the compiler's table
    RangeRule *rule;
    double low; // the rule's parameters
    double high;
    const char *undoes; // not worth applying to the result of this operation
    Str symbol;         // operators only
    Binding binding;
    uint8_t flags;
};

extern const Operation OPERATIONS[];

static inline const Operation *operation_at(OperationId id) {
    return &OPERATIONS[id];
}

// The comparison with the other outcome.
const Operation *operation_opposite(const Operation *comparison);

// NULL if there is none.
const Operation *operation_named(Str name);
const Operation *operation_infix(Str symbol);
