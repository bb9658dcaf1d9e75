#include "compiler/module/roster.h"

#include "compiler/module/options.h"
#include "compiler/module/refusal.h"

// How far from a global, and among how many objects, a kernel is looked for.
enum { MOST_STEPS_AWAY = 6, MOST_OBJECTS = 1 << 20 };

static void mark_held(const Object *object, unsigned steps, size_t *budget);

static void mark_all(const Objects *objects, unsigned steps, size_t *budget) {
    for (size_t i = 0; objects && i<objects->count && * budget> 0; i++) {
        mark_held(objects->items[i], steps + 1, budget);
    }
}

static void mark_bound(const Environment *names, unsigned steps, size_t *budget) {
    for (size_t i = 0; i<names->bindings.capacity && * budget> 0; i++) {
        mark_held(names->bindings.slots[i].object, steps + 1, budget);
    }
}

static void mark_held(const Object *object, unsigned steps, size_t *budget) {
    if (!object || steps > MOST_STEPS_AWAY) {
        return;
    }
    --*budget;
    if (object->kind == OBJECT_KERNEL) {
        object->kernel->is_held = true;
    } else if (object->kind == OBJECT_SEQUENCE || object->kind == OBJECT_DICTIONARY) {
        mark_all(object->items, steps, budget);
    } else if (object->kind == OBJECT_CLOSURE) {
        mark_all(object->closure->remembered, steps, budget);
    } else if (object->kind == OBJECT_INSTANCE) {
        mark_bound(object->attributes, steps, budget);
    } else if (object->kind == OBJECT_CLASS) {
        mark_bound(object->definition->members, steps, budget);
    }
}

// A module holds only the last kernel of each name. An earlier one stays while something else holds
// it, and after that until Python's garbage collector runs.
static void check_held(Program *program, Function *kernels) {
    NameMap last = {0};
    bool is_marked = false;
    for (Function *kernel = kernels; kernel; kernel = kernel->next_kernel) {
        NameEntry *entry =
            name_map_enter(&last, program->arena, program_name(program, kernel->key));
        const Function *earlier = entry->pointer;
        entry->pointer = kernel;
        if (earlier && !is_marked) {
            mark_bound(&program->main->globals, 0, &(size_t){MOST_OBJECTS});
            is_marked = true;
        }
        if (earlier && !earlier->is_held) {
            refuse_unsupported(program, kernel->node,
                               "a second kernel of the same name, when nothing holds the first");
        }
    }
}

size_t roster_left_out(const Program *program) {
    size_t count = program->own_kernel_count;
    for (const Function *kernel = program->unit->kernels; kernel; kernel = kernel->next_kernel) {
        count -= kernel->home->is_main;
    }
    return count;
}

// The last of the main file's kernels that one of its globals names, or else its very last.
static const Function *leading_kernel(const Program *program) {
    const NameMap *globals = &program->main->globals.bindings;
    const Function *found = NULL;
    for (size_t i = 0; i < globals->capacity; i++) {
        const Object *value = globals->slots[i].object;
        if (object_is(value, OBJECT_KERNEL) &&
            value->kernel->ordinal > (found ? found->ordinal : 0)) {
            found = value->kernel;
        }
    }
    return found ? found : program->last_kernel;
}

void roster_choose(Program *program) {
    const Unit *unit = unit_named(program, program->main->name);
    refuse_if_flawed(program, unit->flaw);
    unit = program->unit =
        unit->kernels || !program->last_kernel ? unit : leading_kernel(program)->unit;
    refuse_if_flawed(program, unit->flaw);
    if (unit->kernels != unit->last_kernel) {
        check_held(program, unit->kernels);
    }
    for (Function *kernel = unit->kernels; kernel; kernel = kernel->next_kernel) {
        refuse_if_flawed(program, kernel->flaw);
        if (!kernel->is_generic) {
            instances_add(&program->kernels, program, &kernel->declared);
        }
        for (Instance *instance = kernel->instances; instance; instance = instance->next) {
            instances_add(&program->kernels, program, instance);
        }
    }
}
