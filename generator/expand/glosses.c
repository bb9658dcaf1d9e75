// Finds what the slots of a step's gloss stand for in this kernel.
#include "common/memory.h"
#include "generator/expand/expander.h"

static Variable *recall_slot(const Expander *expander, const Node *slot) {
    static const MemoryKind VALUES[] = {MEMORY_VALUE, MEMORY_UNIFORM, MEMORY_LOAD};
    static const MemoryKind ARRAYS[] = {MEMORY_INPUT, MEMORY_OUTPUT, MEMORY_SINK};
    const MemoryKind *kinds = slot->kind == NODE_PART ? VALUES : ARRAYS;
    for (size_t i = (size_t)slot->number; i < COUNT_OF(ARRAYS); i++) {
        for (const Memory *memory = expander->newest_memory[slot->part->id]; memory;
             memory = memory->older) {
            if (memory->kind == kinds[i]) {
                return memory->variable;
            }
        }
    }
    return NULL;
}

// Unlike a read, this captures nothing.
static const Expr *fill_slot(Expander *expander, const Frame *frame, const Node *slot) {
    if (slot->kind == NODE_LOCAL) {
        return frame->values[slot->number];
    }
    Variable *variable = recall_slot(expander, slot);
    if (!variable) {
        return NULL;
    }
    Expr *mention = build_expr(expander, EXPR_VARIABLE, variable->type, NULL, 0);
    mention->variable = variable;
    return mention;
}

bool gloss_attach(Expander *expander, const Frame *frame, const Step *step, size_t first_line) {
    Program *program = expander->program;
    const Node *slots = step->gloss_slots;
    if (program->count.lines == first_line) {
        return false;
    }
    Gloss *gloss = arena_take(&program->arena, sizeof *gloss + slots->count * sizeof(Expr *));
    gloss->text = step->gloss;
    for (size_t i = 0; i < slots->count; i++) {
        if (!(gloss->slots[i] = fill_slot(expander, frame, slots->children[i]))) {
            return false;
        }
    }
    program->lines[program->count.lines - 1].gloss = gloss;
    return true;
}
