// Recognises a loop whose trips do not depend on each other, and states its sums and extremes.
#include "generator/specify/specifier.h"

typedef struct {
    const Operation *operation; // NULL if the line is no sum and keeps no extreme
    const Expr *operand;
} Contribution;

// A loop or a test that a line is subject to, and those around it.
typedef struct Qualifier Qualifier;

struct Qualifier {
    const Line *line;
    bool outcome;
    const Qualifier *outer;
};

typedef struct {
    Specifier *specifier;
    Variable *variable;
    bool has_terms;
} Statement;

static bool is_read_of(const Expr *expr, const Variable *variable) {
    expr = expr_as_written(expr);
    return expr->kind == EXPR_VARIABLE && expr->variable == variable;
}

static Contribution contribution_of(const Line *line) {
    if (line->target->kind != EXPR_VARIABLE) {
        return (Contribution){0};
    }
    const Variable *variable = line->target->variable;
    const Expr *value = expr_as_written(line->value);
    if (line->operation) {
        return (Contribution){line->operation, value};
    }
    bool commutes = expr_is(value, OP_ADD) || expr_is(value, OP_MIN) || expr_is(value, OP_MAX);
    if (value->count == 2 && (commutes || expr_is(value, OP_SUBTRACT))) {
        for (size_t side = 0; side < 1U + commutes; side++) {
            if (is_read_of(value->operands[side], variable)) {
                return (Contribution){value->operation, value->operands[1 - side]};
            }
        }
    }
    return (Contribution){0};
}

static bool is_extreme(const Operation *operation) {
    return operation == operation_at(OP_MIN) || operation == operation_at(OP_MAX);
}

static bool outlives(const Variable *variable, const Line *loop) {
    return !block_encloses(loop->body, variable->block);
}

bool line_is_reduced_by(const Line *line, const Line *loop) {
    const Variable *changed = line_changed_variable(line);
    return changed && outlives(changed, loop);
}

// Whether it reads something that an earlier trip may have changed.
static bool reads_history(const Specifier *specifier, const Expr *expr, const Line *loop) {
    expr = expr_as_written(expr);
    if (expr->kind == EXPR_VARIABLE) {
        const Variable *variable = expr->variable;
        return (variable->part && variable->part->flags & PART_OWN) ||
               (term_of(specifier, variable)->last_change > loop->position &&
                outlives(variable, loop));
    }
    for (size_t i = 0; i < expr->count; i++) {
        if (reads_history(specifier, expr->operands[i], loop)) {
            return true;
        }
    }
    return expr->has_effect && expr->kind == EXPR_OPERATION &&
           !(expr->operation->flags & OPERATION_ATOMIC);
}

static bool is_skip(const Line *line) {
    return line->kind == LINE_IF && !line->otherwise && line->body->first->kind == LINE_CONTINUE;
}

typedef struct {
    const Specifier *specifier;
    const Line *loop;
    const Line *first; // contribution
} Inspection;

// Sums are stated after all else, so nothing that they read may change after the first of them.
static bool contributes_freely(Inspection *inspection, const Line *line) {
    const Variable *changed = line_changed_variable(line);
    if (!outlives(changed, inspection->loop)) {
        bool is_newer = !inspection->first || !changed->definition ||
                        changed->definition->position > inspection->first->position;
        return is_newer && !reads_history(inspection->specifier, line->value, inspection->loop);
    }
    Contribution contribution = contribution_of(line);
    inspection->first = inspection->first ? inspection->first : line;
    // An extreme has this one line, since it does not commute with anything else.
    bool is_alone = !is_extreme(contribution.operation) ||
                    term_of(inspection->specifier, changed)->changes == 1;
    return contribution.operation && is_alone &&
           !reads_history(inspection->specifier, contribution.operand, inspection->loop);
}

static bool is_free(Inspection *inspection, const Block *block) {
    for (const Line *line = block ? block->first : NULL; line; line = line->next) {
        if (line->kind == LINE_LET && !line->is_kept && line->target->variable->is_inlined) {
            continue;
        }
        if (line->gloss || line->kind == LINE_WHILE || line->kind >= LINE_BREAK) {
            return false;
        }
        bool is_fine = line_changed_variable(line)
                           ? contributes_freely(inspection, line)
                           : !reads_history(inspection->specifier, line->value, inspection->loop);
        if (!is_fine ||
            !((is_skip(line) && block->is_loop) ||
              (is_free(inspection, line->body) && is_free(inspection, line->otherwise)))) {
            return false;
        }
    }
    return true;
}

bool loop_is_reduction(const Specifier *specifier, const Line *loop) {
    return loop->kind == LINE_FOR && is_free(&(Inspection){specifier, loop, NULL}, loop->body);
}

// Returns how many it has said, of the loops or of the tests.
static size_t say_qualifiers(Specifier *specifier, const Qualifier *qualifier, LineKind kind) {
    if (!qualifier) {
        return 0;
    }
    size_t said = say_qualifiers(specifier, qualifier->outer, kind);
    if (qualifier->line->kind != kind) {
        return said;
    }
    if (kind == LINE_FOR) {
        say(specifier, said > 0 ? STR(", ") : STR(" over "));
        say_counter_range(specifier, qualifier->line);
    } else {
        say(specifier, said > 0 ? STR(" and ") : STR(" with "));
        say_condition(specifier, qualifier->line->value, qualifier->outcome);
    }
    return said + 1;
}

static void say_contribution(Statement *statement, const Line *line, const Qualifier *qualifier) {
    Specifier *specifier = statement->specifier;
    Contribution contribution = contribution_of(line);
    if (is_extreme(contribution.operation)) {
        say(specifier, contribution.operation == operation_at(OP_MIN)
                           ? STR(" or, if less, the least ")
                           : STR(" or, if greater, the greatest "));
    } else if (contribution.operation == operation_at(OP_SUBTRACT)) {
        say(specifier,
            statement->has_terms ? STR(", minus the sum of ") : STR("minus the sum of "));
    } else {
        say(specifier, statement->has_terms ? STR(", plus the sum of ") : STR("the sum of "));
    }
    say_formula(specifier, contribution.operand, BINDS_OR);
    say_qualifiers(specifier, qualifier, LINE_FOR);
    say_qualifiers(specifier, qualifier, LINE_IF);
    statement->has_terms = true;
}

static void say_contributions(Statement *statement, const Line *line, const Qualifier *outer) {
    for (; line; line = line->next) {
        if (is_skip(line)) {
            say_contributions(statement, line->next, &(Qualifier){line, false, outer});
            return;
        }
        if (line_changed_variable(line) == statement->variable) {
            say_contribution(statement, line, outer);
        }
        if (line->body) {
            say_contributions(statement, line->body->first, &(Qualifier){line, true, outer});
        }
        if (line->otherwise) {
            say_contributions(statement, line->otherwise->first, &(Qualifier){line, false, outer});
        }
    }
}

static bool keeps_extreme(const Block *block, const Variable *variable) {
    for (const Line *line = block ? block->first : NULL; line; line = line->next) {
        if (line_changed_variable(line) == variable
                ? is_extreme(contribution_of(line).operation)
                : keeps_extreme(line->body, variable) || keeps_extreme(line->otherwise, variable)) {
            return true;
        }
    }
    return false;
}

void say_reduction(Specifier *specifier, const Line *loop, Variable *variable) {
    Statement statement = {specifier, variable, .has_terms = true};
    if (term_of(specifier, variable)->has_symbol) {
        SAY(specifier, "its value so far");
    } else {
        const Expr *start = variable->definition->value;
        statement.has_terms =
            start->range.low != 0 || start->range.high != 0 || keeps_extreme(loop->body, variable);
        if (statement.has_terms) {
            say_formula(specifier, start, BINDS_OR);
        }
    }
    say_contributions(&statement, loop->body->first, &(Qualifier){loop, true, NULL});
}
