#include "generator/specify/specifier.h"

// A value that is read once is written in place if it has at most so many operations.
enum { LONGEST_IN_PLACE = 9 };

// A variable's first value may have to be written several times.
enum { LONGEST_START = 2 };

typedef struct {
    unsigned size;
    bool is_unstable; // a later line changes something that it reads
} Measure;

Variable *line_changed_variable(const Line *line) {
    const Expr *target = line->kind == LINE_ASSIGN ? line->target : NULL;
    while (target && target->kind == EXPR_COMPONENT) {
        target = target->operands[0];
    }
    return target && target->kind == EXPR_VARIABLE ? target->variable : NULL;
}

bool term_is_global(const Specifier *specifier, Variable *parameter) {
    return parameter->is_captured &&
           variable_is_argument(specifier->program, variable_origin(parameter));
}

const Expr *term_resolve(const Specifier *specifier, const Expr *expr) {
    for (;;) {
        if (expr->kind == EXPR_CONSTRUCT && expr->count == 1 && expr->type.kind == TYPE_SCALAR &&
            expr->type.scalar >= SCALAR_FLOAT32 && expr->operands[0]->type.scalar != SCALAR_BOOL) {
            expr = expr->operands[0];
            continue;
        }
        if (expr->kind != EXPR_VARIABLE || type_is_array(expr->type) ||
            term_of(specifier, expr->variable)->has_symbol) {
            return expr;
        }
        const Variable *variable = expr->variable;
        const Expr *value =
            variable->definition ? variable->definition->value : variable->facts.value;
        if (!value || variable->kind == VARIABLE_PARAMETER) {
            return expr;
        }
        expr = value;
    }
}

bool line_is_silent(const Specifier *specifier, const Line *line) {
    return line->kind == LINE_LET && (line->value->kind == EXPR_THREAD ||
                                      (line->target->kind == EXPR_VARIABLE &&
                                       !term_of(specifier, line->target->variable)->has_symbol));
}

static void measure(const Specifier *specifier, const Expr *expr, const Line *line, Measure *sum) {
    if (expr->kind == EXPR_VARIABLE) {
        const Variable *variable = expr->variable;
        const Term *term = term_of(specifier, variable);
        sum->size += term->size;
        sum->is_unstable |= term->last_change > line->position ||
                            (variable->part && variable->part->flags & PART_OWN);
        if (variable->is_inlined && variable->definition->is_volatile) {
            Measure inner = {0};
            measure(specifier, variable->definition->value, line, &inner);
            sum->is_unstable |= inner.is_unstable;
        }
        return;
    }
    sum->size += expr->kind == EXPR_OPERATION || expr->kind == EXPR_CALL ||
                 expr->kind == EXPR_TERNARY ||
                 (expr->kind == EXPR_CONSTRUCT && expr->type.kind != TYPE_SCALAR);
    for (size_t i = 0; i < expr->count; i++) {
        if (operand_is_needed(expr, i)) {
            measure(specifier, expr->operands[i], line, sum);
        }
    }
}

// A variable that is assigned gets its symbol from the line that first does so.
static bool deserves_symbol(const Specifier *specifier, const Line *line, Measure sum) {
    const Variable *variable = line->target->variable;
    if (variable->is_inlined) {
        return false;
    }
    if (line->gloss || line->value->has_effect || sum.is_unstable) {
        return true;
    }
    bool is_state = type_is_scalar(variable->type, SCALAR_UINT32) && variable->is_pinned;
    bool has_meaning = term_of(specifier, variable)->meaning.length > 0 && sum.size > 1;
    return sum.size > (variable->is_mutable ? LONGEST_START : LONGEST_IN_PLACE) ||
           (sum.size > 0 && !variable->is_mutable &&
            (variable->uses > 1 || has_meaning || is_state));
}

// Nothing inside a line that has a gloss is told, so nothing there can have a symbol.
static void choose_in_block(Specifier *specifier, const Block *block) {
    for (const Line *line = block ? block->first : NULL; line; line = line->next) {
        if (line->kind == LINE_LET && line->target->kind == EXPR_VARIABLE) {
            Measure sum = {0};
            measure(specifier, line->value, line, &sum);
            Term *term = term_of(specifier, line->target->variable);
            term->has_symbol = deserves_symbol(specifier, line, sum);
            term->size = term->has_symbol || line->target->variable->is_mutable ? 0 : sum.size;
        } else if (!line->gloss) {
            choose_in_block(specifier, line->body);
            choose_in_block(specifier, line->otherwise);
        }
    }
}

void terms_choose(Specifier *specifier) {
    const Program *program = specifier->program;
    for (size_t i = 0; i < program->count.lines; i++) {
        const Line *line = &program->lines[i];
        Variable *changed = line_changed_variable(line);
        if (changed) {
            Term *term = term_of(specifier, changed);
            term->last_change =
                line->position > term->last_change ? line->position : term->last_change;
            term->changes++;
        }
    }
    for (size_t i = program->count.notes; i-- > 1;) {
        const Note *note = &program->notes[i];
        if (note->result && note->result->kind == VARIABLE_LOCAL &&
            note->rule->comment.length > 0) {
            term_of(specifier, note->result)->meaning = note->rule->comment;
        }
    }
    for (size_t i = 0; i < program->count.functions; i++) {
        choose_in_block(specifier, program->functions[i].body);
    }
}
