// Range rules of vectors, matrices, rotations and transforms.
#include "generator/program/expr.h"
#include "generator/program/range_rules.h"

#include <math.h>

// Rounding can carry the dot product of unit vectors just past one.
static const double ALMOST_ONE = 1.001;

static bool is_unit(const Expr *expr) {
    return (expr->range.flags & RANGE_UNIT) != 0;
}

static double components(Type type) {
    return type.kind == TYPE_MATRIX ? type.rows * type.columns : type.rows;
}

static double longest(const Expr *vector) {
    return is_unit(vector) ? ALMOST_ONE
                           : range_magnitude(vector->range) * sqrt(components(vector->type));
}

bool rule_unit(Expr *call) {
    call->range = range_of(-1, 1);
    call->range.flags = RANGE_UNIT;
    return true;
}

bool rule_of_unit(Expr *call) {
    return is_unit(call->operands[0]) && rule_unit(call);
}

bool rule_normalize(Expr *call) {
    const Expr *vector = expr_definition(call->operands[0]);
    bool is_rescaled =
        expr_is(vector, OP_DIVIDE) ||
        (expr_is(vector, OP_MULTIPLY) && (vector->operands[0]->type.kind == TYPE_SCALAR ||
                                          vector->operands[1]->type.kind == TYPE_SCALAR));
    // A product of rotations is renormalised against drift.
    bool drifts = call->type.kind == TYPE_QUATERNION && expr_is(vector, OP_MULTIPLY);
    return (drifts || !is_unit(call->operands[0])) && !is_rescaled && rule_unit(call);
}

bool rule_length(Expr *call) {
    call->range = range_of(0, longest(call->operands[0]));
    return !is_unit(call->operands[0]);
}

bool rule_length_squared(Expr *call) {
    double length = longest(call->operands[0]);
    call->range = range_of(0, length * length);
    return !is_unit(call->operands[0]);
}

// Whether `product` is a cross product of `vector`, and so at right angles to it.
static bool is_perpendicular(const Expr *product, const Expr *vector) {
    product = expr_definition(product);
    return product->kind == EXPR_OPERATION && product->operation->rule == rule_bilinear &&
           (product->operands[0]->hash == vector->hash ||
            product->operands[1]->hash == vector->hash);
}

bool rule_dot(Expr *call) {
    const Expr *a = call->operands[0];
    const Expr *b = call->operands[1];
    if (a->hash == b->hash) {
        return rule_length_squared(call);
    }
    call->range = range_around_zero(longest(a) * longest(b));
    if (a->range.low >= 0 && b->range.low >= 0) {
        call->range.low = 0;
    }
    return !is_perpendicular(a, b) && !is_perpendicular(b, a);
}

bool rule_linear(Expr *call) {
    call->range =
        range_around_zero(call->operation->high * range_magnitude(call->operands[0]->range));
    return true;
}

bool rule_bilinear(Expr *call) {
    rule_linear(call);
    call->range = range_multiply(call->range, call->operands[1]->range);
    return true;
}

bool rule_multiply_components(Expr *call) {
    const Expr *a = call->operands[0];
    const Expr *b = call->operands[1];
    call->range = a->hash == b->hash ? range_square(a->range) : range_multiply(a->range, b->range);
    return true;
}

bool rule_outer(Expr *call) {
    call->range = range_multiply(call->operands[0]->range, call->operands[1]->range);
    if (call->operands[0]->hash == call->operands[1]->hash) {
        call->range.flags = RANGE_SYMMETRIC;
    }
    return true;
}

bool rule_position(Expr *call) {
    call->range = range_of(0, call->operands[0]->type.rows - 1);
    return true;
}

bool rule_gather(Expr *call) {
    Range range = call->operands[0]->range;
    for (size_t i = 1; i < call->count; i++) {
        range = range_join(range, call->operands[i]->range);
    }
    call->range = range_of(range.low, range.high);
    // Taking out what has just been put in.
    return call->count > 1 || expr_definition(call->operands[0])->kind != EXPR_CONSTRUCT ||
           call->operation == operation_at(OP_MIN) || call->operation == operation_at(OP_MAX);
}

bool rule_diagonal(Expr *call) {
    call->range = range_join(call->operands[0]->range, range_of(0, 0));
    call->range.flags = RANGE_SYMMETRIC;
    return true;
}

bool rule_transpose(Expr *call) {
    call->range = call->operands[0]->range;
    const Expr *matrix = expr_definition(call->operands[0]);
    bool is_skew = matrix->kind == EXPR_OPERATION && matrix->operation->rule == rule_linear;
    return !(call->range.flags & RANGE_SYMMETRIC) && !is_skew;
}

// Outer products are singular, and skew matrices have no trace either.
static bool is_degenerate(const Expr *matrix) {
    matrix = expr_definition(matrix);
    return matrix->kind == EXPR_OPERATION &&
           (matrix->operation->rule == rule_outer || matrix->operation->rule == rule_linear);
}

bool rule_trace(Expr *call) {
    const Expr *matrix = call->operands[0];
    call->range = range_multiply(matrix->range, range_of(matrix->type.rows, matrix->type.rows));
    return !is_degenerate(matrix);
}

// Hadamard's bound for a minor of `size` rows.
static double largest_minor(const Expr *matrix, int size) {
    double bound = 1;
    for (int i = 0; i < size; i++) {
        bound *= range_magnitude(matrix->range) * sqrt(size);
    }
    return bound;
}

bool rule_determinant(Expr *call) {
    const Expr *matrix = call->operands[0];
    call->range = range_around_zero(largest_minor(matrix, matrix->type.rows));
    return !is_degenerate(matrix);
}

// A test of the determinant leaves its least magnitude in the matrix's gap.
bool rule_inverse(Expr *call) {
    const Expr *matrix = call->operands[0];
    if (matrix->range.gap <= 0) {
        return false;
    }
    call->range =
        range_around_zero(largest_minor(matrix, matrix->type.rows - 1) / matrix->range.gap);
    return true;
}

bool rule_factors(Expr *call) {
    call->range = range_around_zero(greater(1, longest(call->operands[0])));
    return !is_degenerate(call->operands[0]);
}

bool rule_eigen(Expr *call) {
    return (call->operands[0]->range.flags & RANGE_SYMMETRIC) && rule_factors(call);
}

// As in rotating by q and then by its inverse.
static bool turns_back(const Expr *call) {
    const Expr *inner = expr_definition(call->operands[1]);
    return inner->kind == EXPR_OPERATION && inner->operation->rule == call->operation->rule &&
           inner->operands[0]->hash == call->operands[0]->hash;
}

bool rule_rotate(Expr *call) {
    const Expr *vector = call->operands[1];
    call->range = is_unit(vector) ? vector->range : range_around_zero(longest(vector));
    return !turns_back(call) &&
           (call->operands[0]->type.kind == TYPE_TRANSFORM || is_unit(call->operands[0]));
}

bool rule_rigid(Expr *call) {
    call->range = range_around_zero(range_magnitude(call->operands[0]->range) +
                                    sqrt(3) * range_magnitude(call->operands[1]->range));
    return call->operands[0]->hash != call->operands[1]->hash;
}
