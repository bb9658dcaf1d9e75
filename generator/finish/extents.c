#include "generator/finish/extents.h"

enum { NO_QUANTITY = MAX_QUANTITIES };

// An expression that a variable gets its value from.
typedef struct Origin Origin;

struct Origin {
    const Expr *value;
    size_t position; // if the value is a tuple
    Origin *next;
};

// Two things whose bounds must agree: `value`, and `other` or else `quantity`.
typedef struct Demand Demand;

struct Demand {
    const Expr *value;
    const Expr *other;
    Quantity quantity;
    Demand *next;
};

typedef struct Nest Nest;

struct Nest {
    const Line *loop;
    const Nest *outer;
};

typedef struct {
    ExtentMap *map;
    Arena *arena;
    Origin *origins[MAX_HOLDERS]; // those that have not been followed yet
    Demand *demands;
} Search;

static size_t holder_of(const ExtentMap *map, const Variable *variable) {
    return (size_t)(variable - map->program->variables);
}

static size_t holder_of_result(const ExtentMap *map, const Function *helper, size_t position) {
    const Program *program = map->program;
    return program->count.variables + (size_t)(helper - program->functions) * EXPR_MAX_OPERANDS +
           position;
}

static Quantity values_of(size_t holder) {
    return (Quantity)(holder * QUANTITIES_PER_VARIABLE);
}

static Quantity axis_of(const ExtentMap *map, const Variable *array, size_t axis) {
    return (Quantity)(values_of(holder_of(map, array)) + 1 + axis);
}

static Quantity launch_axis(const ExtentMap *map, size_t axis) {
    return values_of(holder_of(map, map->program->threads[axis]));
}

// A root's entry is 0, and any other's is its parent plus 1.
static Quantity root_of(const ExtentMap *map, Quantity quantity) {
    while (map->parents[quantity]) {
        quantity = map->parents[quantity] - 1;
    }
    return quantity;
}

static Quantity join(ExtentMap *map, Quantity a, Quantity b) {
    if (a == NO_QUANTITY) {
        return b;
    }
    a = root_of(map, a);
    b = root_of(map, b);
    if (a != b) {
        map->parents[b] = a + 1;
        map->ends_loop[a] |= map->ends_loop[b];
    }
    return a;
}

// The operand that alone keeps the result as low as it is known to be, as `n` does in `x % n`.
static const Expr *limit_of(const Expr *call) {
    Str name = call->operation->name;
    bool is_remainder = str_equal(name, STR("mod"));
    bool is_either = expr_is(call, OP_MIN) || str_equal(name, STR("bit_and"));
    if (!is_remainder && !is_either && !str_equal(name, STR("clamp"))) {
        return NULL;
    }
    for (size_t i = call->count; i-- > (is_either ? 0U : call->count - 1U);) {
        Range limit = call->operands[i]->range;
        if (limit.low >= 0 && range_slack(limit) - is_remainder <= range_slack(call->range)) {
            return call->operands[i];
        }
    }
    return NULL;
}

static Quantity tie(Search *search, Quantity to, const Expr *expr, size_t position);

static Quantity tie_holder(Search *search, Quantity to, size_t holder) {
    to = join(search->map, to, values_of(holder));
    const Origin *origin = search->origins[holder];
    search->origins[holder] = NULL;
    for (; origin; origin = origin->next) {
        to = tie(search, to, origin->value, origin->position);
    }
    return to;
}

static Quantity quantity_of_shape(const ExtentMap *map, const Expr *shape) {
    const Expr *array = shape->operands[0];
    return axis_of(map, array->kind == EXPR_VARIABLE ? array->variable : map->program->extent_array,
                   (size_t)shape->operands[1]->range.low);
}

// Joins to `to` all that the upper bound of `expr` depends on.
static Quantity tie(Search *search, Quantity to, const Expr *expr, size_t position) {
    ExtentMap *map = search->map;
    const Expr *limit = expr->kind == EXPR_OPERATION ? limit_of(expr) : NULL;
    if (type_is_scalar(expr->type, SCALAR_BOOL)) {
        return to;
    }
    switch (expr->kind) {
    case EXPR_VARIABLE:
        return tie_holder(search, to, holder_of(map, expr->variable));
    case EXPR_CALL:
        return tie_holder(search, to, holder_of_result(map, expr->function, position));
    case EXPR_SHAPE:
        return join(map, to, quantity_of_shape(map, expr));
    case EXPR_TUPLE:
        return tie(search, to, expr->operands[position], 0);
    case EXPR_ELEMENT:
    case EXPR_COMPONENT:
        return tie(search, to, expr->operands[0], 0);
    default:
        for (size_t i = 0; i < expr->count; i++) {
            to = !limit || limit == expr->operands[i] ? tie(search, to, expr->operands[i], 0) : to;
        }
        return to;
    }
}

static void add_origin(Search *search, size_t holder, const Expr *value, size_t position) {
    Origin *origin = arena_take(search->arena, sizeof *origin);
    *origin = (Origin){value, position, search->origins[holder]};
    search->origins[holder] = origin;
}

static void add_demand(Search *search, const Expr *value, const Expr *other, Quantity quantity) {
    Demand *demand = arena_take(search->arena, sizeof *demand);
    *demand = (Demand){value, other, quantity, search->demands};
    search->demands = demand;
}

static void survey_indices(Search *search, const Expr *access) {
    Variable *array = access->operands[0]->variable;
    for (size_t axis = 0; axis < array->type.dimensions; axis++) {
        if (array_axis(array, axis).power > 0) {
            add_demand(search, access->operands[1 + axis], NULL, axis_of(search->map, array, axis));
        }
    }
}

static void survey_call(Search *search, const Expr *call) {
    ExtentMap *map = search->map;
    for (size_t i = 0; i < call->count; i++) {
        const Variable *parameter = call->function->parameters[i];
        if (!operand_is_needed(call, i)) {
            continue;
        }
        add_origin(search, holder_of(map, parameter), call->operands[i], 0);
        for (size_t axis = 0; axis < parameter->type.dimensions; axis++) {
            join(map, axis_of(map, call->operands[i]->variable, axis),
                 axis_of(map, parameter, axis));
        }
    }
}

static void survey_operation(Search *search, const Expr *call, const Line *line) {
    if (call->operation->flags & OPERATION_ATOMIC) {
        Str name = call->operation->name;
        search->map->order_matters |= line->kind != LINE_EFFECT || line->value != call ||
                                      str_is(name, "atomic_exch") || str_is(name, "atomic_cas");
        survey_indices(search, call);
    } else if (call->operation->binding == BINDS_COMPARISON &&
               !type_is_float(call->operands[0]->type) && call->operands[0]->kind != EXPR_LITERAL &&
               call->operands[1]->kind != EXPR_LITERAL) {
        add_demand(search, call->operands[0], call->operands[1], NO_QUANTITY);
    }
}

static void survey_expr(Search *search, const Expr *expr, const Line *line) {
    if (expr->kind == EXPR_OPERATION) {
        survey_operation(search, expr, line);
    } else if (expr->kind == EXPR_ELEMENT) {
        survey_indices(search, expr);
    } else if (expr->kind == EXPR_CALL) {
        survey_call(search, expr);
    } else if (expr->kind == EXPR_SHAPE && expr->operands[0]->kind != EXPR_VARIABLE) {
        size_t axis = (size_t)expr->operands[1]->range.low;
        if (axis < search->map->program->count.threads) {
            add_demand(search, expr, NULL, launch_axis(search->map, axis));
        }
    }
    for (size_t i = 0; i < expr->count; i++) {
        if (expr->operands[i]->count > 0 && operand_is_needed(expr, i)) {
            survey_expr(search, expr->operands[i], line);
        }
    }
}

static void survey_assignment(Search *search, const Line *line, const Nest *nest) {
    const Expr *target = line->target;
    while (target->kind == EXPR_COMPONENT) {
        target = target->operands[0];
    }
    for (size_t i = 0; target->kind == EXPR_TUPLE && i < target->count; i++) {
        add_origin(search, holder_of(search->map, target->operands[i]->variable), line->value, i);
    }
    if (target->kind != EXPR_VARIABLE) {
        return;
    }
    size_t holder = holder_of(search->map, target->variable);
    add_origin(search, holder, line->value, 0);
    // A variable that counts trips is bounded as the loop's own counter is.
    for (; nest && block_encloses(target->variable->block, nest->loop->block); nest = nest->outer) {
        add_origin(search, holder, nest->loop->target, 0);
    }
}

static void survey_loop(Search *search, const Line *loop) {
    size_t counter = holder_of(search->map, loop->target->variable);
    for (size_t i = 0; i < loop->value->count; i++) {
        add_demand(search, loop->value->operands[i], NULL, values_of(counter));
    }
    search->map->ends_loop[values_of(counter)] = true;
}

static void survey_return(Search *search, const Line *line) {
    size_t count = line->value->type.kind == TYPE_TUPLE ? EXPR_MAX_OPERANDS : 1;
    for (size_t i = 0; i < (line->value->kind == EXPR_TUPLE ? line->value->count : count); i++) {
        add_origin(search, holder_of_result(search->map, line->block->function, i), line->value, i);
    }
}

static void survey_block(Search *search, const Block *block, const Nest *nest) {
    for (const Line *line = block ? block->first : NULL; line; line = line->next) {
        if (line->value) {
            survey_expr(search, line->value, line);
        }
        if (line->kind == LINE_LET || line->kind == LINE_ASSIGN) {
            survey_expr(search, line->target, line);
            survey_assignment(search, line, nest);
        } else if (line->kind == LINE_RETURN && line->value) {
            survey_return(search, line);
        } else if (line->kind == LINE_FOR && line->value) {
            survey_loop(search, line);
            survey_block(search, line->body, &(Nest){line, nest});
        } else if (line->body) {
            survey_block(search, line->body, nest);
            survey_block(search, line->otherwise, nest);
        }
    }
}

static void give_symbol(ExtentMap *map, Quantity size) {
    uint8_t *symbol = &map->symbols[root_of(map, size)];
    *symbol = *symbol ? *symbol : (uint8_t)++map->symbol_count;
}

static void give_symbols(ExtentMap *map) {
    const Program *program = map->program;
    for (size_t axis = 0; axis < program->count.threads; axis++) {
        give_symbol(map, launch_axis(map, axis));
    }
    for (size_t i = 0; i < program->argument_count; i++) {
        for (size_t axis = 0; axis < program->arguments[i]->type.dimensions; axis++) {
            if (array_axis(program->arguments[i], axis).power > 0) {
                give_symbol(map, axis_of(map, program->arguments[i], axis));
            }
        }
    }
}

// A permutation's values follow its length, and a symmetric array is square.
static void join_by_form(ExtentMap *map, const Variable *input) {
    if (input->is_output || input->type.kind != TYPE_SCALAR || !type_is_array(input->type)) {
        return;
    }
    Quantity last = axis_of(map, input, input->type.dimensions - 1U);
    if (input->part->elements.form == STRUCTURE_PERMUTATION) {
        join(map, last, values_of(holder_of(map, input)));
    } else if (input->part->elements.form >= STRUCTURE_SYMMETRIC) {
        join(map, last, last - 1);
    }
}

void extents_find(ExtentMap *map, const Program *program, Arena *scratch) {
    map->program = program;
    map->order_matters = false;
    map->symbol_count = 0;
    size_t holders = holder_of_result(map, program->functions + program->count.functions, 0);
    memset(map->parents, 0, values_of(holders) * sizeof *map->parents);
    memset(map->symbols, 0, values_of(holders));
    memset(map->ends_loop, 0, values_of(holders));
    Search search = {.map = map, .arena = scratch};
    for (size_t i = 0; i < program->count.functions; i++) {
        survey_block(&search, program->functions[i].body, NULL);
    }
    for (const Demand *demand = search.demands; demand; demand = demand->next) {
        Quantity tied = tie(&search, demand->quantity, demand->value, 0);
        if (demand->other) {
            tie(&search, tied, demand->other, 0);
        }
    }
    for (size_t i = 0; i < program->argument_count; i++) {
        join_by_form(map, program->arguments[i]);
    }
    give_symbols(map);
}

unsigned extents_of_launch(const ExtentMap *map, size_t axis) {
    return map->symbols[root_of(map, launch_axis(map, axis))];
}

unsigned extents_of_array(const ExtentMap *map, const Variable *array, size_t axis) {
    return map->symbols[root_of(map, axis_of(map, array, axis))];
}

unsigned extents_of_values(const ExtentMap *map, const Variable *argument) {
    return map->symbols[root_of(map, values_of(holder_of(map, argument)))];
}

bool extents_values_end_loop(const ExtentMap *map, const Variable *argument) {
    return map->ends_loop[root_of(map, values_of(holder_of(map, argument)))];
}
