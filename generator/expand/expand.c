#include "common/memory.h"
#include "generator/expand/expander.h"

#include <stdlib.h>

// By how much unrolled loops may take a kernel past twice its budget. Beyond this, Warp's text is
// too long for its source.
enum { MOST_OPERATIONS = 160 };

Expander *expander_create(Grammar *grammar, Program *program) {
    Expander *expander = memory_allocate(1, sizeof *expander);
    expander->program = program;
    expander->signatures = signatures_create(program->builtins);
    expander->note_of_rule = memory_allocate(grammar->rule_count, sizeof(uint16_t));
    expander->blames = memory_allocate(grammar->rule_count, sizeof(Blame));
    expander->newest_memory = memory_allocate(grammar->part_count, sizeof(const Memory *));
    return expander;
}

void expander_destroy(Expander *expander) {
    signatures_destroy(expander->signatures);
    free(expander->note_of_rule);
    free(expander->blames);
    free(expander->newest_memory);
    free(expander);
}

static uint32_t conditions_of(const Program *program) {
    bool is_mended = program->target->short_circuits && program->target->ternary_loads_in_arms;
    return WHEN_VEC2 << (program->approach.size - 2) | (is_mended ? 0 : WHEN_MENDED) |
           (program->is_differentiated ? WHEN_BACKWARD : WHEN_FORWARD);
}

bool expand_kernel(Expander *expander, const Part *algorithm, int spare) {
    Program *program = expander->program;
    arena_reset(&program->arena);
    program->count = (ProgramCounts){.blocks = 1, .functions = 1};
    program->blocks[0] = (Block){.function = &program->functions[0]};
    program->functions[0] = (Function){.body = &program->blocks[0]};
    expander->block = &program->blocks[0];
    state_forget_memories(expander, 0);
    memset(expander->variable_of_hash, 0, sizeof expander->variable_of_hash);
    expander->tally = (Tally){0};
    expander->conditions = conditions_of(program);
    expander->serial = 0;
    expander->failures = 0;
    expander->effort = 0;
    expander->credit = spare / 3;
    expander->is_choosing = false;
    program->algorithm = algorithm;
    int budget = algorithm->cost.least + spare;
    return expand_part(expander, algorithm, NULL, budget) &&
           expander->tally.spent <= MOST_OPERATIONS + 2 * budget;
}

Blame expander_blame(const Expander *expander, const Rule *rule) {
    return expander->blames[rule->id];
}
