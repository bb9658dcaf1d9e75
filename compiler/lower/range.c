#include "compiler/lower/range.h"

#include "compiler/lower/call.h"
#include "compiler/lower/expression.h"
#include "language/native.h"

enum { MAX_BOUNDS = 3 };

bool range_statement_has(const Node *statement, NodeKind jump) {
    return statement->kind == jump ||
           (statement->kind == NODE_IF && (range_body_has(node_child(statement, 1)->child, jump) ||
                                           range_body_has(node_child(statement, 2)->child, jump)));
}

bool range_body_has(const Node *statements, NodeKind jump) {
    while (statements && !range_statement_has(statements, jump)) {
        statements = statements->next;
    }
    return statements != NULL;
}

static bool is_plain_range(const Node *node) {
    size_t count = node->kind == NODE_CALL ? node_child_count(node) - 1 : 0;
    return count > 0 && count <= MAX_BOUNDS && node->child->kind == NODE_NAME &&
           str_is(node->child->name->text, "range");
}

// A literal or a module's constant gives a constant without a variable.
static Value *lower_bound(Lowering *lowering, const Node *node) {
    if (lowering_signed_literal(lowering, node)) {
        const Node *literal = node->kind == NODE_UNARY ? node->child : node;
        Constant constant = literal->kind == NODE_NUMBER
                                ? constant_plain(*literal->number)
                                : statics_replacement(lowering->instance, literal)->constant;
        constant.number = literal == node ? constant.number : number_negated(constant.number);
        return lowering_loose_constant(lowering, constant);
    }
    if (node->kind == NODE_KEYWORD || node->kind == NODE_STARRED) {
        UNSUPPORTED(lowering, node, "a named or starred argument of range");
    }
    const Object *outside = expression_static(lowering, node);
    if (object_is(outside, OBJECT_ENUMERATOR)) {
        UNSUPPORTED(lowering, node, "a member of an enumeration as a bound of range: add `.value`");
    }
    if (outside && outside->kind != OBJECT_CONSTANT) {
        refuse_object(lowering->program, node, outside, "an integer");
    }
    Value *value = outside ? NULL : expression_lower(lowering, node);
    const Constant *constant = outside ? &outside->constant : value->constant;
    return constant ? lowering_loose_constant(lowering, *constant)
                    : expression_require_variable(lowering, node, value);
}

static bool is_constant_bound(Lowering *lowering, const Node *node, const Value *bound) {
    const Constant *constant = bound->constant;
    if (constant &&
        (type_is_integer(bound->type) ? !constant->is_plain || constant->number.magnitude >> 62
                                      : bound->type.scalar == SCALAR_BOOL)) {
        UNSUPPORTED(lowering, node, "a boolean, typed or huge constant as a bound of range");
    }
    if (!type_fits(bound->type, type_scalar(SCALAR_INT32))) {
        REJECT(lowering, node, "the bounds of range must be int32, not %s",
               TYPE_NAME(lowering, bound->type));
    }
    return constant != NULL;
}

static Integer magnitude(Integer value) {
    return value < 0 ? -value : value;
}

static Range constant_range(Lowering *lowering, const Node *call, Values bounds) {
    Integer numbers[MAX_BOUNDS] = {0, 0, 1};
    for (size_t i = 0; i < bounds.count; i++) {
        numbers[bounds.count == 1 ? 1 : i] = number_integer(bounds.items[i]->constant->number);
    }
    Range range = {.start = numbers[0], .stop = numbers[1], .step = numbers[2]};
    if (range.step == 0) {
        REJECT(lowering, call, "the step of range cannot be zero");
    }
    Integer distance = range.step > 0 ? range.stop - range.start : range.start - range.stop;
    range.length = distance > 0 ? 1 + (distance - 1) / magnitude(range.step) : 0;
    return range;
}

static bool has_late_static(Lowering *lowering, const Node *node) {
    if (statics_replacement(lowering->instance, node)) {
        return false;
    }
    lowering_spend(lowering, 1);
    bool found = expression_is_static_call(lowering, node);
    for (const Node *child = node->child; child && !found; child = child->next) {
        found = has_late_static(lowering, child);
    }
    return found;
}

// A loop with a `wp.static` that waits for locals is unrolled whatever its length.
static void choose_kind(Lowering *lowering, const Node *loop, Range *range) {
    const Node *body = node_child(loop, 2)->child;
    const Target *target = lowering->target;
    Integer estimate = target->counted_loops
                           ? range->length
                           : magnitude(range->stop - range->start) / magnitude(range->step);
    bool is_long = estimate > lowering->program->options.max_unroll;
    bool breaks = range_body_has(body, NODE_BREAK);
    bool continues = range_body_has(body, NODE_CONTINUE);
    if (lowering->instance->has_late_statics && has_late_static(lowering, loop)) {
        if (breaks || (continues && !target->unrolls_continue)) {
            UNSUPPORTED(lowering, loop, "a jump out of a loop that wp.static makes Warp unroll");
        }
        range->kind = RANGE_UNROLLED;
        return;
    }
    lowering->body->has_long_loop |= is_long;
    if (!is_long && !breaks && (!continues || target->unrolls_continue)) {
        range->kind = RANGE_UNROLLED;
    } else {
        range->kind =
            target->counted_loops && !breaks && !continues ? RANGE_COUNTED : RANGE_ITERATED;
    }
}

Range range_of_loop(Lowering *lowering, const Node *loop) {
    const Node *call = node_child(loop, 1);
    Range range = {.kind = RANGE_ITERATED};
    if (!is_plain_range(call)) {
        range.iterator = expression_variable(lowering, call);
        Type type = range.iterator->type;
        if (!type_is(type, TYPE_RANGE) &&
            !(type_is(type, TYPE_NATIVE) && native_find(lowering->target, type)->is_iterable)) {
            REJECT(lowering, call, "a for loop needs a range, or a query of a mesh or grid, not %s",
                   TYPE_NAME(lowering, range.iterator->type));
        }
        return range;
    }
    Values bounds = lowering_reserve_values(lowering, MAX_BOUNDS);
    bool is_constant = true;
    for (const Node *node = call->child->next; node; node = node->next) {
        bounds.items[bounds.count] = lower_bound(lowering, node);
        lowering_keep_type(lowering, node, bounds.items[bounds.count]);
        is_constant &= is_constant_bound(lowering, node, bounds.items[bounds.count++]);
    }
    if (is_constant) {
        range = constant_range(lowering, call, bounds);
        choose_kind(lowering, loop, &range);
    }
    if (range.kind == RANGE_ITERATED) {
        for (size_t i = 0; i < bounds.count; i++) {
            lowering_declare(lowering, bounds.items[i]);
        }
        range.iterator = call_builtin(lowering, call, STR("range"), bounds);
    }
    return range;
}
