// Adds variables, lines and blocks to the program, and takes them back.
#include "generator/expand/expander.h"

Checkpoint state_checkpoint(const Expander *expander) {
    return (Checkpoint){expander->program->count, expander->tally, expander->block};
}

void state_forget_changes(Expander *expander, size_t mark) {
    while (expander->tally.changes > mark) {
        const Change *change = &expander->changes[--expander->tally.changes];
        change->variable->facts = change->before;
    }
}

void state_forget_memories(Expander *expander, size_t mark) {
    while (expander->tally.memories > mark) {
        const Memory *memory = &expander->memories[--expander->tally.memories];
        expander->newest_memory[memory->part->id] = memory->older;
    }
}

void state_roll_back(Expander *expander, const Checkpoint *checkpoint) {
    state_forget_changes(expander, checkpoint->tally.changes);
    state_forget_memories(expander, checkpoint->tally.memories);
    expander->program->count = checkpoint->count;
    expander->tally = checkpoint->tally;
    expander->block = checkpoint->block;
    expander->failures++;
}

bool state_change_facts(Expander *expander, Variable *variable, Facts facts) {
    if (expander->tally.changes == MAX_CHANGES) {
        return false;
    }
    expander->changes[expander->tally.changes++] = (Change){variable, variable->facts};
    variable->facts = facts;
    return true;
}

Facts state_unknown_value(Expander *expander, Range range) {
    return (Facts){.range = range, .hash = hash_combine(0x5eed, ++expander->serial)};
}

Naming state_naming(const Expander *expander, const Names *names, uint32_t key) {
    return naming_in_style(&expander->program->style, names, key);
}

Variable *state_add_variable(Expander *expander, VariableKind kind, Type type, Facts facts,
                             Naming naming) {
    Program *program = expander->program;
    if (program->count.variables == MAX_VARIABLES) {
        return NULL;
    }
    expander->hashes[program->count.variables] = 0;
    Variable *variable = &program->variables[program->count.variables++];
    *variable = (Variable){
        .kind = kind, .type = type, .facts = facts, .block = expander->block, .naming = naming};
    return variable;
}

Line *state_add_line(Expander *expander, LineKind kind, Expr *target, Expr *value) {
    Program *program = expander->program;
    if (program->count.lines == MAX_LINES) {
        return NULL;
    }
    Line *line = &program->lines[program->count.lines++];
    *line = (Line){.kind = kind, .block = expander->block, .target = target, .value = value};
    return line;
}

Block *state_enter_block(Expander *expander) {
    Program *program = expander->program;
    if (program->count.blocks == MAX_BLOCKS) {
        return NULL;
    }
    Block *block = &program->blocks[program->count.blocks++];
    *block = (Block){.parent = expander->block, .function = expander->block->function};
    expander->block = block;
    return block;
}

bool state_sees(const Expander *expander, const Variable *variable) {
    return block_encloses(variable->block, expander->block);
}

// The parameter through which `function` sees a variable of its callers.
static Variable *capture(Expander *expander, Function *function, Variable *variable) {
    if (!variable || variable->block->function == function) {
        return variable;
    }
    variable = capture(expander, function->body->parent->function, variable);
    Program *program = expander->program;
    for (size_t i = program->count.variables; variable && i-- > 0;) {
        Variable *known = &program->variables[i];
        if (known->source == variable && known->block == function->body) {
            return known;
        }
    }
    Variable *parameter = variable
                              ? state_add_variable(expander, VARIABLE_PARAMETER, variable->type,
                                                   variable->facts, variable->naming)
                              : NULL;
    if (parameter) {
        parameter->block = function->body;
        parameter->source = variable;
        parameter->is_captured = true;
    }
    return parameter;
}

static inline Expr *read_visible(Expander *expander, Variable *variable) {
    Expr *expr = arena_take(&expander->program->arena, sizeof *expr);
    const Facts *facts = &variable->facts;
    *expr = (Expr){.kind = EXPR_VARIABLE,
                   .is_constant = facts->is_constant,
                   .hash = facts->hash,
                   .type = variable->type,
                   .range = facts->range,
                   .variable = variable,
                   .value = facts->value};
    return expr;
}

Expr *state_read(Expander *expander, Variable *variable) {
    Function *function = expander->block->function;
    if (variable && variable->block->function != function && variable->kind != VARIABLE_CONSTANT) {
        variable = capture(expander, function, variable);
    }
    return variable ? read_visible(expander, variable) : NULL;
}

Expr *state_define(Expander *expander, VariableKind kind, Expr *value, Naming naming) {
    if (!value || value->type.kind == TYPE_VOID || value->type.kind == TYPE_TUPLE) {
        return NULL;
    }
    Facts facts = {value->range, value, value->hash, value->is_constant};
    Variable *variable = state_add_variable(expander, kind, value->type, facts, naming);
    Expr *target = variable ? read_visible(expander, variable) : NULL;
    if (!target || !state_add_line(expander, LINE_LET, target, value)) {
        return NULL;
    }
    target->variable->is_pinned = value->has_effect;
    return target;
}

Expr *state_name_value(Expander *expander, VariableKind kind, Expr *value, Naming naming) {
    if (!value || value->kind == EXPR_VARIABLE) {
        return value;
    }
    Program *program = expander->program;
    uint16_t *slot = &expander->variable_of_hash[value->hash % HASH_SLOTS];
    Variable *known = &program->variables[*slot];
    if (*slot < program->count.variables && expander->hashes[*slot] == value->hash &&
        !known->is_mutable && known->block->function == expander->block->function &&
        state_sees(expander, known)) {
        return state_read(expander, known);
    }
    Expr *target = state_define(expander, kind, value, naming);
    if (target && !value->is_constant) {
        *slot = target->variable - program->variables;
        expander->hashes[*slot] = value->hash;
    }
    return target;
}

Variable *state_recall(const Expander *expander, const Part *part, MemoryKind kind) {
    for (const Memory *memory = expander->newest_memory[part->id]; memory; memory = memory->older) {
        if (memory->kind == kind && state_sees(expander, memory->variable)) {
            return memory->variable;
        }
    }
    return NULL;
}

bool state_remember(Expander *expander, const Part *part, MemoryKind kind, Variable *variable) {
    if (!variable || expander->tally.memories == MAX_MEMORIES) {
        return false;
    }
    Memory *memory = &expander->memories[expander->tally.memories++];
    *memory = (Memory){part, kind, variable, expander->newest_memory[part->id]};
    expander->newest_memory[part->id] = memory;
    return true;
}
