// Builds expressions, refusing those that are ill-typed, unsafe or pointless.
#include "generator/expand/expander.h"
#include "generator/program/inputs.h"

#include <math.h>

Type build_type(const Expander *expander, Type type) {
    const Approach *approach = &expander->program->approach;
    if ((type.kind == TYPE_VECTOR || type.kind == TYPE_MATRIX) && type.rows == 0) {
        type.rows = approach->size;
        type.columns = type.kind == TYPE_MATRIX ? approach->size : 0;
    }
    if (approach->is_wide && type.scalar == SCALAR_FLOAT32) {
        type.scalar = SCALAR_FLOAT64;
    }
    return type;
}

Expr *build_expr(Expander *expander, ExprKind kind, Type type, Expr *const *operands,
                 size_t count) {
    Expr *expr = arena_take(&expander->program->arena, sizeof(Expr) + count * sizeof(Expr *));
    uint32_t hash = kind;
    uint8_t size = count > 0;
    bool is_constant = count > 0;
    bool has_effect = false;
    for (size_t i = 0; i < count; i++) {
        Expr *operand = expr->operands[i] = operands[i];
        if (!operand) {
            return NULL;
        }
        hash = hash_combine(hash, operand->hash);
        size += operand->size;
        is_constant &= operand->is_constant;
        has_effect |= operand->has_effect;
    }
    *expr = (Expr){kind, count, is_constant, has_effect, size, hash, .type = type};
    expander->tally.spent += count > 0;
    return expr;
}

Expr *build_literal(Expander *expander, Type type, Str text, double value) {
    Expr *expr = build_expr(expander, EXPR_LITERAL, type, NULL, 0);
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    expr->hash = hash_combine(type.scalar, bits ^ (bits >> 32));
    expr->is_constant = true;
    expr->range = range_of(value, value);
    expr->text = text;
    if (!expander->program->approach.is_wide || !type_is_float(type)) {
        return expr;
    }
    bool survives = expander->program->target->wide_literals || (double)(float)value == value;
    return survives ? build_construct(expander, type_scalar(SCALAR_FLOAT64), &expr, 1) : NULL;
}

// Unsigned integers wrap around; nothing else may leave its type.
static Expr *if_it_fits(Expr *expr) {
    Range limits = range_of_type(expr->type.scalar);
    if (range_contains(limits, expr->range)) {
        return expr;
    }
    expr->range = limits;
    return limits.low == 0 ? expr : NULL;
}

static bool has_equal_operands(const Expr *call) {
    for (size_t i = 1; i < call->count; i++) {
        for (size_t k = 0; k < i; k++) {
            if (call->operands[i]->hash == call->operands[k]->hash) {
                return true;
            }
        }
    }
    return false;
}

static bool is_undone(const Expr *call) {
    const Expr *inner =
        call->count > 0 && call->operation->undoes ? expr_definition(call->operands[0]) : NULL;
    return inner && inner->kind == EXPR_OPERATION &&
           strcmp(inner->operation->name.data, call->operation->undoes) == 0;
}

// Comparisons and logic are syntax to Warp, and so not in the table of built-ins.
static bool type_test(Expr *call) {
    Type first = call->operands[0]->type;
    call->type = type_scalar(SCALAR_BOOL);
    return first.kind == TYPE_SCALAR && first.dimensions == 0 &&
           type_equal(first, call->operands[call->count - 1]->type) &&
           (first.scalar == SCALAR_BOOL) == (call->operation->binding != BINDS_COMPARISON);
}

static bool type_call(Expander *expander, Expr *call) {
    if (call->count > 0 && call->operation->binding <= BINDS_COMPARISON) {
        return type_test(call);
    }
    if (call->count > 0 && call->operation->flags & OPERATION_ATOMIC) {
        call->type = type_element(call->operands[0]->type);
        return type_equal(call->type, call->operands[call->count - 1]->type);
    }
    const BuiltinSignature *signature =
        signatures_find(expander->signatures, call->operation, call->operands, call->count);
    if (signature) {
        call->type = signature->results[0];
        call->type.kind = signature->result_count > 1 ? TYPE_TUPLE : call->type.kind;
    }
    return signature != NULL;
}

// A helper would advance only its own copy of the caller's random state.
static bool keep_state(Expr *state) {
    if (state->kind != EXPR_VARIABLE || state->variable->kind == VARIABLE_PARAMETER) {
        return false;
    }
    state->variable->is_pinned = true;
    return true;
}

Expr *build_operation(Expander *expander, const Operation *operation, Expr *const *operands,
                      size_t count) {
    Expr *call = build_expr(expander, EXPR_OPERATION, (Type){0}, operands, count);
    if (!call) {
        return NULL;
    }
    call->operation = operation;
    if (operation->flags & OPERATION_COMMUTES && count == 2) {
        call->hash = operands[0]->hash + operands[1]->hash;
    }
    call->hash = hash_combine(call->hash, (uint64_t)(operation - OPERATIONS));
    if (operation->flags & (OPERATION_DRAWS | OPERATION_ATOMIC)) {
        call->has_effect = true;
        call->hash = state_unknown_value(expander, call->range).hash;
    }
    if ((operation->flags & OPERATION_DRAWS && !keep_state(operands[0])) ||
        !type_call(expander, call)) {
        return NULL;
    }
    bool is_proved =
        (operation->flags & (OPERATION_REPEATS | OPERATION_ATOMIC) || !has_equal_operands(call)) &&
        !is_undone(call) && operation->rule(call) && if_it_fits(call);
    call->range = is_proved ? call->range : range_of_type(call->type.scalar);
    call->range.gap = call->type.kind == TYPE_SCALAR ? call->range.gap : 0;
    return is_proved || expander->is_trusting ? call : NULL;
}

static Expr *finish_cast(Expr *cast) {
    const Expr *from = cast->operands[0];
    Range range = from->range;
    if (from->type.kind != TYPE_SCALAR ||
        (type_equal(from->type, cast->type) && from->kind != EXPR_LITERAL)) {
        return NULL;
    }
    cast->range = range_of(range.low, range.high);
    if (type_is_float(cast->type)) {
        cast->range.flags = type_is_float(from->type) ? range.flags & RANGE_WHOLE : RANGE_WHOLE;
    } else if (type_is_float(from->type)) {
        cast->range = range_of(trunc(range.low), trunc(range.high));
        bool varies = cast->range.low < cast->range.high;
        return varies && range_contains(range_of_type(cast->type.scalar), cast->range) ? cast
                                                                                       : NULL;
    } else {
        cast->range.slack = range.slack;
    }
    return if_it_fits(cast);
}

static bool has_components_for(const Expr *construct) {
    Type type = construct->type;
    size_t components = 0;
    bool has_vectors = false;
    for (size_t i = 0; i < construct->count; i++) {
        Type part = construct->operands[i]->type;
        if (part.scalar != type.scalar || part.dimensions > 0) {
            return false;
        }
        components += part.kind == TYPE_SCALAR ? 1 : part.rows;
        has_vectors |= part.kind != TYPE_SCALAR;
    }
    if (type.kind == TYPE_TRANSFORM) {
        return construct->count == 2 && construct->operands[1]->range.flags & RANGE_UNIT;
    }
    if (has_vectors) {
        // Of the spatial vectors, Warp makes only that of float32 from two halves.
        bool has_halves = type.rows == 6 && type.scalar == SCALAR_FLOAT32;
        return components == type.rows && (type.kind == TYPE_QUATERNION || has_halves);
    }
    return components == 1 || components == (size_t)type.rows * (type.columns ? type.columns : 1);
}

Expr *build_construct(Expander *expander, Type type, Expr *const *operands, size_t count) {
    Expr *construct = build_expr(expander, EXPR_CONSTRUCT, type, operands, count);
    if (!construct) {
        return NULL;
    }
    construct->hash = hash_combine(construct->hash, type.scalar + 16 * (type.rows + 8 * type.kind));
    if (count == 0) {
        construct->range = range_of(0, 1);
        construct->range.flags = RANGE_SYMMETRIC;
        return type.kind == TYPE_MATRIX ? construct : NULL;
    }
    if (type.kind == TYPE_SCALAR) {
        return count == 1 ? finish_cast(construct) : NULL;
    }
    // Only the 32-bit spatial vector can be made of its two halves.
    if (type.rows == 6 && count == 2 && type.scalar == SCALAR_FLOAT64) {
        return NULL;
    }
    Range range = operands[0]->range;
    for (size_t i = 1; i < count; i++) {
        range = range_join(range, operands[i]->range);
    }
    construct->range = range_with_slack(range_of(range.low, range.high), range.slack);
    return has_components_for(construct) ? construct : NULL;
}

Expr *build_component(Expander *expander, Expr *const *operands, size_t count) {
    Type whole = operands[0]->type;
    bool is_matrix = whole.kind == TYPE_MATRIX;
    if (whole.kind == TYPE_SCALAR || count < 2 || count > (is_matrix ? 3U : 2U)) {
        return NULL;
    }
    for (size_t i = 1; i < count; i++) {
        if (!type_is_scalar(operands[i]->type, SCALAR_INT32) ||
            !range_contains(range_of(0, whole.rows - 1), operands[i]->range)) {
            return NULL;
        }
    }
    Type type = is_matrix && count == 2 ? type_vector(whole.scalar, whole.columns)
                                        : type_scalar(whole.scalar);
    Expr *component = build_expr(expander, EXPR_COMPONENT, type, operands, count);
    component->range = operands[0]->range;
    component->range.flags = 0;
    component->range.gap = 0;
    return component;
}

// Where the target loads an arm's array element too late, the arm must be a value already.
static bool settle_arm(const Expander *expander, const Expr *arm) {
    if (expander->program->target->ternary_loads_in_arms) {
        return true;
    }
    if (arm->kind == EXPR_VARIABLE) {
        arm->variable->is_pinned = true;
    }
    return arm->kind != EXPR_ELEMENT;
}

Expr *build_ternary(Expander *expander, Expr *condition, Expr *then, Expr *otherwise) {
    if (!then || !otherwise || !type_is_scalar(condition->type, SCALAR_BOOL) ||
        !type_equal(then->type, otherwise->type) || then->hash == otherwise->hash ||
        !settle_arm(expander, then) || !settle_arm(expander, otherwise)) {
        return NULL;
    }
    Expr *ternary =
        build_expr(expander, EXPR_TERNARY, then->type, (Expr *[]){condition, then, otherwise}, 3);
    ternary->range = range_join(then->range, otherwise->range);
    return ternary;
}
