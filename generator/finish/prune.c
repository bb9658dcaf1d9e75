// Walks back from the kernel's outputs and keeps the lines that they depend on.
#include "generator/finish/finish.h"

static bool need_block(const Block *block);
static bool need_operands(const Expr *expr);

// These return whether they found anything new.
static inline bool need_expr(const Expr *expr) {
    if (expr->kind != EXPR_VARIABLE) {
        return expr->count > 0 && need_operands(expr);
    }
    bool is_new = !expr->variable->is_needed;
    expr->variable->is_needed = true;
    return is_new;
}

static bool need_operands(const Expr *expr) {
    if (expr->kind == EXPR_CALL && !expr->function->is_needed) {
        expr->function->is_needed = true;
        need_block(expr->function->body);
    }
    bool found = false;
    for (size_t i = 0; i < expr->count; i++) {
        found |= operand_is_needed(expr, i) && need_expr(expr->operands[i]);
    }
    return found;
}

static bool is_wanted(const Expr *target) {
    switch (target->kind) {
    case EXPR_VARIABLE:
        return target->variable->is_needed;
    case EXPR_COMPONENT:
        return is_wanted(target->operands[0]);
    case EXPR_TUPLE:
        for (size_t i = 0; i < target->count; i++) {
            if (is_wanted(target->operands[i])) {
                return true;
            }
        }
        return false;
    default:
        return true;
    }
}

static bool need_line(Line *line) {
    bool found = false;
    if (line->body) {
        found = line->kind == LINE_WHILE && need_expr(line->value);
        found |= line->otherwise && need_block(line->otherwise);
        // A later trip may read what a line of a loop assigns.
        for (bool again = true; again; again &= line->body->is_loop) {
            found |= again = need_block(line->body);
        }
    } else if (line->is_kept || (line->target && !is_wanted(line->target))) {
        return false;
    } else if (line->target && line->kind == LINE_ASSIGN) {
        found = need_expr(line->target);
        if (line->target->kind == EXPR_ELEMENT) {
            line->target->operands[0]->variable->is_written = true;
        }
    }
    line->is_kept = true;
    return (line->value && need_expr(line->value)) || found;
}

static bool need_block(const Block *block) {
    bool found = false;
    for (Line *line = block->last; line; line = line->previous) {
        found |= need_line(line);
    }
    return found;
}

static bool has_unread_target(const Line *line) {
    for (size_t i = 0; line->kind == LINE_LET && i < line->target->count; i++) {
        if (!is_wanted(line->target->operands[i])) {
            return true;
        }
    }
    return false;
}

static bool link_kept_lines(Program *program) {
    for (size_t i = program->count.lines; i-- > 0;) {
        Line *line = &program->lines[i];
        if (line->is_kept ? has_unread_target(line) : line->kind != LINE_LET) {
            return false;
        }
        if (line->is_kept) {
            line->next = line->block->first;
            line->block->first = line;
        }
    }
    for (size_t i = 0; i < program->count.blocks; i++) {
        if (!program->blocks[i].first) {
            return false;
        }
    }
    return true;
}

static void list_inputs(Program *program) {
    program->constant_count = 0;
    program->argument_count = 0;
    for (size_t i = 0; i < program->count.variables; i++) {
        Variable *variable = &program->variables[i];
        program->arguments[program->argument_count] = variable;
        program->argument_count += (variable->part != NULL) & variable->is_needed;
        program->constants[program->constant_count] = variable;
        program->constant_count += (variable->kind == VARIABLE_CONSTANT) & variable->is_needed;
    }
}

bool finish_prune(Program *program) {
    // Rules that were given up have left their lines' places to others, so linking waits until now.
    for (size_t i = 0; i < program->count.lines; i++) {
        Line *line = &program->lines[i];
        line->previous = line->block->last;
        line->block->last = line;
    }
    need_block(program->functions[0].body);
    list_inputs(program);
    // Without its index, every thread would do the same work.
    return program->count.threads > 0 && program->threads[0]->is_needed && link_kept_lines(program);
}
