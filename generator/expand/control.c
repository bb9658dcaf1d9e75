// Runs branches and loops, and follows the ranges of the variables that they assign.
#include "generator/expand/expander.h"
#include "generator/program/inputs.h"

enum { UNROLL_LIMIT = 16 };

#define EACH_LOCAL(local, set)                                                                     \
    for (uint32_t rest_ = (set), (local); rest_ && ((local) = __builtin_ctz(rest_), true);         \
         rest_ &= rest_ - 1)

typedef struct {
    Block *block;
    Flow flow;
    uint64_t outcomes; // tells identical branches apart
    Range ranges[RULE_MAX_LOCALS];
} Branch;

static Variable *variable_of(const Frame *frame, uint32_t local) {
    return frame->values[local]->variable;
}

// Gives each local a variable of its own that may be assigned.
static bool open_locals(Expander *expander, Frame *frame, uint32_t locals) {
    EACH_LOCAL(local, locals) {
        Expr *value = evaluate_local(expander, frame, (int)local);
        if (!value || !steps_renew_local(expander, frame, (int)local, value)) {
            return false;
        }
        variable_of(frame, local)->is_mutable = true;
    }
    frame->open |= locals;
    return true;
}

// A variable that is no longer open keeps its facts for good: no block's end takes them back.
static bool settle_local(Expander *expander, Frame *frame, uint32_t local, Range range,
                         uint32_t closing) {
    Facts facts = state_unknown_value(expander, range);
    if (closing >> local & 1) {
        variable_of(frame, local)->facts = facts;
        return true;
    }
    return state_change_facts(expander, variable_of(frame, local), facts);
}

static uint64_t last_outcomes(const Expander *expander) {
    const Program *program = expander->program;
    const Line *line = &program->lines[program->count.lines - 1];
    if (line->block != expander->block || !line->value) {
        return 0;
    }
    if (line->body) {
        return line->outcomes;
    }
    const Expr *target = line->target;
    uint32_t place = !target                         ? 0
                     : target->kind == EXPR_VARIABLE ? target->variable - program->variables
                                                     : target->hash;
    uint32_t hash = hash_combine(place, line->value->hash);
    return UINT64_C(1) << hash_combine(hash, line->operation == operation_at(OP_SUBTRACT)) % 64;
}

static void run_branch(Expander *expander, Frame *frame, const Step *steps, const Expr *condition,
                       bool outcome, Branch *branch) {
    size_t mark = expander->tally.changes;
    size_t lines = expander->program->count.lines;
    uint32_t defined = frame->defined;
    Block *outer = expander->block;
    refine_by_outcome(expander, condition, outcome);
    branch->flow = FLOW_CONTINUES;
    branch->block = NULL;
    branch->outcomes = 0;
    if (steps) {
        branch->block = state_enter_block(expander);
        if (branch->block) {
            branch->block->is_elif = !outcome && steps->kind == STEP_IF && !steps->next;
        }
        branch->flow = branch->block ? steps_run(expander, frame, steps) : FLOW_FAILED;
        branch->outcomes = last_outcomes(expander);
        branch->flow = expander->program->count.lines > lines ? branch->flow : FLOW_FAILED;
    }
    EACH_LOCAL(local, frame->open) {
        branch->ranges[local] = variable_of(frame, local)->facts.range;
    }
    state_forget_changes(expander, mark);
    frame->defined = defined;
    expander->block = outer;
}

static Line *add_compound(Expander *expander, LineKind kind, Expr *target, Expr *value, Block *body,
                          Str comment) {
    Line *line = state_add_line(expander, kind, target, value);
    if (line) {
        line->body = body;
        line->comment = comment;
    }
    return line;
}

static Str take_comment(Frame *frame) {
    Str comment = frame->comment;
    frame->comment.length = 0;
    return comment;
}

static Flow run_if(Expander *expander, Frame *frame, const Step *step, uint32_t closing,
                   bool *ran_the_rest) {
    Expr *condition = evaluate_node(expander, frame, step->value);
    if (!condition || !type_is_scalar(condition->type, SCALAR_BOOL) || condition->is_constant) {
        return FLOW_FAILED;
    }
    Str comment = take_comment(frame);
    Branch then;
    Branch otherwise;
    int yields = frame->yields;
    run_branch(expander, frame, step->body, condition, true, &then);
    if (!then.flow) {
        return FLOW_FAILED;
    }
    // A rule that is written out in place cannot return, so what follows becomes the else.
    *ran_the_rest = !step->otherwise && !frame->is_function && frame->yields > yields;
    run_branch(expander, frame, *ran_the_rest ? step->next : step->otherwise, condition, false,
               &otherwise);
    Line *line = add_compound(expander, LINE_IF, NULL, condition, then.block, comment);
    if (!line || !otherwise.flow || then.outcomes & otherwise.outcomes) {
        return FLOW_FAILED;
    }
    line->otherwise = otherwise.block;
    line->outcomes = then.outcomes | otherwise.outcomes;
    if (then.flow != otherwise.flow) {
        refine_by_outcome(expander, condition, then.flow == FLOW_CONTINUES);
    }
    EACH_LOCAL(local, step->assigned & frame->open) {
        Range range = then.flow == otherwise.flow
                          ? range_join(then.ranges[local], otherwise.ranges[local])
                          : (then.flow == FLOW_CONTINUES ? &then : &otherwise)->ranges[local];
        if (!settle_local(expander, frame, local, range, closing)) {
            return FLOW_FAILED;
        }
    }
    return then.flow == otherwise.flow ? then.flow : FLOW_CONTINUES;
}

// On entering a loop, forgets all about its variables but what holds on every trip.
static bool start_carrying(Expander *expander, Frame *frame, uint32_t locals) {
    if (!frame->carries) {
        frame->carries = arena_take(&expander->program->arena, sizeof(Carry) * RULE_MAX_LOCALS);
    }
    EACH_LOCAL(local, locals) {
        Variable *variable = variable_of(frame, local);
        const Local *declared = &frame->rule->locals[local];
        Range range =
            declared->invariant ? *declared->invariant : range_of_type(variable->type.scalar);
        if (!(frame->carried >> local & 1)) {
            frame->carries[local] = (Carry){variable->facts.range, range_of(0, 0), frame->trips};
        }
        variable->is_looped = true;
        if (!range_contains(range, variable->facts.range) ||
            !state_change_facts(expander, variable, state_unknown_value(expander, range))) {
            return false;
        }
    }
    frame->carried |= locals;
    return true;
}

static bool stop_carrying(Expander *expander, Frame *frame, uint32_t locals, uint32_t closing) {
    EACH_LOCAL(local, locals) {
        const Carry *carry = &frame->carries[local];
        bool is_summed = carry->added.low != 0 || carry->added.high != 0;
        Range range = is_summed ? range_add(carry->settled, carry->added) : carry->settled;
        if (!range_contains(range_of_type(variable_of(frame, local)->type.scalar), range) ||
            !settle_local(expander, frame, local, range, closing)) {
            return false;
        }
    }
    return true;
}

// The range of a for loop's counter, and the most trips that it can make. 0 if that is not a loop.
static double count_trips(const Expr *bounds, Range *counter) {
    Range from = bounds->count > 1 ? bounds->operands[0]->range : range_of(0, 0);
    Range to = bounds->operands[bounds->count > 1]->range;
    double stride = bounds->count > 2 ? bounds->operands[2]->range.low : 1;
    for (size_t i = 0; i < bounds->count; i++) {
        if (!type_is_scalar(bounds->operands[i]->type, SCALAR_INT32)) {
            return 0;
        }
    }
    *counter = stride > 0 ? range_add(to, range_of(-1, -1)) : from;
    counter->low = stride > 0 ? from.low : to.low + 1;
    counter->flags = 0;
    return counter->high > counter->low ? counter->high - counter->low + 1 : 0;
}

typedef struct {
    Expr *counter;
    Expr *header; // the bounds or the condition
    double trips;
    int copies; // of the body that Warp may emit
} Loop;

// Warp works out no arithmetic in the bounds of a range.
static bool has_plain_bounds(const Expr *bounds) {
    for (size_t i = 0; i < bounds->count; i++) {
        if (bounds->operands[i]->kind == EXPR_OPERATION && bounds->operands[i]->count > 1) {
            return false;
        }
    }
    return bounds->is_constant;
}

static bool enter_for(Expander *expander, Frame *frame, const Step *step, Loop *loop) {
    Range range = {0};
    loop->trips = count_trips(loop->header, &range);
    if (loop->trips == 0) {
        return false;
    }
    if (has_plain_bounds(loop->header) && loop->trips <= UNROLL_LIMIT) {
        loop->copies = (int)loop->trips;
    }
    int local = step->target->number;
    Naming naming = state_naming(expander, &frame->rule->locals[local].names, frame->rule->id);
    Facts facts = state_unknown_value(expander, range);
    loop->counter =
        state_read(expander, state_add_variable(expander, VARIABLE_INDEX, type_scalar(SCALAR_INT32),
                                                facts, naming));
    frame->values[local] = loop->counter;
    frame->defined |= UINT32_C(1) << local;
    return loop->counter != NULL;
}

// The condition is tested on every trip, so it may not need lines of its own.
static bool enter_while(Expander *expander, Frame *frame, const Step *step, Loop *loop) {
    const Program *program = expander->program;
    size_t first = program->count.lines;
    loop->header = evaluate_node(expander, frame, step->value);
    loop->trips = step->limit;
    for (size_t i = first; i < program->count.lines; i++) {
        if (program->lines[i].block == expander->block) {
            return false;
        }
    }
    if (loop->header) {
        refine_by_outcome(expander, loop->header, true);
    }
    return loop->header != NULL;
}

static bool run_loop_body(Expander *expander, Frame *frame, const Step *step, const Loop *loop) {
    int spare = frame->spare;
    int spent = expander->tally.spent;
    double outer_trips = frame->trips;
    frame->trips *= loop->trips;
    frame->spare /= loop->copies;
    frame->loops++;
    bool ran = steps_run(expander, frame, step->body) != FLOW_FAILED;
    frame->loops--;
    frame->trips = outer_trips;
    int copied = (expander->tally.spent - spent) * (loop->copies - 1);
    expander->tally.spent += copied;
    frame->spare = spare - (spare / loop->copies - frame->spare) - copied;
    return ran;
}

static Flow run_loop(Expander *expander, Frame *frame, const Step *step, uint32_t closing) {
    bool is_for = step->kind == STEP_FOR;
    Loop loop = {.header = is_for ? evaluate_node(expander, frame, step->value) : NULL,
                 .copies = 1};
    Str comment = take_comment(frame);
    uint32_t locals = step->assigned & frame->open;
    uint32_t outer_carried = frame->carried;
    uint32_t defined = frame->defined;
    size_t mark = expander->tally.changes;
    Block *body = state_enter_block(expander);
    if (!body || (is_for && !loop.header) || !start_carrying(expander, frame, locals)) {
        return FLOW_FAILED;
    }
    body->is_loop = true;
    if (!(is_for ? enter_for : enter_while)(expander, frame, step, &loop) ||
        !run_loop_body(expander, frame, step, &loop)) {
        return FLOW_FAILED;
    }
    state_forget_changes(expander, mark);
    expander->block = body->parent;
    frame->defined = defined;
    frame->carried = outer_carried;
    // What an outer loop carries too stays unknown until that loop ends.
    return add_compound(expander, is_for ? LINE_FOR : LINE_WHILE, loop.counter, loop.header, body,
                        comment) &&
                   start_carrying(expander, frame, locals & outer_carried) &&
                   stop_carrying(expander, frame, locals & ~outer_carried, closing)
               ? FLOW_CONTINUES
               : FLOW_FAILED;
}

Flow control_run(Expander *expander, Frame *frame, const Step *step, bool *ran_the_rest) {
    uint32_t opening = step->assigned & frame->defined & ~frame->open;
    if (!open_locals(expander, frame, opening)) {
        return FLOW_FAILED;
    }
    Flow flow = step->kind == STEP_IF ? run_if(expander, frame, step, opening, ran_the_rest)
                                      : run_loop(expander, frame, step, opening);
    frame->open &= ~opening;
    return flow;
}
