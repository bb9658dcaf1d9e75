// States each line that has a symbol or an effect. Branches that only choose a value become one
// formula by cases, and loops become sums where they can.
#include "generator/specify/specifier.h"

static void say_block(Specifier *specifier, const Block *block, int depth);

static void start_sentence(const Specifier *specifier, int depth) {
    SAY(specifier, "\n");
    buffer_append_repeated(specifier->out, ' ', 2 * (size_t)depth);
}

static void say_defined(Specifier *specifier, Variable *variable) {
    say_symbol(specifier, variable);
    Term *term = term_of(specifier, variable);
    if (term->meaning.length > 0 && variable->kind == VARIABLE_LOCAL) {
        SAY(specifier, " (");
        say(specifier, term->meaning);
        SAY(specifier, ")");
        term->meaning.length = 0;
    }
    SAY(specifier, " = ");
}

typedef void ChangeVisitor(Specifier *specifier, const Line *compound, Variable *variable,
                           int depth);

// Visits the variables that `line` assigns and that outlive `compound`, for each assignment.
static void visit_changes(Specifier *specifier, const Line *compound, const Line *line,
                          ChangeVisitor *visit, int depth) {
    Variable *changed = line_changed_variable(line);
    if (changed && (compound->gloss || block_encloses(changed->block, compound->block))) {
        visit(specifier, compound, changed, depth);
    }
    const Block *blocks[] = {line->body, line->otherwise};
    for (size_t i = 0; i < 2 && blocks[i]; i++) {
        for (const Line *inner = blocks[i]->first; inner; inner = inner->next) {
            visit_changes(specifier, compound, inner, visit, depth);
        }
    }
}

static void give_symbol(Specifier *specifier, const Line *compound, Variable *variable, int depth) {
    (void)compound;
    (void)depth;
    term_of(specifier, variable)->has_symbol = true;
}

static void say_start(Specifier *specifier, const Line *compound, Variable *variable, int depth) {
    Term *term = term_of(specifier, variable);
    if (!term->has_symbol && variable->definition &&
        !(specifier->reduced && !block_encloses(specifier->reduced->body, variable->block))) {
        start_sentence(specifier, depth);
        say_symbol(specifier, variable);
        SAY(specifier, " starts as ");
        say_formula(specifier, variable->definition->value, BINDS_TERNARY);
        term->has_symbol = true;
    }
    (void)compound;
}

static void say_total(Specifier *specifier, const Line *loop, Variable *variable, int depth) {
    Term *term = term_of(specifier, variable);
    bool is_left_to_outer =
        specifier->reduced && !block_encloses(specifier->reduced->body, variable->block);
    if (term->totalled_by != loop && !is_left_to_outer) {
        start_sentence(specifier, depth);
        say_defined(specifier, variable);
        say_reduction(specifier, loop, variable);
        term->has_symbol = true;
        term->totalled_by = loop;
    }
}

static bool is_silent(const Specifier *specifier, const Line *line) {
    return line_is_silent(specifier, line) ||
           (specifier->reduced && line_is_reduced_by(line, specifier->reduced));
}

// NULL if it has none to tell, or several.
static const Line *only_line(const Specifier *specifier, const Block *block) {
    const Line *only = NULL;
    for (const Line *line = block->first; line; line = line->next) {
        if (!line_is_silent(specifier, line)) {
            if (only) {
                return NULL;
            }
            only = line;
        }
    }
    return only && !only->gloss ? only : NULL;
}

static bool has_same_target(const Line *a, const Line *b) {
    if (a->kind != b->kind || a->kind == LINE_RETURN) {
        return a->kind == b->kind && b->value;
    }
    return a->kind == LINE_ASSIGN && !b->operation && a->target->kind == b->target->kind &&
           (a->target->kind == EXPR_VARIABLE
                ? a->target->variable == b->target->variable
                : a->target->kind == EXPR_ELEMENT && a->target->hash == b->target->hash);
}

// If each branch of a chain only gives one thing its value, the first of those lines.
static const Line *first_case(const Specifier *specifier, const Line *chain) {
    const Line *first = only_line(specifier, chain->body);
    if (!first || !has_same_target(first, first) || is_silent(specifier, first)) {
        return NULL;
    }
    // A formula by cases would put the value's random draw before that of its test.
    if (chain->value->has_effect && first->value->has_effect) {
        return NULL;
    }
    if (!chain->otherwise) {
        return line_changed_variable(first) ? first : NULL;
    }
    const Line *rest = only_line(specifier, chain->otherwise);
    rest = rest && rest->kind == LINE_IF ? first_case(specifier, rest) : rest;
    return rest && has_same_target(first, rest) ? first : NULL;
}

static void say_cases(Specifier *specifier, const Line *line, const Line *first) {
    Variable *variable = line_changed_variable(first);
    if (variable && term_of(specifier, variable)->has_symbol) {
        say_symbol(specifier, variable);
        SAY(specifier, " becomes ");
    } else if (variable) {
        say_defined(specifier, variable);
    } else if (first->target) {
        say_formula(specifier, first->target, BINDS_ATOM);
        SAY(specifier, " = ");
    } else {
        SAY(specifier, "the result is ");
    }
    for (; line && line->kind == LINE_IF;
         line = line->otherwise ? only_line(specifier, line->otherwise) : NULL) {
        say_formula(specifier, only_line(specifier, line->body)->value, BINDS_OR);
        SAY(specifier, " if ");
        say_formula(specifier, line->value, BINDS_OR);
        SAY(specifier, "; otherwise ");
    }
    say_formula(specifier, line ? line->value : first->target, BINDS_OR);
    if (variable) {
        term_of(specifier, variable)->has_symbol = true;
    }
}

// False, with the heading taken back to `mark`, if the block has nothing to tell.
static bool say_under_heading(Specifier *specifier, const Block *block, int depth, size_t mark) {
    size_t end_of_heading = specifier->out->length;
    say_block(specifier, block, depth + 1);
    bool has_told = specifier->out->length > end_of_heading;
    specifier->out->length = has_told ? specifier->out->length : mark;
    return has_told;
}

// The test that is all of an `else`, if nothing need be said before it.
static const Line *next_arm(Specifier *specifier, const Line *line, int depth) {
    const Line *next = only_line(specifier, line->otherwise);
    if (!next || next->kind != LINE_IF || first_case(specifier, next)) {
        return NULL;
    }
    size_t mark = specifier->out->length;
    visit_changes(specifier, next, next, say_start, depth + 1);
    return specifier->out->length == mark ? next : NULL;
}

static void say_arms(Specifier *specifier, const Line *line, int depth, Str opener) {
    size_t mark = specifier->out->length;
    start_sentence(specifier, depth);
    say(specifier, opener);
    say_formula(specifier, line->value, BINDS_OR);
    SAY(specifier, ":");
    bool has_told = say_under_heading(specifier, line->body, depth, mark);
    if (!line->otherwise) {
        return;
    }
    mark = specifier->out->length;
    start_sentence(specifier, depth);
    say(specifier, has_told ? STR("Otherwise") : opener);
    if (!has_told) {
        say_condition(specifier, line->value, false);
    }
    SAY(specifier, ":");
    const Line *next = has_told ? next_arm(specifier, line, depth) : NULL;
    if (next) {
        specifier->out->length = mark;
        say_arms(specifier, next, depth, STR("Otherwise, if "));
    } else {
        say_under_heading(specifier, line->otherwise, depth, mark);
    }
}

static void say_branch(Specifier *specifier, const Line *line, int depth) {
    size_t mark = specifier->out->length;
    const Line *first = first_case(specifier, line);
    const Line *only = line->otherwise ? NULL : only_line(specifier, line->body);
    if (!first) {
        visit_changes(specifier, line, line, say_start, depth);
        mark = specifier->out->length;
    }
    start_sentence(specifier, depth);
    if (first) {
        say_cases(specifier, line, first);
    } else if (only && !only->value && only->kind != LINE_BREAK) {
        say(specifier, only->kind == LINE_CONTINUE ? STR("The rest of this term applies only if ")
                                                   : STR("All that follows applies only if "));
        say_condition(specifier, line->value, false);
    } else {
        specifier->out->length = mark;
        say_arms(specifier, line, depth, STR("If "));
    }
}

// Whether all that it tells are names for the sums and extremes to use.
static bool only_names_terms(const Block *block) {
    for (const Line *line = block ? block->first : NULL; line; line = line->next) {
        bool is_store = line->kind == LINE_ASSIGN && !line_changed_variable(line);
        if (is_store || line->kind == LINE_EFFECT || !only_names_terms(line->body) ||
            !only_names_terms(line->otherwise)) {
            return false;
        }
    }
    return true;
}

static void say_loop(Specifier *specifier, const Line *loop, int depth) {
    bool is_reduction = loop_is_reduction(specifier, loop);
    if (!is_reduction) {
        visit_changes(specifier, loop, loop, say_start, depth);
    }
    size_t mark = specifier->out->length;
    start_sentence(specifier, depth);
    if (loop->kind == LINE_WHILE) {
        SAY(specifier, "As long as ");
        say_formula(specifier, loop->value, BINDS_OR);
    } else if (is_reduction && !specifier->reduced && only_names_terms(loop->body)) {
        SAY(specifier, "The formulas after this block use, for each ");
        say_counter_range(specifier, loop);
    } else {
        say(specifier, is_reduction ? STR("For each ") : STR("In turn for "));
        say_counter_range(specifier, loop);
    }
    SAY(specifier, ":");
    const Line *outer = specifier->reduced;
    specifier->reduced = is_reduction ? loop : outer;
    say_under_heading(specifier, loop->body, depth, mark);
    specifier->reduced = outer;
    if (is_reduction) {
        visit_changes(specifier, loop, loop, say_total, depth);
    }
}

static void say_atomic(Specifier *specifier, const Expr *call) {
    bool is_sum = expr_is(call, OP_ATOMIC_ADD) || expr_is(call, OP_ATOMIC_SUB);
    bool is_least = str_equal(call->operation->name, STR("atomic_min"));
    if (!is_sum && !is_least && !str_equal(call->operation->name, STR("atomic_max"))) {
        say_formula(specifier, call, BINDS_TERNARY);
        return;
    }
    say_symbol(specifier, call->operands[0]->variable);
    for (size_t i = 1; i + 1 < call->count; i++) {
        say(specifier, i == 1 ? STR("[") : STR(", "));
        say_formula(specifier, call->operands[i], BINDS_OR);
    }
    say(specifier, expr_is(call, OP_ATOMIC_ADD) ? STR("] gains, from each thread, ")
                   : is_sum                     ? STR("] loses, to each thread, ")
                   : is_least                   ? STR("] is lowered, by each thread, to at most ")
                                                : STR("] is raised, by each thread, to at least "));
    say_formula(specifier, call->operands[call->count - 1], BINDS_OR);
}

static void say_assignment(Specifier *specifier, const Line *line) {
    if (line->target->kind == EXPR_VARIABLE && !line->operation &&
        (line->kind == LINE_LET || !line->target->variable->definition)) {
        say_defined(specifier, line->target->variable);
    } else {
        say_formula(specifier, line->target, BINDS_TERNARY);
        SAY(specifier, " ");
        say(specifier, line->operation ? line->operation->symbol : STR(""));
        bool is_redefined = line_changed_variable(line) && !line->operation;
        say(specifier, is_redefined ? STR("becomes ") : STR("= "));
    }
    say_formula(specifier, line->value, BINDS_TERNARY);
}

static void say_simple(Specifier *specifier, const Line *line) {
    if (line->kind == LINE_EFFECT) {
        say_atomic(specifier, line->value);
    } else if (line->target) {
        say_assignment(specifier, line);
    } else if (line->value) {
        SAY(specifier, "the result is ");
        say_formula(specifier, line->value, BINDS_TERNARY);
    } else {
        say(specifier, line->kind == LINE_BREAK      ? STR("the repetition ends")
                       : line->kind == LINE_CONTINUE ? STR("the rest of this turn is left out")
                                                     : STR("the thread does nothing more"));
    }
}

static void say_outer_start(Specifier *specifier, const Line *step, Variable *variable, int depth) {
    if (block_encloses(variable->block, step->block)) {
        say_start(specifier, step, variable, depth);
    }
}

static void say_block(Specifier *specifier, const Block *block, int depth) {
    for (const Line *line = block->first; line; line = line->next) {
        if (line->gloss) {
            if (str_starts_with(line->gloss->text, STR("then "))) {
                visit_changes(specifier, line, line, say_outer_start, depth);
            }
            visit_changes(specifier, line, line, give_symbol, depth);
            start_sentence(specifier, depth);
            say_gloss(specifier, line->gloss);
        } else if (line->kind == LINE_IF) {
            say_branch(specifier, line, depth);
        } else if (line->body) {
            say_loop(specifier, line, depth);
        } else if (!is_silent(specifier, line)) {
            visit_changes(specifier, line, line, say_start, depth);
            start_sentence(specifier, depth);
            say_simple(specifier, line);
        }
    }
}

static void say_helper(Specifier *specifier, const Function *helper) {
    SAY(specifier, "\nHere ");
    say(specifier, helper->name);
    SAY(specifier, "(");
    for (size_t i = 0, said = 0; i < MAX_HELPER_PARAMETERS && helper->parameters[i]; i++) {
        if (helper->parameters[i]->is_needed && !term_is_global(specifier, helper->parameters[i])) {
            say(specifier, said++ > 0 ? STR(", ") : STR(""));
            say_symbol(specifier, helper->parameters[i]);
        }
    }
    SAY(specifier, ")");
    if (helper->rule->comment.length > 0) {
        SAY(specifier, ", for ");
        say(specifier, helper->rule->comment);
        SAY(specifier, ",");
    }
    const Line *only = only_line(specifier, helper->body);
    if (only && only->kind == LINE_RETURN) {
        SAY(specifier, " is ");
        say_formula(specifier, only->value, BINDS_TERNARY);
    } else {
        SAY(specifier, " is given by:");
        say_block(specifier, helper->body, 1);
    }
}

static void say_launch(Specifier *specifier) {
    const Program *program = specifier->program;
    SAY(specifier, "There is one thread for each ");
    for (size_t axis = 0; axis < program->count.threads; axis++) {
        say(specifier, axis > 0 ? STR(", ") : STR(""));
        say_symbol(specifier, program->threads[axis]);
    }
    SAY(specifier, ".");
    bool reads_old_values = false;
    for (size_t i = 0; i < program->argument_count; i++) {
        Variable *argument = program->arguments[i];
        specifier->symbols[specifier->symbol_count++] = argument;
        term_of(specifier, argument)->is_listed = true;
        reads_old_values |=
            argument->is_written && !argument->is_output && !(argument->part->flags & PART_OWN);
    }
    if (reads_old_values) {
        SAY(specifier, " Formulas read the arrays as they were before the launch.");
    }
}

void specify_program(const Program *program, Arena *scratch, Buffer *out) {
    Specifier specifier = {.program = program, .out = out};
    specifier.terms = ARENA_ARRAY(scratch, Term, program->count.variables);
    specifier.symbols = arena_take(scratch, program->count.variables * sizeof(Variable *));
    terms_choose(&specifier);
    say_launch(&specifier);
    say_block(&specifier, program->functions[0].body, 0);
    for (size_t i = 1; i < program->count.functions; i++) {
        say_helper(&specifier, &program->functions[i]);
    }
}
