// Expands a part into an input, an earlier value, or one of its rules.
#include "common/memory.h"
#include "generator/expand/expander.h"

enum {
    MAX_ATTEMPTS = 5,  // rules tried for one mention
    MAX_FAILURES = 60, // in one kernel, after which it starts afresh
    OUTLINED_LOOP_PERCENT = 75,
    LEAST_OUTLINED = 5, // operations that are worth a function
    LONGEST_UNNAMED = 4,
    LEAST_COMMENTED = 5,
};

static const Str FALLBACK_WORDS[] = {STR_INIT("term"), STR_INIT("value"), STR_INIT("tmp"),
                                     STR_INIT("part"), STR_INIT("inner"), STR_INIT("res")};
static const NameGroup FALLBACK_GROUP = {FALLBACK_WORDS, COUNT_OF(FALLBACK_WORDS)};
static const Names FALLBACK_NAMES = {&FALLBACK_GROUP, 1};

static Naming result_naming(const Expander *expander, const Part *part) {
    return state_naming(expander, part->locals.count > 0 ? &part->locals : &FALLBACK_NAMES,
                        part->id);
}

// Several branches assign one variable, which Warp merges after them.
static Flow yield_from_branch(Expander *expander, Frame *frame, Expr *value) {
    Facts facts = state_unknown_value(expander, value->range);
    if (!frame->result) {
        Variable *variable = state_add_variable(expander, VARIABLE_LOCAL, value->type, facts,
                                                result_naming(expander, frame->rule->part));
        if (!variable || value->type.kind == TYPE_TUPLE) {
            return FLOW_FAILED;
        }
        variable->block = frame->base;
        variable->is_mutable = true;
        frame->result = state_read(expander, variable);
    }
    Variable *variable = frame->result->variable;
    variable->facts.range = range_join(variable->facts.range, value->range);
    frame->result = state_read(expander, variable);
    return frame->loops == 0 && type_equal(variable->type, value->type) &&
                   state_add_line(expander, LINE_ASSIGN, frame->result, value)
               ? FLOW_LEAVES
               : FLOW_FAILED;
}

static Flow yield_from_function(Expander *expander, Frame *frame, Expr *value) {
    if (frame->result) {
        if (!type_equal(frame->result->type, value->type) || value->type.kind == TYPE_TUPLE) {
            return FLOW_FAILED;
        }
        Range range = range_join(frame->result->range, value->range);
        frame->result = build_expr(expander, EXPR_TUPLE, value->type, NULL, 0);
        frame->result->range = range;
    } else {
        frame->result = value;
    }
    return state_add_line(expander, LINE_RETURN, NULL, value) ? FLOW_LEAVES : FLOW_FAILED;
}

Flow expand_yield(Expander *expander, Frame *frame, Expr *value) {
    const Part *part = frame->rule->part;
    frame->yields++;
    if (frame->is_function) {
        return yield_from_function(expander, frame, value);
    }
    if (expander->block != frame->base) {
        return yield_from_branch(expander, frame, value);
    }
    // A long value gets a name even if its part has none, and loses it again if it fits its line.
    bool has_names = part->locals.count > 0;
    bool is_named = (has_names || value->size > LONGEST_UNNAMED) && value->type.kind != TYPE_TUPLE;
    VariableKind kind = has_names ? VARIABLE_LOCAL : VARIABLE_OPERAND;
    frame->result =
        is_named ? state_name_value(expander, kind, value, result_naming(expander, part)) : value;
    return frame->result ? FLOW_LEAVES : FLOW_FAILED;
}

static bool bind_arguments(Expander *expander, Frame *frame, Expr *const *arguments) {
    const Part *part = frame->rule->part;
    for (size_t i = 0; i < part->parameter_count; i++) {
        Naming naming = state_naming(expander, &part->parameters[i].names, part->id);
        frame->values[i] = arguments[i]->kind == EXPR_LITERAL
                               ? arguments[i]
                               : state_name_value(expander, VARIABLE_OPERAND, arguments[i], naming);
        if (!frame->values[i]) {
            return false;
        }
    }
    frame->defined = (UINT32_C(1) << part->parameter_count) - 1;
    return true;
}

Expr *expand_rule(Expander *expander, const Rule *rule, Expr *const *arguments, int budget,
                  bool is_function) {
    Expr *values[RULE_MAX_LOCALS];
    memset(values, 0, rule->local_count * sizeof(Expr *));
    Frame frame = {.rule = rule, .values = values, .trips = 1, .base = expander->block};
    frame.is_function = is_function;
    frame.spare = budget - rule->cost.least;
    frame.appetite = rule->cost.appetite;
    if (!is_function && !(rule->part->flags & PART_ACTION) && rule->comment.length > 0 &&
        rule->cost.least >= LEAST_COMMENTED &&
        style_chance(expander, expander->program->style.comments)) {
        frame.comment = rule->comment;
    }
    Flow flow = bind_arguments(expander, &frame, arguments)
                    ? steps_run(expander, &frame, rule->body)
                    : FLOW_FAILED;
    if (flow && rule->part->flags & PART_ACTION) {
        return build_expr(expander, EXPR_TUPLE, (Type){.kind = TYPE_VOID}, NULL, 0);
    }
    if (flow == FLOW_CONTINUES && rule->result >= 0) {
        Expr *value = evaluate_local(expander, &frame, rule->result);
        flow = value ? expand_yield(expander, &frame, value) : FLOW_FAILED;
    }
    return flow == FLOW_LEAVES ? frame.result : NULL;
}

Note *note_open(Expander *expander, const Rule *rule) {
    Program *program = expander->program;
    uint64_t ruled_out = note_ruled_out(expander, rule);
    if (program->count.notes == MAX_NOTES || ruled_out == UINT64_MAX) {
        return NULL;
    }
    expander->note_of_rule[rule->id] = program->count.notes;
    Note *note = &program->notes[program->count.notes++];
    *note = (Note){rule,
                   NULL,
                   ruled_out,
                   program->count.notes,
                   program->count.notes,
                   rule->initial,
                   expander->is_choosing && !(rule->part->flags & PART_QUIET && rule->body)};
    expander->is_choosing &= rule->phrase.length == 0;
    return note;
}

void note_close(Expander *expander, Note *note, const Expr *value) {
    note->end = expander->program->count.notes;
    note->next = note->rule->phrase.length > 0 ? note->end : note->next;
    note->result = value && value->kind == EXPR_VARIABLE ? value->variable : NULL;
}

static bool wants_function(Expander *expander, const Rule *rule, int attempt) {
    const Program *program = expander->program;
    // Some targets merge a variable wrongly if it is first set in nested branches.
    if (rule->part->flags & PART_FUNCTION ||
        (rule->returns > 2 && !program->target->merges_after_branches)) {
        return true;
    }
    if (!rule->can_be_helper || rule->part->flags & PART_ACTION) {
        return false;
    }
    // An adjoint does not run a loop again, but it does call a function again.
    if (program->is_differentiated && rule->has_loop && attempt < 2) {
        return chance(expander, OUTLINED_LOOP_PERCENT);
    }
    return rule->cost.least >= LEAST_OUTLINED && attempt == 0 &&
           chance(expander, in_kernel(expander) ? program->approach.outlines
                                                : program->approach.outlines / 4);
}

static Expr *apply_rule(Expander *expander, const Rule *rule, Expr *const *arguments, int budget,
                        int attempt) {
    const Part *part = rule->part;
    bool was_choosing = expander->is_choosing;
    expander->is_choosing |= part->rule_count > 1 || part_is_input(part);
    expander->blame.file = NULL;
    Note *note = note_open(expander, rule);
    if (!note) {
        return NULL;
    }
    Expr *value = wants_function(expander, rule, attempt)
                      ? helper_define(expander, rule, arguments, budget)
                      : expand_rule(expander, rule, arguments, budget, false);
    note_close(expander, note, value);
    expander->is_choosing = was_choosing;
    if (!value) {
        expander->blame = expander->blame.file ? expander->blame : (Blame){part->file, rule->line};
        expander->blames[rule->id] = expander->blame;
    }
    return value;
}

static Expr *choose_and_expand(Expander *expander, const Part *part, Expr *const *arguments,
                               int budget) {
    if (part->rule_count == 0) {
        return expand_input(expander, part);
    }
    Checkpoint start = state_checkpoint(expander);
    uint64_t tried = 0;
    for (const Restriction *only = expander->program->algorithm->restrictions; only;
         only = only->next) {
        tried |= only->part == part ? ~only->allowed : 0;
    }
    for (int attempt = 0; attempt < MAX_ATTEMPTS && expander->failures <= MAX_FAILURES; attempt++) {
        int choice = choose_rule(expander, part, budget, tried);
        if (choice == NO_CHOICE) {
            break;
        }
        Expr *value = (size_t)choice == part->rule_count
                          ? expand_input(expander, part)
                          : apply_rule(expander, &part->rules[choice], arguments, budget, attempt);
        if (value) {
            return value;
        }
        state_roll_back(expander, &start);
        tried |= UINT64_C(1) << choice;
    }
    return NULL;
}

static Expr *expand_and_remember(Expander *expander, const Part *part, int budget) {
    Expr *value = choose_and_expand(expander, part, NULL, budget);
    if (value && value->kind != EXPR_LITERAL) {
        value = state_name_value(expander, VARIABLE_LOCAL, value, result_naming(expander, part));
    }
    if (value && value->kind == EXPR_VARIABLE &&
        !state_remember(expander, part, MEMORY_VALUE, variable_origin(value->variable))) {
        return NULL;
    }
    return value;
}

// A shared value belongs to the kernel, and is computed once however deep its first mention lies.
static Expr *expand_shared(Expander *expander, const Part *part, int budget) {
    Variable *known = state_recall(expander, part, MEMORY_VALUE);
    if (known) {
        return state_read(expander, known);
    }
    Block *block = expander->block;
    while (expander->block->is_loop || !in_kernel(expander)) {
        expander->block = expander->block->parent;
    }
    Expr *value = expand_and_remember(expander, part, budget);
    expander->block = block;
    return value && value->kind == EXPR_VARIABLE ? state_read(expander, value->variable) : value;
}

Expr *expand_part(Expander *expander, const Part *part, Expr *const *arguments, int budget) {
    Program *program = expander->program;
    for (size_t i = 1; part->flags & PART_FUNCTION && i < program->count.functions; i++) {
        if (program->functions[i].rule->part == part) {
            return helper_call(expander, &program->functions[i], arguments);
        }
    }
    if (part->parameter_count > 0 || part->flags & PART_FRESH) {
        return choose_and_expand(expander, part, arguments, budget);
    }
    return expand_shared(expander, part, budget);
}
