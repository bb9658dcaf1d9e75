// Expands a rule as a helper function. Whatever its body needs from the kernel becomes a parameter.
#include "generator/expand/expander.h"

static Expr *add_parameter(Expander *expander, const Part *part, size_t number, Expr *argument) {
    const Local *declared = &part->parameters[number];
    Facts facts = {.range = argument->range, .hash = argument->hash};
    if (part->flags & PART_FUNCTION) {
        facts =
            state_unknown_value(expander, declared->invariant ? *declared->invariant : facts.range);
    }
    Naming naming = state_naming(expander, &declared->names, part->id);
    Variable *parameter =
        state_add_variable(expander, VARIABLE_PARAMETER, argument->type, facts, naming);
    if (parameter && argument->kind == EXPR_VARIABLE &&
        (argument->type.dimensions > 0 || !(part->flags & PART_FUNCTION))) {
        parameter->source = argument->variable;
    }
    return state_read(expander, parameter);
}

// The call's result is named like the helper's, and may stand for a new value of its argument.
static Expr *name_result(Expander *expander, const Function *function, Expr *call) {
    const Part *part = function->rule->part;
    if (call->type.kind == TYPE_TUPLE) {
        return call;
    }
    const Expr *result = function->result;
    bool renews = function->rule->result == 0 && part->parameter_count > 0 &&
                  call->operands[0]->kind == EXPR_VARIABLE &&
                  type_equal(call->operands[0]->type, call->type);
    Naming naming;
    if (part->locals.count > 0) {
        naming = state_naming(expander, &part->locals, part->id);
    } else if (renews) {
        naming = call->operands[0]->variable->naming;
    } else if (result->kind == EXPR_VARIABLE) {
        naming = result->variable->naming;
    } else {
        return call;
    }
    Expr *named = state_define(expander, VARIABLE_LOCAL, call, naming);
    if (named && renews) {
        named->variable->replaces = call->operands[0]->variable;
    }
    return named;
}

static bool accepts(Expander *expander, const Variable *parameter, const Expr *argument) {
    Range range = parameter->facts.range;
    if (!argument || !type_equal(parameter->type, argument->type)) {
        return false;
    }
    if (argument->type.dimensions > 0 && !array_note_access(expander, argument->variable, false)) {
        return false;
    }
    return parameter->is_captured ||
           (range_contains(range, argument->range) && range_slack(argument->range) <= range.slack &&
            (range.flags & RANGE_UNIT) <= (argument->range.flags & RANGE_UNIT));
}

Expr *helper_call(Expander *expander, Function *function, Expr *const *arguments) {
    Program *program = expander->program;
    Expr *operands[EXPR_MAX_OPERANDS];
    size_t count = 0;
    for (size_t i = 0; function->result && i < program->count.variables; i++) {
        Variable *parameter = &program->variables[i];
        if (parameter->kind != VARIABLE_PARAMETER || parameter->block != function->body) {
            continue;
        }
        if (count == MAX_HELPER_PARAMETERS ||
            (parameter->is_captured && !state_sees(expander, parameter->source))) {
            return NULL;
        }
        function->parameters[count] = parameter;
        operands[count] =
            parameter->is_captured ? state_read(expander, parameter->source) : arguments[count];
        if (!accepts(expander, parameter, operands[count++])) {
            return NULL;
        }
    }
    if (count == 0) {
        return NULL;
    }
    Expr *call = build_expr(expander, EXPR_CALL, function->result->type, operands, count);
    call->function = function;
    call->is_constant = false;
    call->hash = hash_combine(call->hash, function->rule->id);
    call->range = function->result->range;
    const Part *part = function->rule->part;
    bool is_anonymous = part->flags & PART_FUNCTION && part->locals.count == 0;
    return is_anonymous ? call : name_result(expander, function, call);
}

Expr *helper_define(Expander *expander, const Rule *rule, Expr *const *arguments, int budget) {
    Program *program = expander->program;
    size_t mark = expander->tally.changes;
    Block *body = program->count.functions < MAX_FUNCTIONS ? state_enter_block(expander) : NULL;
    if (!body || rule->words.count == 0) {
        return NULL;
    }
    Function *function = &program->functions[program->count.functions++];
    *function = (Function){.rule = rule, .body = body};
    body->function = function;
    Expr *parameters[PART_MAX_PARAMETERS];
    for (size_t i = 0; i < rule->part->parameter_count; i++) {
        if (!(parameters[i] = add_parameter(expander, rule->part, i, arguments[i]))) {
            return NULL;
        }
    }
    function->result = expand_rule(expander, rule, parameters, budget, true);
    state_forget_changes(expander, mark);
    expander->block = body->parent;
    return helper_call(expander, function, arguments);
}
