// The kernel's inputs and outputs.
//
// No thread reads what another writes: an array is updated in place only if every access is to the
// thread's own element, and otherwise its new values go to another array.
#include "generator/expand/expander.h"
#include "generator/program/inputs.h"

static bool has_access(const Expander *expander, const Variable *array, bool is_store) {
    for (size_t i = 0; i < expander->tally.accesses; i++) {
        if (expander->accesses[i].array == array && expander->accesses[i].is_store == is_store) {
            return true;
        }
    }
    return false;
}

bool array_note_access(Expander *expander, Variable *array, bool is_store) {
    array = variable_origin(array);
    if (expander->tally.accesses == MAX_ACCESSES || has_access(expander, array, !is_store)) {
        return false;
    }
    if (!has_access(expander, array, is_store)) {
        expander->accesses[expander->tally.accesses++] = (Access){array, is_store};
    }
    return true;
}

// The next of the part's names. False if it has run out of them.
static bool next_naming(const Expander *expander, const Part *part, const Names *names,
                        MemoryKind kind, Naming *naming) {
    *naming = state_naming(expander, names, part->naming_key);
    for (const Memory *memory = expander->newest_memory[part->id]; memory; memory = memory->older) {
        naming->ordinal += memory->kind == kind;
    }
    return names->count > 0 &&
           (naming->ordinal == 0 ||
            naming->ordinal < names->groups[naming->variant % names->count].count);
}

static Variable *add_argument(Expander *expander, const Part *part, MemoryKind kind,
                              const Names *names, Type type, Range range) {
    Naming naming;
    if (!next_naming(expander, part, names, kind, &naming)) {
        return NULL;
    }
    Facts facts = state_unknown_value(expander, range);
    Variable *argument = state_add_variable(expander, VARIABLE_PARAMETER, type, facts, naming);
    if (!state_remember(expander, part, kind, argument)) {
        return NULL;
    }
    argument->block = expander->program->functions[0].body;
    argument->part = part;
    return argument;
}

static bool is_shared(const Part *part) {
    return !(part->flags & PART_FRESH);
}

static Variable *find_input_array(Expander *expander, const Part *part, int rank) {
    if (is_shared(part)) {
        Variable *array = state_recall(expander, part, MEMORY_INPUT);
        if (array) {
            return rank == 0 || array->type.dimensions == rank ? array : NULL;
        }
        if (state_recall(expander, part, MEMORY_OUTPUT) ||
            state_recall(expander, part, MEMORY_UNIFORM)) {
            return NULL;
        }
    }
    if (rank == 0) {
        rank = part->rank ? part->rank : expander->program->count.threads;
    }
    Type type = type_array(build_type(expander, part->type), rank);
    if (rank < 1 || rank > PART_MAX_RANK || !structure_suits(part->elements.form, type) ||
        (part->flags & PART_STATED && part->rank && part->rank != rank)) {
        return NULL;
    }
    return add_argument(expander, part, MEMORY_INPUT, &part->arrays, type,
                        range_of_values(type, part->elements));
}

Expr *array_input(Expander *expander, const Part *part, int rank) {
    return state_read(expander, find_input_array(expander, part, rank));
}

// Along an axis such as N*N, only the largest N is checked.
static bool are_in_bounds(Variable *array, Expr *const *indices) {
    for (size_t i = 0; i < array->type.dimensions; i++) {
        const Expr *index = indices[i];
        Range length = range_of_axis(array_axis(array, i));
        if (!index || !type_is_scalar(index->type, SCALAR_INT32) || index->range.low < 0 ||
            (length.slack == SLACK_UNKNOWN ? index->range.high >= length.high
                                           : range_slack(index->range) >= length.slack)) {
            return false;
        }
    }
    return true;
}

static bool is_in_own_row(const Expander *expander, Expr *const *indices, size_t rank) {
    const Program *program = expander->program;
    bool is_own = in_kernel(expander) && rank > program->count.threads;
    for (size_t axis = 0; is_own && axis < program->count.threads; axis++) {
        is_own = indices[axis]->hash == program->threads[axis]->facts.hash;
    }
    return is_own;
}

static Expr *build_element(Expander *expander, Expr *const *operands, size_t count) {
    if (!operands[0] || operands[0]->kind != EXPR_VARIABLE ||
        operands[0]->type.dimensions != count - 1 ||
        !are_in_bounds(operands[0]->variable, operands + 1)) {
        return NULL;
    }
    Expr *element =
        build_expr(expander, EXPR_ELEMENT, type_array(operands[0]->type, 0), operands, count);
    element->range = operands[0]->range;
    return element;
}

Expr *array_load(Expander *expander, Expr *const *operands, size_t count) {
    Expr *element = build_element(expander, operands, count);
    if (!element) {
        return NULL;
    }
    Variable *array = operands[0]->variable;
    const Part *part = variable_origin(array)->part;
    if (part && part->flags & PART_OWN) {
        element->hash = state_unknown_value(expander, element->range).hash;
        return is_in_own_row(expander, operands + 1, count - 1) ? element : NULL;
    }
    bool is_own = element_is_own(expander->program, element);
    if (is_own && count == 2 && part && part->elements.form == STRUCTURE_PERMUTATION) {
        element->range.flags |= RANGE_DISTINCT;
    }
    bool is_allowed = is_own ? !has_access(expander, variable_origin(array), true)
                             : array_note_access(expander, array, false);
    return is_allowed ? element : NULL;
}

static bool read_threads(Expander *expander, Expr **indices, size_t count) {
    const Program *program = expander->program;
    for (size_t axis = 0; axis < count && axis < program->count.threads; axis++) {
        indices[axis] = state_read(expander, program->threads[axis]);
    }
    return count <= program->count.threads;
}

// The kernel's block from which the current one is reached without entering a loop.
static Block *outside_loops(const Expander *expander) {
    Block *outside = expander->block;
    for (Block *block = outside; block; block = block->parent) {
        if (block->is_loop || block->function != expander->program->functions) {
            outside = block->parent;
        }
    }
    return outside;
}

// Where a load or a constant is named: not in a loop, and not between `else` and `if`.
static Block *home_of_inputs(const Expander *expander) {
    Block *home = outside_loops(expander);
    while (home->is_elif) {
        home = home->parent;
    }
    return home;
}

static Variable *load_own_element(Expander *expander, const Part *part) {
    Expr *operands[1 + MAX_THREAD_AXES] = {array_input(expander, part, 0)};
    if (!operands[0] || !read_threads(expander, operands + 1, operands[0]->type.dimensions)) {
        return NULL;
    }
    Naming naming = operands[0]->variable->naming;
    naming.names = part->locals.count > 0 ? &part->locals : naming.names;
    Expr *element = array_load(expander, operands, 1 + operands[0]->type.dimensions);
    Expr *local = state_name_value(expander, VARIABLE_LOAD, element, naming);
    return local && state_remember(expander, part, MEMORY_LOAD, local->variable) ? local->variable
                                                                                 : NULL;
}

Expr *array_own_element(Expander *expander, const Part *part) {
    Variable *local = is_shared(part) ? state_recall(expander, part, MEMORY_LOAD) : NULL;
    if (!local) {
        Block *block = expander->block;
        expander->block = home_of_inputs(expander);
        local = load_own_element(expander, part);
        expander->block = block;
    }
    return state_read(expander, local);
}

static Variable *name_constant(Expander *expander, const Part *part, Expr *value) {
    const Names *names = part->arguments.count > 0 ? &part->arguments : &part->locals;
    Naming naming;
    if (!value || !next_naming(expander, part, names, MEMORY_UNIFORM, &naming)) {
        return NULL;
    }
    // Named constants are different things even where their values are equal.
    Facts facts = state_unknown_value(expander, value->range);
    facts.value = value;
    facts.is_constant = value->is_constant;
    Variable *constant;
    // Warp mistakes a module's vector for its components, and negates a float64 as a float32.
    if (value->type.kind == TYPE_SCALAR && value->type.scalar != SCALAR_FLOAT64 &&
        chance(expander, expander->program->approach.module_constants)) {
        constant = state_add_variable(expander, VARIABLE_CONSTANT, value->type, facts, naming);
        if (constant) {
            constant->block = expander->program->functions[0].body;
        }
    } else {
        Expr *local = state_define(expander, VARIABLE_LOCAL, value, naming);
        constant = local ? local->variable : NULL;
    }
    if (!constant || !state_remember(expander, part, MEMORY_UNIFORM, constant)) {
        return NULL;
    }
    constant->facts = facts;
    constant->is_pinned = true;
    constant->setting = part;
    return constant;
}

static Expr *expand_constant(Expander *expander, const Part *part) {
    Frame no_rule = {0};
    Expr *value = evaluate_node(expander, &no_rule, part->constants);
    if (!is_shared(part) && chance(expander, 75)) {
        return value;
    }
    Block *block = expander->block;
    expander->block = home_of_inputs(expander);
    Variable *constant = name_constant(expander, part, value);
    expander->block = block;
    return state_read(expander, constant);
}

Expr *expand_input(Expander *expander, const Part *part) {
    if (is_shared(part)) {
        Variable *uniform = state_recall(expander, part, MEMORY_UNIFORM);
        if (uniform || state_recall(expander, part, MEMORY_INPUT)) {
            return uniform ? state_read(expander, uniform) : array_own_element(expander, part);
        }
    }
    bool can_be_uniform = part->arguments.count > 0 || part->constants;
    if (part->arrays.count > 0 && (!can_be_uniform || chance(expander, 40))) {
        return array_own_element(expander, part);
    }
    if (part->constants &&
        (part->arguments.count == 0 || chance(expander, expander->program->approach.constants))) {
        return expand_constant(expander, part);
    }
    Type type = build_type(expander, part->type);
    return state_read(expander, add_argument(expander, part, MEMORY_UNIFORM, &part->arguments, type,
                                             range_of_values(type, part->argument)));
}

static Variable *add_output(Expander *expander, const Part *part, MemoryKind kind, Type type) {
    bool has_own_names = part->outputs.count > 0;
    if (type.dimensions < 1 || type.dimensions > PART_MAX_RANK) {
        return NULL;
    }
    Variable *array =
        add_argument(expander, part, kind, has_own_names ? &part->outputs : &part->arrays, type,
                     range_of_type(type.scalar));
    if (array) {
        array->is_output = true;
        array->is_renewal = !has_own_names && state_recall(expander, part, MEMORY_INPUT);
    }
    return array;
}

// Whether no two threads can have these indices.
static bool is_threads_alone(const Program *program, Expr *const *indices, size_t rank) {
    unsigned axes = 0;
    for (size_t i = 0; i < rank; i++) {
        for (size_t axis = 0; axis < program->count.threads; axis++) {
            bool is_axis = indices[i]->hash == program->threads[axis]->facts.hash;
            axes |= (is_axis || indices[i]->range.flags & RANGE_DISTINCT) << axis;
        }
    }
    return axes + 1 == 1U << program->count.threads;
}

static Variable *array_in_place(Expander *expander, const Part *part, bool is_update) {
    Variable *array = is_update ? find_input_array(expander, part, expander->program->count.threads)
                                : state_recall(expander, part, MEMORY_INPUT);
    bool is_wanted = is_update || expander->program->approach.in_place;
    return array && is_wanted && outside_loops(expander) == expander->block &&
                   !has_access(expander, array, false) &&
                   state_remember(expander, part, MEMORY_OUTPUT, array)
               ? array
               : NULL;
}

// `operands` has room for the array and the thread's indices. With none given, those are used.
Expr *array_store_target(Expander *expander, const Part *part, Expr **operands, size_t count,
                         Type type, bool is_update) {
    const Program *program = expander->program;
    bool is_own = count == 1;
    if (is_own) {
        count += program->count.threads;
        read_threads(expander, operands + 1, count - 1);
    }
    if (part->flags & PART_OWN) {
        operands[0] = array_input(expander, part, (int)count - 1);
        return is_update ? NULL : array_load(expander, operands, count);
    }
    Variable *array = is_shared(part) ? state_recall(expander, part, MEMORY_OUTPUT) : NULL;
    if (!array && is_own) {
        array = array_in_place(expander, part, is_update);
    }
    if (!array && !is_update) {
        array = add_output(expander, part, MEMORY_OUTPUT, type_array(type, (int)count - 1));
    }
    if (!array || !in_kernel(expander) || !(is_own || array->is_output) ||
        !is_threads_alone(program, operands + 1, count - 1) ||
        !array_note_access(expander, array, true)) {
        return NULL;
    }
    operands[0] = state_read(expander, array);
    return build_element(expander, operands, count);
}

Expr *array_atomic_target(Expander *expander, const Part *part, Expr *const *indices, size_t rank,
                          Type type) {
    Variable *array = is_shared(part) ? state_recall(expander, part, MEMORY_SINK) : NULL;
    if (!array) {
        array = add_output(expander, part, MEMORY_SINK, type_array(type, (int)rank));
    }
    return in_kernel(expander) && array && array->type.dimensions == rank &&
                   are_in_bounds(array, indices)
               ? state_read(expander, array)
               : NULL;
}
