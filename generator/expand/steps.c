// Runs the simple steps of a rule.
//
// Assigning to a local makes a new variable, unless a compound step around the assignment has
// opened it. When the program is complete, the new variable may take over the old one's name.
#include "generator/expand/expander.h"

int steps_share_budget(Expander *expander, Frame *frame, int appetite) {
    int total = frame->appetite;
    frame->appetite -= appetite;
    if (appetite == 0 || frame->spare <= 0) {
        return 0;
    }
    if (appetite >= total) {
        return frame->spare;
    }
    int share = (frame->spare * appetite * (int)(40 + draw(expander, 160)) / total + 50) / 100;
    return share < frame->spare ? share : frame->spare;
}

static void attach_comment(Frame *frame, Line *line) {
    if (line && frame->comment.length > 0) {
        line->comment = frame->comment;
        frame->comment.length = 0;
    }
}

// Gives the pending comment to the last line, if that has been added since `mark`.
static void comment_new_line(Expander *expander, Frame *frame, size_t mark) {
    Program *program = expander->program;
    if (program->count.lines > mark) {
        attach_comment(frame, &program->lines[program->count.lines - 1]);
    }
}

static Naming local_naming(const Expander *expander, const Frame *frame, int local) {
    return state_naming(expander, &frame->rule->locals[local].names, frame->rule->id);
}

static Flow set_local(Frame *frame, int local, Expr *value) {
    frame->values[local] = value;
    frame->defined |= UINT32_C(1) << local;
    return value ? FLOW_CONTINUES : FLOW_FAILED;
}

Expr *steps_renew_local(Expander *expander, Frame *frame, int local, Expr *value) {
    const Part *part = frame->rule->part;
    const Expr *old = frame->values[local];
    Variable *replaced = old->kind == EXPR_VARIABLE ? old->variable : NULL;
    Naming naming = local_naming(expander, frame, local);
    if (local == 0 && part->parameter_count > 0 && part->locals.count > 0) {
        naming = state_naming(expander, &part->locals, part->id);
    } else if ((size_t)local < part->parameter_count && replaced &&
               replaced->kind != VARIABLE_CONSTANT && replaced->kind != VARIABLE_INDEX &&
               !variable_is_argument(expander->program, replaced)) {
        naming = replaced->naming;
    }
    Expr *renewed = state_define(expander, VARIABLE_LOCAL, value, naming);
    if (renewed && type_equal(renewed->type, old->type)) {
        renewed->variable->replaces = replaced;
        if ((size_t)local >= part->parameter_count) {
            renewed->variable->role = naming;
        }
    }
    set_local(frame, local, renewed);
    return renewed;
}

static bool is_open(const Frame *frame, const Expr *value) {
    for (uint32_t open = frame->open; open && value->kind == EXPR_VARIABLE; open &= open - 1) {
        if (frame->values[__builtin_ctz(open)]->variable == value->variable) {
            return true;
        }
    }
    return false;
}

// Notes that a loop adds `value` to a variable, or else assigns it something in `range`.
static void carry_through(Frame *frame, int local, const Operation *operation, const Expr *value,
                          Range range) {
    Carry *carry = &frame->carries[local];
    const Variable *variable = frame->values[local]->variable;
    if (operation == operation_at(OP_ADD) || operation == operation_at(OP_SUBTRACT)) {
        Range step = operation == operation_at(OP_ADD) ? value->range : range_negate(value->range);
        Range trips = range_of(0, frame->trips / carry->outer_trips);
        carry->added = range_add(carry->added, range_multiply(step, trips));
        return;
    }
    bool keeps_extreme = (expr_is(value, OP_MIN) || expr_is(value, OP_MAX)) && value->count == 2 &&
                         value->operands[0]->hash == variable->facts.hash;
    if (keeps_extreme) {
        range = (expr_is(value, OP_MIN) ? range_min : range_max)(carry->settled,
                                                                 value->operands[1]->range);
    }
    carry->settled = range_join(carry->settled, range);
}

static Flow mutate_local(Expander *expander, Frame *frame, int local, const Operation *operation,
                         Expr *value) {
    Expr *target = state_read(expander, frame->values[local]->variable);
    const Local *declared = &frame->rule->locals[local];
    bool is_carried = frame->carried >> local & 1;
    bool is_summed = is_carried && !declared->invariant &&
                     (operation == operation_at(OP_ADD) || operation == operation_at(OP_SUBTRACT));
    Expr *result = value;
    if (is_summed) {
        result = type_equal(target->type, value->type) ? target : NULL;
    } else if (operation) {
        result = build_operation(expander, operation, (Expr *[]){target, value}, 2);
    }
    if (!result || !type_equal(result->type, target->type) ||
        (!operation && result->hash == target->hash) ||
        (is_carried && declared->invariant &&
         (!range_contains(*declared->invariant, result->range) ||
          range_slack(result->range) > declared->invariant->slack))) {
        return FLOW_FAILED;
    }
    if (is_carried) {
        carry_through(frame, local, is_summed ? operation : NULL, is_summed ? value : result,
                      result->range);
    }
    Facts facts = state_unknown_value(expander, result->range);
    Line *line = state_add_line(expander, LINE_ASSIGN, target, is_summed ? value : result);
    if (!line || !state_change_facts(expander, target->variable, facts)) {
        return FLOW_FAILED;
    }
    line->operation = is_summed ? operation : NULL;
    return FLOW_CONTINUES;
}

// After `x = $part(x)`, the part's result may go by the name of x.
static void note_successor(const Expr *old, Variable *next, Naming role) {
    if (old->kind == EXPR_VARIABLE && next > old->variable && next->kind == VARIABLE_LOCAL &&
        !next->replaces && next->block == old->variable->block &&
        type_equal(old->type, next->type)) {
        next->replaces = old->variable;
        next->role = role;
    }
}

static Flow assign_local(Expander *expander, Frame *frame, int local, const Operation *operation,
                         Expr *value) {
    if (frame->open >> local & 1) {
        return mutate_local(expander, frame, local, operation, value);
    }
    if (!(frame->defined >> local & 1)) {
        Naming naming = local_naming(expander, frame, local);
        return set_local(frame, local,
                         is_open(frame, value)
                             ? state_define(expander, VARIABLE_LOCAL, value, naming)
                             : state_name_value(expander, VARIABLE_LOCAL, value, naming));
    }
    if (operation) {
        Expr *old = evaluate_local(expander, frame, local);
        value = build_operation(expander, operation, (Expr *[]){old, value}, 2);
    }
    if (value && value->kind == EXPR_VARIABLE && !is_open(frame, value)) {
        note_successor(frame->values[local], value->variable, local_naming(expander, frame, local));
        return set_local(frame, local, value);
    }
    return steps_renew_local(expander, frame, local, value) ? FLOW_CONTINUES : FLOW_FAILED;
}

// A local gets a variable of its own before the value for one of its components is computed.
static bool prepare_target(Expander *expander, Frame *frame, const Node *target) {
    const Node *base = target && target->kind == NODE_INDEX ? target->children[0] : NULL;
    if (!base || base->kind != NODE_LOCAL || frame->open >> base->number & 1) {
        return true;
    }
    Expr *old = evaluate_node(expander, frame, base);
    return old && steps_renew_local(expander, frame, base->number, old);
}

static Flow assign_component(Expander *expander, Frame *frame, const Step *step, Expr *value) {
    int local = step->target->children[0]->number;
    bool is_opened = frame->open >> local & 1;
    Variable *variable = frame->values[local]->variable;
    variable->is_mutable = true;
    Expr *target = evaluate_node(expander, frame, step->target);
    if (!target || target->kind != EXPR_COMPONENT || step->operation ||
        !type_equal(target->type, value->type) ||
        !state_add_line(expander, LINE_ASSIGN, target, value)) {
        return FLOW_FAILED;
    }
    Range range = range_join(variable->facts.range, value->range);
    Facts facts = state_unknown_value(expander, range_of(range.low, range.high));
    if (frame->carried >> local & 1) {
        carry_through(frame, local, NULL, value, value->range);
    }
    if (!is_opened) {
        variable->facts = facts;
        return FLOW_CONTINUES;
    }
    return state_change_facts(expander, variable, facts) ? FLOW_CONTINUES : FLOW_FAILED;
}

static Flow store(Expander *expander, Frame *frame, const Step *step, Expr *value) {
    Expr *operands[EXPR_MAX_OPERANDS];
    if (!evaluate_all(expander, frame, step->target, 1, operands)) {
        return FLOW_FAILED;
    }
    Expr *target = array_store_target(expander, step->target->children[0]->part, operands,
                                      step->target->count, value->type, step->operation != NULL);
    bool runs_twice = step->operation && !expander->program->target->augmented_runs_once;
    if (!target || !type_equal(target->type, value->type) || target->hash == value->hash ||
        (runs_twice && value->has_effect)) {
        return FLOW_FAILED;
    }
    // What is read again must stay in the range that its readers assume.
    if (step->target->children[0]->part->flags & PART_OWN &&
        (!range_contains(target->range, value->range) ||
         range_slack(value->range) > target->range.slack)) {
        return FLOW_FAILED;
    }
    Line *line = state_add_line(expander, LINE_ASSIGN, target, value);
    if (!line) {
        return FLOW_FAILED;
    }
    line->operation = step->operation;
    return FLOW_CONTINUES;
}

// Declares a variable for each of the targets, in one line.
static Flow declare_all(Expander *expander, Frame *frame, const Node *targets, VariableKind kind,
                        Expr *value, Expr *const *samples) {
    Expr *variables[MAX_THREAD_AXES];
    for (size_t i = 0; i < targets->count; i++) {
        int local = targets->children[i]->number;
        Facts facts = state_unknown_value(expander, samples[i]->range);
        Naming naming = local_naming(expander, frame, local);
        variables[i] = state_read(
            expander, state_add_variable(expander, kind, samples[i]->type, facts, naming));
        if (frame->open >> local & 1 || !set_local(frame, local, variables[i])) {
            return FLOW_FAILED;
        }
    }
    Expr *tuple = build_expr(expander, EXPR_TUPLE, value->type, variables, targets->count);
    return state_add_line(expander, LINE_LET, tuple, value) ? FLOW_CONTINUES : FLOW_FAILED;
}

static Flow launch(Expander *expander, Frame *frame, const Node *targets) {
    Program *program = expander->program;
    Expr *thread = build_expr(expander, EXPR_THREAD, type_scalar(SCALAR_INT32), NULL, 0);
    thread->range = range_up_to_extent(0, -1);
    Expr *const samples[MAX_THREAD_AXES] = {thread, thread, thread, thread};
    if (program->count.threads > 0 ||
        !declare_all(expander, frame, targets, VARIABLE_INDEX, thread, samples)) {
        return FLOW_FAILED;
    }
    for (size_t axis = 0; axis < targets->count; axis++) {
        program->threads[program->count.threads++] =
            frame->values[targets->children[axis]->number]->variable;
    }
    return FLOW_CONTINUES;
}

static Flow unpack(Expander *expander, Frame *frame, const Node *targets, Expr *value) {
    if (value->kind == EXPR_TUPLE && value->count == targets->count) {
        Flow flow = FLOW_CONTINUES;
        for (size_t i = 0; flow && i < targets->count; i++) {
            flow = assign_local(expander, frame, targets->children[i]->number, NULL,
                                value->operands[i]);
        }
        return flow;
    }
    if (value->kind == EXPR_CALL && value->function->result->count == targets->count) {
        return declare_all(expander, frame, targets, VARIABLE_LOCAL, value,
                           value->function->result->operands);
    }
    const BuiltinSignature *signature =
        value->kind == EXPR_OPERATION
            ? signatures_find(expander->signatures, value->operation, value->operands, value->count)
            : NULL;
    if (!signature || signature->result_count != targets->count) {
        return FLOW_FAILED;
    }
    Expr *samples[BUILTIN_MAX_RESULTS];
    for (size_t i = 0; i < targets->count; i++) {
        samples[i] = build_expr(expander, EXPR_TUPLE, signature->results[i], NULL, 0);
        samples[i]->range = value->range;
    }
    return declare_all(expander, frame, targets, VARIABLE_LOCAL, value, samples);
}

static Flow assign(Expander *expander, Frame *frame, const Step *step, Expr *value) {
    const Node *target = step->target;
    if (target->kind == NODE_LOCAL) {
        return assign_local(expander, frame, target->number, step->operation, value);
    }
    if (target->kind == NODE_TUPLE) {
        return unpack(expander, frame, target, value);
    }
    return target->children[0]->kind == NODE_ARRAY ? store(expander, frame, step, value)
                                                   : assign_component(expander, frame, step, value);
}

static Flow use_value(Expander *expander, Frame *frame, const Step *step, Expr *value) {
    switch (step->kind) {
    case STEP_ASSIGN:
        return assign(expander, frame, step, value);
    case STEP_WITHIN:
        return range_contains(*step->range, value->range) ? FLOW_CONTINUES : FLOW_FAILED;
    case STEP_SPANS:
        return range_contains(value->range, *step->range) ? FLOW_CONTINUES : FLOW_FAILED;
    case STEP_KEEP:
        for (size_t i = 0; i < value->count; i++) {
            if (value->operands[i]->kind == EXPR_VARIABLE) {
                value->operands[i]->variable->is_pinned = true;
            }
        }
        return FLOW_CONTINUES;
    case STEP_RETURN:
        return expand_yield(expander, frame, value);
    default:
        if (value->type.kind == TYPE_VOID) {
            return FLOW_CONTINUES;
        }
        if (value->kind == EXPR_OPERATION && value->operation->flags & OPERATION_ATOMIC) {
            return state_add_line(expander, LINE_EFFECT, NULL, value) ? FLOW_CONTINUES
                                                                      : FLOW_FAILED;
        }
        return expand_yield(expander, frame, value);
    }
}

static Flow run_simple(Expander *expander, Frame *frame, const Step *step) {
    if (step->kind == STEP_LAUNCH) {
        return launch(expander, frame, step->target);
    }
    if (!step->value) {
        LineKind kind = step->kind == STEP_RETURN  ? LINE_RETURN
                        : step->kind == STEP_BREAK ? LINE_BREAK
                                                   : LINE_CONTINUE;
        bool is_allowed = kind != LINE_RETURN || in_kernel(expander);
        return is_allowed && state_add_line(expander, kind, NULL, NULL) ? FLOW_LEAVES : FLOW_FAILED;
    }
    Expr *value = prepare_target(expander, frame, step->target)
                      ? evaluate_node(expander, frame, step->value)
                      : NULL;
    size_t mark = expander->program->count.lines;
    Flow flow = value ? use_value(expander, frame, step, value) : FLOW_FAILED;
    comment_new_line(expander, frame, mark);
    return flow;
}

static bool run_option(Expander *expander, Frame *frame, const Step *step) {
    bool was_choosing = expander->is_choosing;
    expander->is_choosing = true;
    Note *note = step->remark ? note_open(expander, step->remark) : NULL;
    bool ran = (note || !step->remark) && steps_run(expander, frame, step->body) == FLOW_CONTINUES;
    if (note) {
        note_close(expander, note, NULL);
        expander->blames[step->remark->id] = expander->blame;
    }
    expander->is_choosing = was_choosing;
    return ran;
}

// Runs the body once within `allowance`, or else leaves everything as it was.
static bool try_repeat(Expander *expander, Frame *frame, const Step *step, int allowance) {
    Checkpoint start = state_checkpoint(expander);
    Expr *values[RULE_MAX_LOCALS];
    size_t size = frame->rule->local_count * sizeof(Expr *);
    Frame trial = *frame;
    trial.values = memcpy(values, frame->values, size);
    trial.spare = allowance - step->cost.least;
    trial.appetite = step->cost.appetite;
    if (!run_option(expander, &trial, step)) {
        state_roll_back(expander, &start);
        return false;
    }
    trial.spare = frame->spare - (expander->tally.spent - start.tally.spent);
    trial.appetite = frame->appetite;
    trial.values = memcpy(frame->values, values, size);
    *frame = trial;
    return true;
}

static Flow run_repeat(Expander *expander, Frame *frame, const Step *step) {
    int allowance = steps_share_budget(expander, frame, step->appetite);
    int floor = frame->spare - allowance;
    int least = step->cost.least;
    // A cheap option is sometimes taken on credit, so that small kernels have some too.
    if (step->limit == 1) {
        uint32_t odds = allowance >= 2 * least ? expander->program->approach.options
                        : allowance >= least   ? 50
                        : least <= 4           ? 25
                                               : 5;
        if (chance(expander, odds)) {
            try_repeat(expander, frame, step, allowance);
        }
        return FLOW_CONTINUES;
    }
    for (int left = step->limit; left > 0 && (allowance = frame->spare - floor) >= least; left--) {
        int portion = allowance / left;
        portion += (int)draw(expander, 1 + (allowance - portion < 12 ? allowance - portion : 12));
        if (!try_repeat(expander, frame, step, portion)) {
            break;
        }
    }
    return FLOW_CONTINUES;
}

Flow steps_run(Expander *expander, Frame *frame, const Step *step) {
    Flow flow = may_descend(expander) ? FLOW_CONTINUES : FLOW_FAILED;
    bool ran_the_rest = false;
    expander->nesting++;
    for (; step && flow == FLOW_CONTINUES && !ran_the_rest; step = step->next) {
        if (step->comment.length > 0 && style_chance(expander, expander->program->style.comments)) {
            frame->comment = step->comment;
        }
        size_t first_line = expander->program->count.lines;
        if (step->kind == STEP_REPEAT) {
            flow = run_repeat(expander, frame, step);
        } else if (step->body) {
            flow = control_run(expander, frame, step, &ran_the_rest);
        } else {
            flow = run_simple(expander, frame, step);
        }
        if (step->comment.length > 0) {
            frame->comment.length = 0;
        }
        if (flow && step->gloss_slots && !gloss_attach(expander, frame, step, first_line)) {
            flow = FLOW_FAILED;
        }
        if (flow || !expander->blame.file) {
            expander->blame = (Blame){flow ? NULL : frame->rule->part->file, step->line};
        }
    }
    expander->nesting--;
    return flow;
}
