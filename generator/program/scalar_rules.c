// Range rules of operators and scalar functions.
#include "generator/program/expr.h"
#include "generator/program/range_rules.h"

#include <math.h>

static const double LEAST_DIVISOR = 1e-13;

// Beyond this, a float has too few digits left for its phase or fraction to mean anything.
static const double LARGEST_PERIODIC = 2e3;

enum { CHAIN_DEPTH = 4 };

static Range operand(const Expr *call, int index) {
    return call->operands[index]->range;
}

static bool give(Expr *call, Range range) {
    call->range = range;
    return true;
}

static bool is_point(Range range, double value) {
    return range.low == value && range.high == value;
}

static bool has_both_signs(Range range) {
    return range.low < 0 && range.high > 0;
}

// Whether `part` is among the terms, or the factors, of which `whole` is made.
static bool chain_has(const Expr *whole, const Expr *part, Binding chain, int depth) {
    if (whole->hash == part->hash) {
        return true;
    }
    whole = expr_definition(whole);
    if (depth == 0 || whole->kind != EXPR_OPERATION || whole->operation->binding != chain) {
        return false;
    }
    return chain_has(whole->operands[0], part, chain, depth - 1) ||
           chain_has(whole->operands[1], part, chain, depth - 1);
}

// As in (a + b) - a, or a * b / b.
static bool repeats_itself(const Expr *call) {
    Binding chain = call->operation->binding;
    return chain_has(call->operands[0], call->operands[1], chain, CHAIN_DEPTH) ||
           chain_has(call->operands[1], call->operands[0], chain, CHAIN_DEPTH);
}

// As in (x * 2.0) * 3.0, which a person would fold.
static bool stacks_literals(const Expr *call) {
    for (int side = 0; side < 2; side++) {
        const Expr *inner = expr_definition(call->operands[1 - side]);
        if (call->operands[side]->kind == EXPR_LITERAL && inner->kind == EXPR_OPERATION &&
            inner->operation->binding == call->operation->binding && inner->count == 2 &&
            type_is_float(call->type) &&
            (expr_is_number(inner->operands[0]) || expr_is_number(inner->operands[1]))) {
            return expr_is_number(call->operands[side]);
        }
    }
    return false;
}

bool rule_logic(Expr *call) {
    return give(call, range_of(0, 1));
}

bool rule_order(Expr *call) {
    Range a = operand(call, 0);
    Range b = operand(call, 1);
    // Integers can also differ in outcome by being equal.
    if (!type_is_float(call->operands[0]->type)) {
        bool splits_above = expr_is(call, OP_LESS_EQUAL) || expr_is(call, OP_GREATER);
        b = range_add(b, splits_above ? range_of(0.5, 0.5) : range_of(-0.5, -0.5));
    }
    return range_overlaps(a, b) && give(call, range_of(0, 1));
}

bool rule_equality(Expr *call) {
    Range a = operand(call, 0);
    Range b = operand(call, 1);
    return a.high >= b.low && b.high >= a.low && give(call, range_of(0, 1));
}

static bool is_worth_summing(const Expr *call) {
    return !is_point(operand(call, 0), 0) && !is_point(operand(call, 1), 0) &&
           !expr_is(call->operands[1], OP_NEGATE) && !repeats_itself(call) &&
           !stacks_literals(call);
}

bool rule_add(Expr *call) {
    return is_worth_summing(call) && give(call, range_add(operand(call, 0), operand(call, 1)));
}

bool rule_subtract(Expr *call) {
    return is_worth_summing(call) &&
           give(call, range_add(operand(call, 0), range_negate(operand(call, 1))));
}

static bool multiply_composites(Expr *call) {
    const Expr *a = call->operands[0];
    const Expr *b = call->operands[1];
    if (a->type.kind == TYPE_TRANSFORM) {
        return rule_rigid(call);
    }
    if (a->type.kind == TYPE_QUATERNION && (a->range.flags & b->range.flags & RANGE_UNIT)) {
        return rule_unit(call);
    }
    double terms = a->type.rows;
    Range range = range_multiply(range_multiply(a->range, b->range), range_of(terms, terms));
    return give(call, a->type.kind == TYPE_QUATERNION ? range_around_zero(range_magnitude(range))
                                                      : range);
}

bool rule_multiply(Expr *call) {
    const Expr *a = call->operands[0];
    const Expr *b = call->operands[1];
    if (a->type.kind != TYPE_SCALAR && b->type.kind != TYPE_SCALAR) {
        return multiply_composites(call);
    }
    for (int i = 0; i < 2; i++) {
        const Expr *factor = call->operands[i];
        if (is_point(factor->range, 0) ||
            (factor->kind == EXPR_LITERAL && factor->range.low == 1)) {
            return false;
        }
    }
    if (stacks_literals(call)) {
        return false;
    }
    if (a->hash == b->hash) {
        return give(call, range_square(a->range));
    }
    // c * x * x has the sign of c.
    if (expr_is(a, OP_MULTIPLY) && a->operands[1]->hash == b->hash) {
        return give(call, range_multiply(operand(a, 0), range_square(b->range)));
    }
    Range range = range_multiply(a->range, b->range);
    range.flags |= (a->range.flags | b->range.flags) & RANGE_SYMMETRIC;
    return give(call, range);
}

// Whether `divisor` is the length of `vector`, perhaps kept away from zero.
static bool is_length_of(const Expr *divisor, const Expr *vector) {
    divisor = expr_definition(divisor);
    if (expr_is(divisor, OP_MAX) || (expr_is(divisor, OP_ADD) && operand(divisor, 1).low > 0)) {
        divisor = expr_definition(divisor->operands[0]);
    }
    return expr_is(divisor, OP_LENGTH) && divisor->operands[0]->hash == vector->hash;
}

bool rule_divide(Expr *call) {
    Range a = operand(call, 0);
    Range b = operand(call, 1);
    if (range_least_magnitude(b) < LEAST_DIVISOR || is_point(b, 1) || stacks_literals(call) ||
        (call->operation->binding == BINDS_PRODUCT && repeats_itself(call))) {
        return false;
    }
    if (!type_is_float(call->type)) {
        // C and Python round a negative quotient differently.
        Range range = range_of(floor(a.low / b.high), floor(a.high / b.low));
        return a.low >= 0 && b.low > 0 && range.high > 0 &&
               give(call, range_with_slack(range, a.slack));
    }
    bool is_direction = is_length_of(call->operands[1], call->operands[0]);
    return give(call, is_direction ? range_of(-1, 1) : range_divide(a, b));
}

bool rule_remainder(Expr *call) {
    Range a = operand(call, 0);
    Range b = operand(call, 1);
    if (a.low < 0 || b.low <= 0 || a.high < b.low) {
        return false;
    }
    if (type_is_float(call->type)) {
        return a.high < LARGEST_PERIODIC && give(call, range_of(0, b.high));
    }
    Range range = range_of(0, lesser(a.high, b.high - 1));
    return give(call, b.slack == SLACK_UNKNOWN ? range : range_with_slack(range, b.slack - 1));
}

bool rule_negate(Expr *call) {
    return give(call, range_negate(operand(call, 0)));
}

bool rule_invert(Expr *call) {
    return give(call, range_add(range_negate(operand(call, 0)), range_of(-1, -1)));
}

// The least value of the form 2^k - 1 that is not below `value`.
static double all_ones(double value) {
    uint64_t bits = (uint64_t)lesser(value, 4e18);
    return bits == 0 ? 0 : (double)(UINT64_MAX >> __builtin_clzll(bits));
}

bool rule_bit_and(Expr *call) {
    Range a = operand(call, 0);
    Range b = operand(call, 1);
    if (a.low < 0 || b.low < 0) {
        return (a.low >= 0 || b.low >= 0) && give(call, range_of(0, a.low < 0 ? b.high : a.high));
    }
    bool keeps_all = b.low == b.high && b.high == all_ones(b.high) && a.high <= b.high;
    bool keeps_none = b.low == b.high && ((uint64_t)b.low & (uint64_t)all_ones(a.high)) == 0;
    Range range = range_min(a, b);
    range.low = 0;
    return !keeps_all && !keeps_none && give(call, range);
}

bool rule_bit_merge(Expr *call) {
    Range a = operand(call, 0);
    Range b = operand(call, 1);
    return a.low >= 0 && b.low >= 0 && a.high > 0 && b.high > 0 && !repeats_itself(call) &&
           give(call, range_of(0, all_ones(greater(a.high, b.high))));
}

static bool shift_factor(const Expr *call, Range *factor) {
    Range count = operand(call, 1);
    int bits = call->type.scalar >= SCALAR_INT64 ? 64 : 32;
    if (operand(call, 0).low < 0 || count.low < 0 || count.high == 0 || count.high >= bits) {
        return false;
    }
    *factor =
        range_of((double)(UINT64_C(1) << (int)count.low), (double)(UINT64_C(1) << (int)count.high));
    return true;
}

bool rule_shift_left(Expr *call) {
    Range factor;
    return shift_factor(call, &factor) && give(call, range_multiply(operand(call, 0), factor));
}

bool rule_shift_right(Expr *call) {
    Range factor;
    Range a = operand(call, 0);
    return shift_factor(call, &factor) && a.high >= factor.low &&
           give(call, range_with_slack(range_of(0, floor(a.high / factor.low)), a.slack));
}

static bool is_contest(const Expr *call) {
    return range_overlaps(operand(call, 0), operand(call, 1)) &&
           !(call->operands[1]->is_constant &&
             expr_is_same_operation(expr_definition(call->operands[0]), call) &&
             expr_definition(call->operands[0])->operands[1]->is_constant);
}

bool rule_min(Expr *call) {
    if (call->count == 1) {
        return rule_gather(call);
    }
    return is_contest(call) && give(call, range_min(operand(call, 0), operand(call, 1)));
}

bool rule_max(Expr *call) {
    if (call->count == 1) {
        return rule_gather(call);
    }
    return is_contest(call) && give(call, range_max(operand(call, 0), operand(call, 1)));
}

bool rule_abs(Expr *call) {
    Range x = operand(call, 0);
    return has_both_signs(x) && give(call, range_of(x.gap, range_magnitude(x)));
}

bool rule_clamp(Expr *call) {
    Range x = operand(call, 0);
    Range low = operand(call, 1);
    Range high = operand(call, 2);
    bool cuts_below = x.low < low.high;
    bool cuts_above = x.high > high.low;
    // An index is clamped on both sides out of habit; a float that needs one side takes min or max.
    bool cuts = type_is_float(call->type) ? cuts_below && cuts_above : cuts_below || cuts_above;
    return cuts && x.high > low.low && x.low < high.high &&
           give(call, range_min(range_max(x, low), high));
}

bool rule_select(Expr *call) {
    return give(call, range_join(operand(call, 1), operand(call, 2)));
}

bool rule_lerp(Expr *call) {
    Range ends = range_join(operand(call, 0), operand(call, 1));
    return range_contains(range_of(0, 1), operand(call, 2)) &&
           give(call, range_of(ends.low, ends.high));
}

bool rule_smoothstep(Expr *call) {
    Range from = operand(call, 0);
    Range to = operand(call, 1);
    return to.low - from.high > 1e-3 && range_overlaps(range_join(from, to), operand(call, 2)) &&
           give(call, range_of(0, 1));
}

bool rule_fixed(Expr *call) {
    return give(call, range_of(call->operation->low, call->operation->high));
}

bool rule_sign(Expr *call) {
    bool possible = has_both_signs(operand(call, 0)) && rule_fixed(call);
    call->range.flags = RANGE_WHOLE;
    return possible && !(operand(call, 0).flags & RANGE_WHOLE);
}

bool rule_copy_sign(Expr *call) {
    return has_both_signs(operand(call, 1)) &&
           give(call, range_around_zero(range_magnitude(operand(call, 0))));
}

bool rule_nonzero(Expr *call) {
    return range_least_magnitude(operand(call, 0)) == 0 && give(call, range_of(0, 1));
}

static bool has_fraction_to_drop(Range x) {
    return !(x.flags & RANGE_WHOLE) && x.high - x.low > 1.5;
}

bool rule_rounding(Expr *call) {
    Range x = operand(call, 0);
    call->range =
        call->operation->low == call->operation->high
            ? range_of(trunc(x.low), trunc(x.high))
            : range_of(floor(x.low + call->operation->high), ceil(x.high + call->operation->low));
    call->range.high = greater(call->range.high, floor(x.high + call->operation->high));
    call->range.low = lesser(call->range.low, ceil(x.low + call->operation->low));
    call->range.flags = RANGE_WHOLE;
    return has_fraction_to_drop(x);
}

bool rule_fraction(Expr *call) {
    Range x = operand(call, 0);
    return has_fraction_to_drop(x) && range_magnitude(x) < LARGEST_PERIODIC &&
           give(call, range_of(x.low < 0 ? -1 : 0, x.high > 0 ? 1 : 0));
}

bool rule_root(Expr *call) {
    Range x = operand(call, 0);
    const Expr *under = expr_definition(call->operands[0]);
    bool is_square =
        expr_is(under, OP_MULTIPLY) && under->operands[0]->hash == under->operands[1]->hash;
    return x.low >= 0 && !is_square && !(x.flags & RANGE_WHOLE && x.high <= 1) &&
           give(call, range_of(sqrt(x.low), sqrt(x.high)));
}

bool rule_cube_root(Expr *call) {
    Range x = operand(call, 0);
    double most = greater(1, sqrt(range_magnitude(x)));
    return !(x.flags & RANGE_WHOLE) &&
           give(call, range_of(x.low < 0 ? -most : lesser(x.low, 1), x.high > 0 ? most : 0));
}

bool rule_power(Expr *call) {
    Range base = operand(call, 0);
    Range exponent = operand(call, 1);
    if (base.low < 0 || base.high <= 0 || (base.low == 0 && exponent.low <= 0) ||
        is_point(exponent, 1)) {
        return false;
    }
    Range positive = range_of(greater(base.low, 1e-30), base.high);
    Range logarithm = range_multiply(range_log(positive), exponent);
    if (logarithm.high > 40) {
        return false;
    }
    call->range = range_exp(logarithm);
    call->range.low = base.low == 0 ? 0 : call->range.low;
    return true;
}

bool rule_exp(Expr *call) {
    Range x = operand(call, 0);
    return x.high <= 25 && x.high > -20 && give(call, range_exp(x));
}

bool rule_log(Expr *call) {
    Range x = operand(call, 0);
    double factor = call->operation->high;
    return x.low >= LEAST_DIVISOR &&
           give(call, range_multiply(range_log(x), range_of(factor, factor)));
}

bool rule_scaling(Expr *call) {
    double factor = call->operation->high;
    return give(call, range_multiply(operand(call, 0), range_of(factor, factor)));
}

// A function with the sign of x, and a magnitude of at most `slope` * |x| and at most `limit`.
static Range odd_range(Range x, double slope, double limit) {
    return range_of(greater(lesser(x.low, 0) * slope, -limit),
                    lesser(greater(x.high, 0) * slope, limit));
}

bool rule_sine(Expr *call) {
    Range x = operand(call, 0);
    double size = range_magnitude(x);
    return size < LARGEST_PERIODIC &&
           give(call, size < 3.14 ? odd_range(x, 1, 1) : range_of(-1, 1));
}

bool rule_cosine(Expr *call) {
    double size = range_magnitude(operand(call, 0));
    return size < LARGEST_PERIODIC && give(call, range_of(greater(-1, 1 - size * size / 2), 1));
}

bool rule_odd(Expr *call) {
    Range x = operand(call, 0);
    return range_magnitude(x) <= call->operation->low &&
           give(call, odd_range(x, call->operation->high, INFINITY));
}

bool rule_saturating(Expr *call) {
    const Expr *inner = expr_definition(call->operands[0]);
    bool is_saturated = inner->kind == EXPR_OPERATION && inner->operation->rule == rule_saturating;
    return !is_saturated &&
           give(call, odd_range(operand(call, 0), call->operation->low, call->operation->high));
}

bool rule_sinh(Expr *call) {
    Range x = operand(call, 0);
    return range_magnitude(x) <= 6 &&
           give(call, odd_range(x, 34, range_exp(range_around_zero(range_magnitude(x))).high / 2));
}

bool rule_cosh(Expr *call) {
    double size = range_magnitude(operand(call, 0));
    return size <= 6 && give(call, range_of(1, (range_exp(range_around_zero(size)).high + 1) / 2));
}

bool rule_arc_cosine(Expr *call) {
    return range_magnitude(operand(call, 0)) <= 1 && give(call, range_of(0, 3.1416));
}

bool rule_atomic(Expr *call) {
    // A counter starts at an index and grows by a small step for each thread.
    return give(call, type_is_float(call->type) ? range_around_zero(1e20) : range_of(0, 1e9));
}

bool rule_uniform(Expr *call) {
    if (call->count == 1) {
        return rule_fixed(call);
    }
    Range from = operand(call, 1);
    Range to = operand(call, 2);
    if (!type_is_float(call->type)) {
        Range last = range_add(to, range_of(-1, -1));
        last.low = from.low;
        return from.high < to.low && give(call, last);
    }
    return from.high <= to.low && give(call, range_of(from.low, to.high));
}

bool rule_noise(Expr *call) {
    return range_magnitude(operand(call, 1)) < LARGEST_PERIODIC && rule_fixed(call);
}
