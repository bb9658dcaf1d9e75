// What a condition tells about the variables in it.
#include "generator/expand/expander.h"

static const Operation *determinant(void) {
    return operation_named(STR("determinant"));
}

static void narrow(Expander *expander, Variable *variable, Range range) {
    Facts facts = variable->facts;
    facts.range = range;
    state_change_facts(expander, variable, facts);
}

static bool is_current(const Expr *expr) {
    return expr->kind == EXPR_VARIABLE && expr->variable->kind != VARIABLE_CONSTANT &&
           expr->variable->facts.hash == expr->hash;
}

// The magnitude of `expr` is at least `least`. For a determinant, its matrix keeps that bound.
static void assume_magnitude(Expander *expander, const Expr *expr, double least) {
    const Expr *definition = expr_definition(expr);
    if (definition->kind == EXPR_OPERATION && definition->count == 1 &&
        (expr_is(definition, OP_ABS) || definition->operation == determinant())) {
        const Expr *inner = definition->operands[0];
        if (is_current(inner)) {
            Range range = inner->variable->facts.range;
            range.gap = (float)least;
            narrow(expander, inner->variable, range);
        }
        assume_magnitude(expander, inner, least);
    }
}

// lower + margin <= upper
static void assume_order(Expander *expander, const Expr *lower, const Expr *upper, double margin) {
    if (is_current(lower)) {
        Range range = lower->variable->facts.range;
        range.high = lesser(range.high, upper->range.high - margin);
        if (upper->range.slack != SLACK_UNKNOWN) {
            range = range_with_slack(range, upper->range.slack - margin);
        }
        narrow(expander, lower->variable, range);
    }
    if (is_current(upper)) {
        Range range = upper->variable->facts.range;
        range.low = greater(range.low, lower->range.low + margin);
        narrow(expander, upper->variable, range);
    }
    if (lower->range.low > 0 && type_is_float(upper->type)) {
        assume_magnitude(expander, upper, lower->range.low);
    }
}

static void assume_different(Expander *expander, const Expr *a, const Expr *b) {
    if (!type_is_float(a->type) && b->range.low == b->range.high) {
        if (a->range.low == b->range.low) {
            assume_order(expander, b, a, 1);
        } else if (a->range.high == b->range.low) {
            assume_order(expander, a, b, 1);
        }
    }
}

static void assume_comparison(Expander *expander, const Expr *comparison, bool outcome) {
    const Expr *a = comparison->operands[0];
    const Expr *b = comparison->operands[1];
    if (expr_is(comparison, OP_EQUAL) || expr_is(comparison, OP_NOT_EQUAL)) {
        if (outcome != expr_is(comparison, OP_EQUAL)) {
            assume_different(expander, a, b);
        }
        return;
    }
    bool is_less = expr_is(comparison, OP_LESS) || expr_is(comparison, OP_LESS_EQUAL);
    bool is_strict = expr_is(comparison, OP_LESS) || expr_is(comparison, OP_GREATER);
    double margin = is_strict == outcome && !type_is_float(a->type) ? 1 : 0;
    assume_order(expander, is_less == outcome ? a : b, is_less == outcome ? b : a, margin);
}

void refine_by_outcome(Expander *expander, const Expr *condition, bool outcome) {
    condition = expr_definition(condition);
    if (condition->kind != EXPR_OPERATION) {
        return;
    }
    if (expr_is(condition, OP_NOT)) {
        refine_by_outcome(expander, condition->operands[0], !outcome);
    } else if (expr_is(condition, outcome ? OP_AND : OP_OR)) {
        refine_by_outcome(expander, condition->operands[0], outcome);
        refine_by_outcome(expander, condition->operands[1], outcome);
    } else if (condition->operation->binding == BINDS_COMPARISON) {
        assume_comparison(expander, condition, outcome);
    }
}
