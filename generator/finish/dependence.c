// Whether every output follows from an input, and every input array is read for more than its
// shape.
#include "generator/finish/finish.h"

static bool varies(const Expr *expr) {
    if (!expr) {
        return false;
    }
    if (expr->kind == EXPR_VARIABLE) {
        return expr->variable->follows_input ||
               (expr->variable->part && !expr->variable->is_output);
    }
    // A random number follows from its seed, whatever that is.
    if (expr->has_effect && expr->kind == EXPR_OPERATION &&
        expr->operation->flags & OPERATION_DRAWS) {
        return true;
    }
    for (size_t i = 0; i < expr->count && expr->kind != EXPR_SHAPE; i++) {
        if (operand_is_needed(expr, i) && varies(expr->operands[i])) {
            return true;
        }
    }
    return expr->kind == EXPR_CALL && expr->function->draws;
}

static void mark_target(const Expr *target) {
    if (target->kind == EXPR_VARIABLE) {
        target->variable->follows_input = true;
    } else {
        for (size_t i = 0; i < (target->kind == EXPR_TUPLE ? target->count : 1U); i++) {
            mark_target(target->operands[i]);
        }
    }
}

static void mark_sinks(const Expr *expr) {
    if (expr->kind == EXPR_OPERATION && expr->operation->flags & OPERATION_ATOMIC) {
        mark_target(expr->operands[0]);
    }
    for (size_t i = 0; i < expr->count; i++) {
        mark_sinks(expr->operands[i]);
    }
}

// `is_steered`: an input decides whether the block runs. Returns whether one decides on a jump in
// it.
static bool follow_block(const Block *block, bool is_steered) {
    bool jumps = false;
    for (const Line *line = block ? block->first : NULL; line; line = line->next) {
        bool follows = is_steered || jumps || varies(line->value) ||
                       (line->kind == LINE_ASSIGN && varies(line->target));
        if (follows && line->target) {
            mark_target(line->target);
        }
        if (follows && line->value && line->value->has_effect) {
            mark_sinks(line->value);
        }
        if (line->body) {
            bool inner = follow_block(line->body, follows);
            inner |= follow_block(line->otherwise, follows);
            // A later trip reads what an earlier one assigned.
            if (line->body->is_loop && !follows) {
                follow_block(line->body, inner || varies(line->value));
            }
            jumps |= inner;
        }
        jumps |= follows && line->kind >= LINE_BREAK;
    }
    return jumps;
}

static void note_reads(const Expr *expr, Function *function) {
    if (expr->kind == EXPR_VARIABLE) {
        variable_origin(expr->variable)->is_read = true;
        return;
    }
    function->draws |= expr->kind == EXPR_OPERATION && expr->operation->flags & OPERATION_DRAWS;
    for (size_t i = 0; i < expr->count && expr->kind != EXPR_SHAPE; i++) {
        if (expr->kind != EXPR_CALL || !expr->function->parameters[i]->is_captured) {
            note_reads(expr->operands[i], function);
        }
    }
}

bool finish_dependence(Program *program) {
    for (const Line *line = program->lines; line < program->lines + program->count.lines; line++) {
        if (line->is_kept && line->value) {
            note_reads(line->value, line->block->function);
        }
        if (line->kind == LINE_ASSIGN) {
            note_reads(line->target, line->block->function);
        }
    }
    follow_block(program->functions[0].body, false);
    for (size_t i = 0; i < program->argument_count; i++) {
        Variable *argument = program->arguments[i];
        if (!argument->is_read || (argument->is_output && !argument->follows_input)) {
            return false;
        }
    }
    return true;
}
