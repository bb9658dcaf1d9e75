// Turns the expressions of a rule into expressions of the program.
#include "common/memory.h"
#include "generator/expand/expander.h"
#include "generator/program/inputs.h"

typedef struct {
    Str text;
    double value;
} Number;

#define NUMBER(value)                                                                              \
    { STR_INIT(#value), value }

static const Number EPSILONS[] = {NUMBER(1e-6), NUMBER(1.0e-6), NUMBER(1e-8),
                                  NUMBER(1e-5), NUMBER(1.0e-8), NUMBER(1e-4)};
static const Number ROOT_FLOOR = NUMBER(1e-12);
static const Number SIZES[] = {NUMBER(0), NUMBER(1), NUMBER(2), NUMBER(3), NUMBER(4)};
static const Number FLOAT_SIZES[] = {[2] = NUMBER(2.0), NUMBER(3.0), NUMBER(4.0)};

static Expr *build_number(Expander *expander, Scalar scalar, const Number *number) {
    return build_literal(expander, type_scalar(scalar), number->text, number->value);
}

// One kernel keeps to one epsilon and to one way of using it.
static Expr *keep_above_zero(Expander *expander, Expr *value) {
    if (value->range.low >= 1e-9) {
        return value;
    }
    uint32_t habit = hash_combine(expander->program->approach.salt, 0);
    Expr *epsilon =
        build_number(expander, SCALAR_FLOAT32, &EPSILONS[habit / 2 % COUNT_OF(EPSILONS)]);
    OperationId guard = value->range.low >= 0 && habit % 2 ? OP_ADD : OP_MAX;
    return build_operation(expander, operation_at(guard), (Expr *[]){value, epsilon}, 2);
}

static bool is_floored_at_zero(const Expr *value) {
    return expr_is(value, OP_MAX) && expr_is_number(value->operands[1]) &&
           value->operands[1]->range.high == 0;
}

// The adjoint of a root divides by that root, and one zero turns the whole gradient into NaNs.
static Expr *make_differentiable(Expander *expander, Expr *root) {
    Expr *under = root->operands[0];
    if (under->range.low > 0 || under->range.flags & RANGE_WHOLE) {
        return root;
    }
    Expr *bounds[] = {is_floored_at_zero(under) ? under->operands[0] : under,
                      build_number(expander, SCALAR_FLOAT32, &ROOT_FLOOR)};
    Expr *floored = build_operation(expander, operation_at(OP_MAX), bounds, 2);
    return build_operation(expander, root->operation, &floored, 1);
}

static Expr *assume_range(Expander *expander, const Expr *value, Range promise) {
    size_t size = sizeof(Expr) + value->count * sizeof(Expr *);
    Expr *copy = memcpy(arena_take(&expander->program->arena, size), value, size);
    copy->range.low = greater(value->range.low, promise.low);
    copy->range.high = lesser(value->range.high, promise.high);
    copy->range.flags |= promise.flags;
    copy->range = range_with_slack(copy->range, promise.slack);
    if (copy->kind == EXPR_VARIABLE) {
        state_change_facts(expander, copy->variable,
                           (Facts){copy->range, copy->value, copy->hash, copy->is_constant});
    }
    return copy;
}

bool evaluate_all(Expander *expander, Frame *frame, const Node *node, size_t first, Expr **values) {
    for (size_t i = first; i < node->count; i++) {
        if (!(values[i] = evaluate_node(expander, frame, node->children[i]))) {
            return false;
        }
    }
    return true;
}

// An operand that runs only if `condition` has `outcome`. Lines that it needs come before the
// condition, so they may not rely on it.
static Expr *evaluate_given(Expander *expander, Frame *frame, const Node *node,
                            const Expr *condition, bool outcome) {
    if (node->calls_parts) {
        return evaluate_node(expander, frame, node);
    }
    size_t mark = expander->tally.changes;
    refine_by_outcome(expander, condition, outcome);
    Expr *value = evaluate_node(expander, frame, node);
    state_forget_changes(expander, mark);
    return value;
}

// As in `i >= n`: whoever writes that may launch more threads than there are elements.
static bool bounds_thread(const Program *program, const Expr *test) {
    if (expr_is(test, OP_AND) || expr_is(test, OP_OR)) {
        return bounds_thread(program, test->operands[0]) ||
               bounds_thread(program, test->operands[1]);
    }
    bool is_thread = false;
    for (size_t axis = 0; (expr_is(test, OP_LESS) || expr_is(test, OP_GREATER_EQUAL)) &&
                          axis < program->count.threads;
         axis++) {
        const Expr *bound = expr_definition(test->operands[1]);
        is_thread |= test->operands[0]->hash == program->threads[axis]->facts.hash &&
                     (bound->kind == EXPR_SHAPE || bound->kind == EXPR_VARIABLE);
    }
    return is_thread;
}

static bool reads_element(const Expr *expr) {
    bool reads = expr->kind == EXPR_ELEMENT;
    for (size_t i = 0; i < expr->count; i++) {
        reads |= reads_element(expr->operands[i]);
    }
    return reads;
}

// Whether the right side of an `and` or `or` reads an array whatever the left side says.
static bool reads_regardless(const Program *program, const Expr *right, size_t first_line) {
    bool reads = !program->target->short_circuits && reads_element(right);
    for (size_t i = first_line; i < program->count.lines; i++) {
        reads |= program->lines[i].value && reads_element(program->lines[i].value);
    }
    return reads;
}

static Expr *evaluate_logic(Expander *expander, Frame *frame, const Node *node) {
    Expr *operands[2] = {evaluate_node(expander, frame, node->children[0])};
    if (!operands[0]) {
        return NULL;
    }
    const Program *program = expander->program;
    size_t first_line = program->count.lines;
    bool goes_on_if = node->operation == operation_at(OP_AND);
    operands[1] = expander->program->target->short_circuits
                      ? evaluate_given(expander, frame, node->children[1], operands[0], goes_on_if)
                      : evaluate_node(expander, frame, node->children[1]);
    if (operands[1] && bounds_thread(program, operands[0]) &&
        reads_regardless(program, operands[1], first_line)) {
        return NULL;
    }
    return build_operation(expander, node->operation, operands, 2);
}

static Expr *evaluate_ternary(Expander *expander, Frame *frame, const Node *node) {
    Expr *condition = evaluate_node(expander, frame, node->children[0]);
    if (!condition) {
        return NULL;
    }
    Expr *then = evaluate_given(expander, frame, node->children[1], condition, true);
    Expr *otherwise = evaluate_given(expander, frame, node->children[2], condition, false);
    return build_ternary(expander, condition, then, otherwise);
}

static Expr *evaluate_operation(Expander *expander, Frame *frame, const Node *node) {
    if (node->operation->binding == BINDS_AND || node->operation->binding == BINDS_OR) {
        return evaluate_logic(expander, frame, node);
    }
    Expr *operands[EXPR_MAX_OPERANDS];
    bool is_atomic = node->operation->flags & OPERATION_ATOMIC;
    if (!evaluate_all(expander, frame, node, is_atomic, operands)) {
        return NULL;
    }
    if (is_atomic) {
        size_t rank = node->count - (str_is(node->operation->name, "atomic_cas") ? 3 : 2);
        operands[0] = array_atomic_target(expander, node->children[0]->part, operands + 1, rank,
                                          operands[node->count - 1]->type);
    }
    Expr *call = build_operation(expander, node->operation, operands, node->count);
    bool needs_floor = call && expr_is(call, OP_SQRT) && expander->program->is_differentiated;
    return needs_floor ? make_differentiable(expander, call) : call;
}

static Expr *evaluate_index(Expander *expander, Frame *frame, const Node *node) {
    const Node *base = node->children[0];
    if (base->kind == NODE_ARRAY && node->count == 1) {
        return array_own_element(expander, base->part);
    }
    Expr *operands[EXPR_MAX_OPERANDS];
    if (!evaluate_all(expander, frame, node, 1, operands)) {
        return NULL;
    }
    operands[0] = base->kind == NODE_ARRAY ? array_input(expander, base->part, (int)node->count - 1)
                                           : evaluate_node(expander, frame, base);
    if (!operands[0]) {
        return NULL;
    }
    return operands[0]->type.dimensions > 0 ? array_load(expander, operands, node->count)
                                            : build_component(expander, operands, node->count);
}

// The extent of the launch is read from an array that is chosen when the kernel is complete.
static Expr *evaluate_shape(Expander *expander, Frame *frame, const Node *node) {
    Expr *axis = build_number(expander, SCALAR_INT32, &SIZES[node->number]);
    Expr *array = node->count > 0 ? evaluate_node(expander, frame, node->children[0]) : axis;
    if (!array || (node->count > 0 ? array->type.dimensions <= node->number
                                   : !in_kernel(expander) ||
                                         node->number >= expander->program->count.threads)) {
        return NULL;
    }
    Expr *shape = build_expr(expander, EXPR_SHAPE, axis->type, (Expr *[]){array, axis}, 2);
    shape->is_constant = false;
    shape->range = range_up_to_extent(EXTENT_MIN, 0);
    if (node->count > 0) {
        shape->range = range_of_axis(array_axis(array->variable, node->number));
    }
    return shape;
}

static Expr *evaluate_part(Expander *expander, Frame *frame, const Node *node) {
    Expr *arguments[EXPR_MAX_OPERANDS];
    arguments[0] = NULL;
    if (!evaluate_all(expander, frame, node, 0, arguments)) {
        return NULL;
    }
    Cost cost = node->part->cost;
    int budget = cost.least + steps_share_budget(expander, frame, cost.appetite);
    int spent = expander->tally.spent;
    bool was_trusting = expander->is_trusting;
    expander->is_trusting = false;
    Expr *value = expand_part(expander, node->part, arguments, budget);
    expander->is_trusting = was_trusting;
    frame->spare -= expander->tally.spent - spent - cost.least;
    return value;
}

// Tries the alternatives in turn, from a random one.
static Expr *evaluate_choice(Expander *expander, Frame *frame, const Node *node) {
    size_t choice = draw(expander, node->count);
    Checkpoint start = state_checkpoint(expander);
    bool was_choosing = expander->is_choosing;
    Expr *value = NULL;
    for (size_t i = 0; !value && i < node->count; i++) {
        expander->is_choosing = true;
        if (!(value = evaluate_node(expander, frame, node->children[choice]))) {
            state_roll_back(expander, &start);
        }
        choice = choice + 1 < node->count ? choice + 1 : 0;
    }
    expander->is_choosing = was_choosing;
    return value;
}

static Expr *evaluate_qualified(Expander *expander, Frame *frame, const Node *node) {
    Expr *value = evaluate_node(expander, frame, node->children[0]);
    Note *note = value ? note_open(expander, node->qualifier) : NULL;
    return note ? value : NULL;
}

static Expr *evaluate_trusted(Expander *expander, Frame *frame, const Node *node) {
    bool was_trusting = expander->is_trusting;
    expander->is_trusting = true;
    Expr *value = evaluate_node(expander, frame, node->children[0]);
    expander->is_trusting = was_trusting;
    return value ? assume_range(expander, value, *node->range) : NULL;
}

Expr *evaluate_local(Expander *expander, const Frame *frame, int local) {
    if (!(frame->defined >> local & 1)) {
        return NULL;
    }
    Expr *value = frame->values[local];
    if (value->kind != EXPR_VARIABLE) {
        return value;
    }
    return state_read(expander, value->variable);
}

static Expr *evaluate_from_operands(Expander *expander, Frame *frame, const Node *node) {
    Expr *operands[EXPR_MAX_OPERANDS];
    operands[0] = NULL;
    if (!evaluate_all(expander, frame, node, 0, operands) ||
        (node->kind != NODE_CONSTRUCT && !operands[0])) {
        return NULL;
    }
    switch (node->kind) {
    case NODE_CONSTRUCT:
        if (node->count == 1 && node->children[0]->kind == NODE_SIZE) {
            return build_number(expander, SCALAR_FLOAT32,
                                &FLOAT_SIZES[expander->program->approach.size]);
        }
        return build_construct(expander, build_type(expander, node->type), operands, node->count);
    case NODE_ASSUME:
        return assume_range(expander, operands[0], *node->range);
    case NODE_SAFE:
        return keep_above_zero(expander, operands[0]);
    default:
        return build_expr(expander, EXPR_TUPLE, (Type){.kind = TYPE_TUPLE}, operands, node->count);
    }
}

static Expr *evaluate_literal(Expander *expander, Frame *frame, const Node *node) {
    (void)frame;
    return build_literal(expander, node->literal->type, node->literal->text, node->literal->value);
}

static Expr *evaluate_mention(Expander *expander, Frame *frame, const Node *node) {
    return evaluate_local(expander, frame, node->number);
}

static Expr *evaluate_launch_value(Expander *expander, Frame *frame, const Node *node) {
    (void)frame;
    const Program *program = expander->program;
    if (node->kind == NODE_SIZE) {
        return build_number(expander, SCALAR_INT32, &SIZES[program->approach.size]);
    }
    return node->number < program->count.threads
               ? state_read(expander, program->threads[node->number])
               : NULL;
}

static Expr *evaluate_array(Expander *expander, Frame *frame, const Node *node) {
    (void)frame;
    return array_input(expander, node->part, 0);
}

Expr *evaluate_node(Expander *expander, Frame *frame, const Node *node) {
    static Expr *(*const EVALUATORS[])(Expander *, Frame *, const Node *) = {
        [NODE_LITERAL] = evaluate_literal,     [NODE_LOCAL] = evaluate_mention,
        [NODE_THREAD] = evaluate_launch_value, [NODE_SIZE] = evaluate_launch_value,
        [NODE_PART] = evaluate_part,           [NODE_ARRAY] = evaluate_array,
        [NODE_INDEX] = evaluate_index,         [NODE_SHAPE] = evaluate_shape,
        [NODE_OPERATION] = evaluate_operation, [NODE_CONSTRUCT] = evaluate_from_operands,
        [NODE_CHOICE] = evaluate_choice,       [NODE_TERNARY] = evaluate_ternary,
        [NODE_TUPLE] = evaluate_from_operands, [NODE_ASSUME] = evaluate_from_operands,
        [NODE_TRUST] = evaluate_trusted,       [NODE_SAFE] = evaluate_from_operands,
        [NODE_QUALIFIED] = evaluate_qualified,
    };
    if (!may_descend(expander)) {
        return NULL;
    }
    expander->nesting++;
    Expr *value = EVALUATORS[node->kind](expander, frame, node);
    expander->nesting--;
    return value;
}
