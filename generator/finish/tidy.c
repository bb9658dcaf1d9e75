// Expansion gives every value a variable. A person names fewer, and reuses names.
#include "generator/finish/finish.h"

// Names are not chosen yet, so widths are estimates, in columns.
enum { NAME_WIDTH = 6, CALL_WIDTH = 11, OPERATOR_WIDTH = 3, WIDEST_INLINED = 68 };

typedef struct {
    Program *program;
    Line *outermost;
    uint16_t position;
    uint16_t changes;
    bool needs_extent;
} Survey;

static void survey_array(Survey *survey, Line *line, const Expr *element) {
    Variable *array = element->operands[0]->variable;
    bool is_stored = element == line->target;
    array->needs_own_array |= !element_is_own(survey->program, element) ||
                              (is_stored && (line->operation || line != survey->outermost));
    variable_origin(array)->spans_launch |= element_follows_thread(survey->program, element);
    array->definition = array->definition ? array->definition : survey->outermost;
    array->last_use = is_stored ? line : array->last_use;
    line->is_volatile |= array->is_written;
}

static void survey_compound(Survey *survey, Line *line, const Expr *expr);

static inline void survey_expr(Survey *survey, Line *line, const Expr *expr) {
    if (expr->kind != EXPR_VARIABLE) {
        survey_compound(survey, line, expr);
        return;
    }
    Variable *variable = expr->variable;
    variable->uses++;
    variable->needs_own_array = true;
    variable->last_use = type_is_array(expr->type) ? variable->last_use : line;
    line->is_volatile |= variable->is_mutable;
    line->width += NAME_WIDTH;
}

static void survey_compound(Survey *survey, Line *line, const Expr *expr) {
    size_t first = 0;
    if (expr->kind == EXPR_OPERATION) {
        line->width +=
            CALL_WIDTH - (CALL_WIDTH - OPERATOR_WIDTH) * (expr->operation->symbol.length > 0);
    } else if (expr->kind == EXPR_LITERAL) {
        line->width += expr->text.length;
    } else if (expr->kind == EXPR_ELEMENT) {
        survey_array(survey, line, expr);
        line->width += NAME_WIDTH;
        first = 1;
    } else if (expr->kind != EXPR_COMPONENT) {
        survey->needs_extent |= expr->kind == EXPR_SHAPE && expr->operands[0]->kind == EXPR_LITERAL;
        line->width += CALL_WIDTH;
    } else if (expr->operands[0]->kind == EXPR_VARIABLE) {
        expr->operands[0]->variable->is_subscripted = true;
    }
    for (size_t i = first; i < expr->count; i++) {
        if (operand_is_needed(expr, i)) {
            survey_expr(survey, line, expr->operands[i]);
        }
    }
}

static void survey_block(Survey *survey, const Block *block) {
    Program *program = survey->program;
    for (Line *line = block->first; line; line = line->next) {
        survey->outermost = block == block->function->body ? line : survey->outermost;
        line->position = ++survey->position;
        line->changes_before = survey->changes;
        if (line->value) {
            survey_expr(survey, line, line->value);
        }
        if (line->kind == LINE_ASSIGN) {
            survey_expr(survey, line, line->target);
            survey->changes++;
        } else if (line->kind == LINE_LET && line->target->kind == EXPR_VARIABLE) {
            line->target->variable->definition = line;
        } else if (line->kind == LINE_RETURN && !line->value) {
            program->last_return = line->position;
        }
        if (line->body) {
            survey_block(survey, line->body);
        }
        if (line->otherwise) {
            survey_block(survey, line->otherwise);
        }
    }
}

static bool has_loop_between(const Block *outer, const Block *inner) {
    for (; inner != outer; inner = inner->parent) {
        if (!inner || inner->is_loop) {
            return true;
        }
    }
    return false;
}

static bool is_copy(const Line *line) {
    return line->kind == LINE_LET && line->value->kind == EXPR_VARIABLE;
}

static bool can_move(const Line *from, const Line *to) {
    return !has_loop_between(from->block, to->block) && to->kind != LINE_WHILE &&
           (!from->is_volatile || from->changes_before == to->changes_before);
}

static bool reads_better_inline(Program *program, const Variable *variable) {
    const Line *line = variable->definition;
    const Line *use = variable->last_use;
    bool is_whole_value = use->value->kind == EXPR_VARIABLE && use->value->variable == variable;
    if (is_whole_value && (!use->target || use->target->kind == EXPR_VARIABLE)) {
        // A copy that is far off is better dropped, by handing the name on.
        bool is_handed_on =
            use->target && is_copy(use) && use->target->variable->replaces == variable;
        return !is_handed_on || line->value->is_constant || line->next == use;
    }
    if (line->width + use->width > WIDEST_INLINED + NAME_WIDTH) {
        return false;
    }
    if (variable->kind == VARIABLE_LOAD) {
        return random_percent(&program->style_random, program->style.inlines_loads);
    }
    // Neither (a - b)[0] nor a nest of conditional expressions is pleasant.
    return !variable->is_subscripted && (line->value->kind != EXPR_TERNARY || is_whole_value) &&
           (variable->kind == VARIABLE_OPERAND || use->kind == LINE_RETURN ||
            random_percent(&program->style_random,
                           program->style.inlines_locals + 85 * is_whole_value));
}

static void inline_values(Program *program) {
    for (Line *line = program->lines; line < program->lines + program->count.lines; line++) {
        if (!line->is_kept || line->kind != LINE_LET || line->target->kind != EXPR_VARIABLE) {
            continue;
        }
        Variable *variable = line->target->variable;
        Line *use = variable->last_use;
        if (variable->uses == 1 && !variable->is_pinned && !variable->is_mutable &&
            line->comment.length == 0 && !line->gloss && can_move(line, use) &&
            reads_better_inline(program, variable)) {
            variable->is_inlined = true;
            line->is_kept = false;
            use->width += line->width - NAME_WIDTH;
            use->is_volatile |= line->is_volatile;
        }
    }
}

// What an inlined value reads is now read later, where that value is used.
static void delay_uses(const Expr *expr, Line *line) {
    if (expr->kind == EXPR_VARIABLE && !type_is_array(expr->type)) {
        Line **last = &expr->variable->last_use;
        *last = !*last || (*last)->position < line->position ? line : *last;
    }
    for (size_t i = 0; i < expr->count; i++) {
        delay_uses(expr->operands[i], line);
    }
}

static bool can_inherit(const Program *program, const Variable *heir, const Variable *old) {
    const Line *line = heir->definition;
    if (old->kind == VARIABLE_INDEX || old->kind == VARIABLE_CONSTANT || old->has_heir ||
        (old->kind == VARIABLE_PARAMETER &&
         (old->is_captured || heir->is_looped || variable_is_argument(program, old)))) {
        return false;
    }
    return old->last_use->position <= line->position &&
           !has_loop_between(old->block, line->block) &&
           (program->style.reuses_names || is_copy(line) ||
            heir->naming.names == old->naming.names);
}

static void inherit_name(const Program *program, Variable *heir) {
    Variable *old = heir->replaces;
    while (old && (old->is_inlined || !old->is_needed)) {
        old = old->replaces;
    }
    if (!old || !can_inherit(program, heir, old)) {
        return;
    }
    heir->heir_of = old;
    old->has_heir = true;
    Variable *eldest = old;
    while (eldest->heir_of) {
        eldest = eldest->heir_of;
    }
    if (heir->role.names && eldest->kind != VARIABLE_LOAD) {
        eldest->naming = heir->role;
    }
    const Expr *value = expr_as_written(heir->definition->value);
    if (value->kind == EXPR_VARIABLE && value->variable == old) {
        heir->definition->is_kept = false;
        for (; old && heir->is_looped; old = old->definition->is_kept ? NULL : old->heir_of) {
            old->is_looped = true;
            if (!old->definition) {
                break;
            }
        }
    }
}

// A table that the threads only look things up in may have any length, so it will not do.
static bool has_launch_shape(const Program *program, Variable *array) {
    bool holds = array->spans_launch;
    for (size_t axis = 0; holds && axis < program->count.threads; axis++) {
        holds = axis_is_plain(array_axis(array, axis));
    }
    return holds;
}

static Variable *find_extent_array(const Program *program) {
    Variable *found = NULL;
    for (size_t i = 0; i < program->argument_count; i++) {
        Variable *array = program->arguments[i];
        if (has_launch_shape(program, array) &&
            (!found || (found->is_output && !found->is_written))) {
            found = array;
        }
    }
    return found;
}

bool finish_tidy(Program *program) {
    Survey survey = {.program = program};
    program->last_return = 0;
    for (size_t i = 0; i < program->count.functions; i++) {
        survey_block(&survey, program->functions[i].body);
    }
    inline_values(program);
    for (size_t i = program->count.variables; i-- > 0;) {
        const Variable *variable = &program->variables[i];
        if (variable->is_inlined) {
            delay_uses(variable->definition->value, variable->last_use);
        }
    }
    for (size_t i = 0; i < program->count.variables; i++) {
        Variable *variable = &program->variables[i];
        if (variable->replaces && variable->definition && !variable->is_inlined) {
            inherit_name(program, variable);
        }
    }
    program->statement_count = 0;
    for (size_t i = 0; i < program->count.lines; i++) {
        program->statement_count += program->lines[i].is_kept;
    }
    program->extent_array = survey.needs_extent ? find_extent_array(program) : NULL;
    return !survey.needs_extent || program->extent_array;
}
