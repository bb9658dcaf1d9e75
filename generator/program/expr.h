// Expressions of the kernel being generated. Each knows its type, its range and which value it is.
#pragma once

#include "generator/program/operations.h"
#include "language/type.h"

typedef struct Variable Variable;
typedef struct Function Function;

enum { EXPR_MAX_OPERANDS = 16 };

typedef enum {
    EXPR_LITERAL,
    EXPR_VARIABLE,
    EXPR_OPERATION,
    EXPR_CONSTRUCT, // a cast or a constructor; of a matrix with no operands, the identity
    EXPR_CALL,      // of a helper function
    EXPR_ELEMENT,   // an array and its indices
    EXPR_COMPONENT, // a vector or matrix and its indices
    EXPR_SHAPE,     // an array and an axis
    EXPR_TERNARY,   // condition, then, otherwise
    EXPR_TUPLE,
    EXPR_THREAD, // wp.tid()
} ExprKind;

struct Expr {
    uint8_t kind;
    uint8_t count;
    bool is_constant; // made of literals alone
    bool has_effect;  // draws a random number or changes an array
    uint8_t size;     // how many operations it spells out
    uint32_t hash;    // equal for equal values, however they are spelled
    Type type;
    Range range;
    union {
        Str text;
        const Operation *operation;
        Function *function;
        struct {
            Variable *variable;
            const Expr *value; // what the variable holds, if that is known
        };
    };
    Expr *operands[];
};

static inline bool type_is_float(Type type) {
    return type.scalar >= SCALAR_FLOAT16;
}

static inline bool type_is_scalar(Type type, Scalar scalar) {
    return type_equal(type, type_scalar(scalar));
}

static inline bool expr_is(const Expr *expr, OperationId id) {
    return expr->kind == EXPR_OPERATION && expr->operation == operation_at(id);
}

static inline bool expr_is_same_operation(const Expr *a, const Expr *b) {
    return a->kind == EXPR_OPERATION && a->operation == b->operation && a->count == b->count;
}

// A literal in digits, as opposed to wp.pi.
static inline bool expr_is_number(const Expr *expr) {
    return expr->kind == EXPR_LITERAL && expr->text.data[0] <= '9';
}

// Looks through variables.
static inline const Expr *expr_definition(const Expr *expr) {
    while (expr->kind == EXPR_VARIABLE && expr->value) {
        expr = expr->value;
    }
    return expr;
}
