#include "compiler/plain/study.h"

#include "compiler/plain/block.h"
#include "compiler/plain/flow.h"
#include "compiler/plain/names.h"
#include "compiler/plain/shortcut.h"
#include "compiler/plain/spellings.h"
#include "compiler/plain/types.h"
#include "compiler/plain/zeros.h"

// A block whose statements are being studied.
typedef struct Open {
    const Node *statement; // NULL for the function's body
    Variable *members;
    unsigned loop_depth;
    struct Open *outer;
} Open;

static bool is_loop(const Node *statement) {
    return statement && statement->kind != NODE_IF;
}

static Variable *declare(Printer *printer, Open *block, Local *local, Type type) {
    Variable *variable = ARENA_NEW(printer->arena, Variable);
    *variable = (Variable){.local = local,
                           .spelling = local->visible ? names_fresh(printer, local->spelling)
                                                      : local->spelling,
                           .type = type,
                           .loop_depth = block->loop_depth,
                           .shadowed = local->visible,
                           .next_in_block = block->members};
    return block->members = local->visible = variable;
}

// It is declared before the outermost statement that its value outlives.
static Variable *declare_for(Printer *printer, Open *block, const Node *target, Local *local) {
    const Open *outlived = NULL;
    for (const Open *open = block; open->statement; open = open->outer) {
        outlived =
            flow_has(&note_of(printer, open->statement)->flow->outlives, local) ? open : outlived;
    }
    Variable *variable =
        declare(printer, outlived ? outlived->outer : block, local, fact_of(printer, target)->type);
    if (!outlived) {
        variable->declared_by = target;
        return variable;
    }
    Flow *flow = note_of(printer, outlived->statement)->flow;
    Variable **end = &flow->ahead;
    while (*end) {
        end = &(*end)->next_ahead;
    }
    variable->starts_as_zero = flow_has(&flow->before, local);
    return *end = variable;
}

static void note_write(Printer *printer, Variable *variable, const Node *target,
                       Assignment assignment) {
    assignment.next = variable->assignments;
    *(variable->assignments = ARENA_NEW(printer->arena, Assignment)) = assignment;
    variable->writes++;
    note_of(printer, target)->variable = variable;
    note_of(printer, target)->is_written = true;
}

// Warp does not carry a name that has been a loop's counter from one round of a loop to the next.
static void check_carried(const Printer *printer, const Open *block, const Node *target,
                          const Variable *variable) {
    if (variable->local->is_counter && variable->loop_depth < block->loop_depth) {
        printer_refuse(printer, target, "a loop that changes what has been another loop's counter");
    }
}

static Variable *write_name(Printer *printer, Open *block, const Node *target,
                            Assignment assignment) {
    Local *local = note_of(printer, target)->local;
    Variable *variable =
        local->visible ? local->visible : declare_for(printer, block, target, local);
    note_write(printer, variable, target, assignment);
    return variable;
}

static bool is_thread_index(const Printer *printer, const Node *index, const Node *target) {
    return variable_of(printer, index) &&
           variable_of(printer, index) == variable_of(printer, target);
}

bool study_is_own_element(const Printer *printer, const Node *element) {
    const Routine *routine = printer->routine;
    if (!routine->thread_statement || element->kind != NODE_SUBSCRIPT ||
        element->child->kind != NODE_NAME) {
        return false;
    }
    const Node *targets = routine->thread_statement->child;
    const Node *target = targets->kind == NODE_TUPLE ? targets->child : targets;
    const Node *index = node_indices(element);
    for (unsigned axis = 0; axis < routine->instance->launch_rank; axis++) {
        if (!index || !is_thread_index(printer, index, target) ||
            variable_of(printer, index)->writes > 1) {
            return false;
        }
        index = index->next;
        target = target->next;
    }
    return true;
}

// `holder` is an array, a view of one, or a struct with arrays.
static void note_store(Printer *printer, const Node *holder, bool is_scattered) {
    while (holder->kind == NODE_SUBSCRIPT) {
        holder = holder->child;
    }
    if (holder->kind == NODE_ATTRIBUTE && type_is_array(types_of(printer, holder))) {
        Type owner = types_of(printer, holder->child);
        types_struct(printer, owner)->is_stored[types_field(printer, owner, holder->name)] = true;
    }
    const Node *root = node_root(holder);
    Variable *variable = variable_of(printer, root);
    if (!variable) {
        printer_refuse(printer, holder, "a store to an array that has no name");
    }
    note_of(printer, root)->is_written = true;
    variable->is_stored = true;
    variable->is_scattered |= is_scattered;
    printer->routine->has_effect = true;
    printer->routine->thread_effects++;
    if (variable->source) {
        note_store(printer, variable->source, true);
    }
}

// Something other than a whole local is given a value.
static void note_change(Printer *printer, const Node *target) {
    for (const Node *step = target; node_is_path(step); step = step->child) {
        if (type_is_array(types_of(printer, step->child))) {
            note_store(printer, step->child, !study_is_own_element(printer, step));
            return;
        }
    }
    const Node *root = node_root(target);
    if (!variable_of(printer, root)) {
        printer_refuse(printer, target, "a change to a constant or a temporary");
    }
    variable_of(printer, root)->is_changed = true;
    variable_of(printer, root)->last_change = root->offset;
    note_of(printer, root)->is_written = true;
}

const Node *study_argument(const Node *call, const Signature *signature, size_t parameter) {
    size_t position = 0;
    for (const Node *argument = flow_first_operand(call); argument; argument = argument->next) {
        if (argument->kind == NODE_KEYWORD
                ? str_equal(argument->name->text, signature->parameters[parameter].name)
                : position++ == parameter) {
            return node_argument(argument);
        }
    }
    return NULL;
}

// Each function takes its arrays to be apart from each other.
static void check_apart(const Printer *printer, const Node *call, const Node *stored) {
    for (const Node *other = flow_first_operand(call); other; other = other->next) {
        const Node *value = node_argument(other);
        Variable *variable = variable_of(printer, node_root(value));
        if (value != stored && variable && type_is_array(variable->type) &&
            type_is_array(types_of(printer, value)) &&
            variable_root(variable) == variable_root(variable_of(printer, node_root(stored)))) {
            printer_refuse(printer, value,
                           "an array that is passed twice to a function that stores to it");
        }
    }
}

static bool study_function_call(Printer *printer, const Node *call, const Instance *instance) {
    const Routine *callee = study_routine(printer, instance);
    for (size_t i = 0; i < instance->signature.parameter_count; i++) {
        const Node *argument = study_argument(call, &instance->signature, i);
        if (argument && callee->parameters[i]->is_stored) {
            note_store(printer, argument, true);
            check_apart(printer, call, argument);
        }
    }
    printer->routine->has_effect |= callee->has_effect;
    printer->routine->thread_effects += callee->has_effect;
    return callee->has_effect;
}

static void study_tile_call(Printer *printer, const Node *call) {
    Routine *routine = printer->routine;
    const Instance *applied = fact_of(printer, call->child)->callee;
    if (routine->instance->function->kind != FUNCTION_KERNEL ||
        (applied && study_routine(printer, applied)->has_effect)) {
        printer_refuse(printer, call,
                       "tiles in a function, or a mapped function with a side effect");
    }
    routine->block = routine->block ? routine->block : ARENA_NEW(printer->arena, BlockState);
    if (tiling_is(printer, call)) {
        const Tile *tile = layouts_tile(&printer->program->layouts, fact_of(printer, call)->type);
        int64_t volume = 1;
        for (size_t axis = 0; axis < tile->shape.rank; axis++) {
            volume *= tile->shape.sizes[axis];
        }
        routine->block->widest = MAX(routine->block->widest, volume);
    }
}

static bool study_builtin_call(Printer *printer, const Node *call, const Builtin *builtin) {
    Effect effect = spellings_effect(printer, call, builtin);
    printer->routine->thread_calls += builtin->overloads->form == FORM_THREAD_INDEX;
    printer->routine->tells_zeros_apart |=
        str_is(builtin->name, "atan2") || str_is(builtin->name, "copysign");
    printer->routine->has_effect |= effect.prints;
    unsigned stores = printer->routine->thread_effects += effect.prints;
    for (size_t i = 0; effect.changed >> i; i++) {
        const Node *argument = effect.changed >> i & 1
                                   ? study_argument(call, spellings_signature(call, builtin), i)
                                   : NULL;
        if (argument && type_is_array(types_of(printer, argument))) {
            note_store(printer, argument, true);
        } else if (argument && tiling_is_fresh(printer, argument)) {
            continue;
        } else if (argument && !variable_of(printer, argument)) {
            printer_refuse(printer, argument, "a built-in that changes a copy of this, not this");
        } else if (argument) {
            note_change(printer, argument);
        }
    }
    if (str_starts_with(builtin->name, STR("tile_"))) {
        printer->routine->thread_effects = stores;
        study_tile_call(printer, call);
    }
    return effect.prints || effect.changed;
}

static void read_name(const Printer *printer, const Node *node, bool counts) {
    Note *note = note_of(printer, node);
    const Local *local = note->local;
    if (local->spelling.length > 0 && !local->visible && counts &&
        !fact_of(printer, node)->constant) {
        printer_refuse(printer, node, "a name that may be read before it is assigned");
    }
    note->variable = local->visible;
    if (local->visible) {
        local->visible->is_read |= counts;
    }
}

// Returns whether the expression has an effect. Unless it `counts`, it is not printed.
static bool study_expression(Printer *printer, const Node *node, bool counts) {
    if (node->kind == NODE_NAME) {
        read_name(printer, node, counts);
        return false;
    }
    const Fact *fact = fact_of(printer, node);
    const Node *settled = flow_settled_part(printer, node);
    if (type_is_numeric(type_element(fact->type)) && fact->type.scalar == SCALAR_BFLOAT16) {
        printer_refuse(printer, node, "bfloat16");
    }
    if (counts && fact->varies && (node->kind == NODE_CALL || fact->callee)) {
        printer_refuse(printer, node, "a wp.static that differs from round to round of a loop");
    }
    counts &= !flow_is_folded(printer, node);
    bool has_effect = false;
    for (const Node *child = flow_first_operand(node); child; child = child->next) {
        has_effect |= study_expression(printer, child, counts && (!settled || child == settled));
    }
    if (counts && node->kind == NODE_SUBSCRIPT) {
        shortcut_note_use(printer, node);
    }
    if (counts && fact->callee) {
        has_effect |= study_function_call(printer, node, fact->callee);
    } else if (counts && fact->builtin) {
        has_effect |= study_builtin_call(printer, node, fact->builtin);
    }
    return note_of(printer, node)->has_effect = has_effect;
}

// A copy of an array, or of a struct with arrays, shares their elements.
static void note_sharing(const Printer *printer, Variable *variable, const Node *value) {
    Variable *origin = variable_of(printer, node_root(value));
    if (origin && variable_root(origin) != variable && !variable->origin &&
        types_holds_arrays(printer, variable->type)) {
        variable->origin = origin;
        variable->source = value;
    }
}

static void note_thread_statement(Printer *printer, const Open *block, const Node *statement) {
    const Node *targets = statement->child;
    const Node *first = targets->kind == NODE_TUPLE ? targets->child : targets;
    size_t count = targets->kind == NODE_TUPLE ? node_child_count(targets) : 1;
    bool fits = !block->statement && !printer->routine->thread_statement &&
                count == printer->routine->instance->launch_rank;
    for (size_t i = 0; fits && i < count; i++, first = first->next) {
        fits = variable_of(printer, first) && variable_of(printer, first)->declared_by == first;
    }
    if (fits) {
        printer->routine->thread_statement = statement;
    }
}

static void study_assignment(Printer *printer, Open *block, const Node *statement) {
    const Node *target = statement->child;
    const Node *value = target->next;
    bool has_effect = study_expression(printer, value, true);
    if (target->kind == NODE_NAME) {
        Variable *variable =
            write_name(printer, block, target, (Assignment){statement, value, NULL});
        check_carried(printer, block, target, variable);
        note_sharing(printer, variable, value);
    } else if (target->kind == NODE_TUPLE) {
        const Node *part = value->kind == NODE_TUPLE ? value->child : NULL;
        for (const Node *name = target->child; name;
             name = name->next, part = part ? part->next : NULL) {
            check_carried(printer, block, name,
                          write_name(printer, block, name, (Assignment){statement, part, NULL}));
        }
    } else {
        has_effect |= study_expression(printer, target, true);
        note_change(printer, target);
        if (type_is_array(types_of(printer, target))) {
            note_store(printer, target, true);
            note_store(printer, value, true);
        }
    }
    note_of(printer, statement)->has_effect = has_effect;
    if (calls_builtin(printer, value, "tid")) {
        note_thread_statement(printer, block, statement);
    }
}

static void study_update(Printer *printer, const Open *block, const Node *statement) {
    const Node *target = statement->child;
    study_expression(printer, statement, true);
    Variable *variable = variable_of(printer, target);
    if (variable) {
        note_write(printer, variable, target, (Assignment){statement, target->next, NULL});
        if (variable->type.kind == TYPE_TILE) {
            note_change(printer, target);
        }
        check_carried(printer, block, target, variable);
    } else {
        note_change(printer, target);
    }
}

static void study_statements(Printer *printer, Open *block, const Node *statements);

static void close_block(const Open *block) {
    for (const Variable *member = block->members; member; member = member->next_in_block) {
        member->local->visible = member->shadowed;
    }
}

// Unless it is read after the loop, a counter is a variable of the loop's own.
static void study_counter(Printer *printer, Open *inner, const Node *loop) {
    const Node *target = loop->child;
    Local *local = note_of(printer, target)->local;
    if (flow_has(&note_of(printer, loop)->flow->outlives, local)) {
        write_name(printer, inner, target, (Assignment){loop, NULL, NULL});
    } else {
        Variable *counter = declare(printer, inner, local, fact_of(printer, target)->type);
        counter->declared_by = target;
        note_write(printer, counter, target, (Assignment){loop, NULL, NULL});
    }
    local->is_counter |= fact_of(printer, target)->constant != NULL;
}

static bool has_jump(const Node *node) {
    bool found = node->kind == NODE_BREAK || node->kind == NODE_CONTINUE;
    for (const Node *child = node->child; child && !found; child = child->next) {
        found = child->kind < NODE_NAME && has_jump(child);
    }
    return found;
}

// After a loop, Warp has the last of the variables that it made for such a name, set or not.
static void check_escapes(const Printer *printer, const Node *loop) {
    for (const Variable *each = note_of(printer, loop)->flow->ahead; each;
         each = each->next_ahead) {
        if (each->writes > 1 && has_jump(loop)) {
            printer_refuse(printer, loop,
                           "'%.*s', which is first assigned in this loop and outlives a jump",
                           STR_ARGS(each->spelling));
        }
    }
}

static void study_compound(Printer *printer, Open *block, const Node *statement) {
    const Node *head = statement->kind == NODE_FOR ? statement->child->next : statement->child;
    study_expression(printer, head, true);
    for (const Node *body = head->next; body; body = is_loop(statement) ? NULL : body->next) {
        Open inner = {statement, NULL, block->loop_depth + is_loop(statement), block};
        if (statement->kind == NODE_FOR) {
            study_counter(printer, &inner, statement);
        }
        study_statements(printer, &inner, body);
        close_block(&inner);
    }
    if (is_loop(statement)) {
        check_escapes(printer, statement);
    }
}

static void study_statements(Printer *printer, Open *block, const Node *statements) {
    FOR_EACH_CHILD(statement, statements) {
        if (!flow_is_kept(printer, statement)) {
            continue;
        }
        if (flow_settled_part(printer, statement)) {
            study_statements(printer, block, flow_settled_part(printer, statement));
        } else if (statement->kind == NODE_IF || statement->kind == NODE_FOR ||
                   statement->kind == NODE_WHILE) {
            study_compound(printer, block, statement);
        } else if (statement->kind == NODE_ASSIGN) {
            study_assignment(printer, block, statement);
        } else if (statement->kind == NODE_AUGMENTED) {
            study_update(printer, block, statement);
        } else {
            study_expression(printer, statement, true);
        }
    }
}

static void study_body(Printer *printer) {
    Routine *routine = printer->routine;
    const Node *definition = routine->instance->function->node;
    const Signature *signature = &routine->instance->signature;
    if (routine->instance->function->kind == FUNCTION_NATIVE ||
        routine->instance->body->takes_derivative) {
        printer_refuse(printer, definition, "a native snippet, or a call of wp.grad");
    }
    flow_find(printer);
    Open block = {0};
    size_t count = 0;
    routine->parameters = ARENA_ARRAY(printer->arena, Variable *, signature->parameter_count + 1);
    FOR_EACH_CHILD(node, definition->child) {
        Variable *parameter = declare(printer, &block, names_mention(printer, node->name),
                                      signature_type(signature, count));
        parameter->is_parameter = true;
        parameter->writes = 1;
        routine->parameters[count++] = parameter;
    }
    study_statements(printer, &block, definition->child->next);
    zeros_mark(printer);
    if (routine->block && routine->thread_effects > 0) {
        printer_refuse(printer, definition,
                       "a kernel with tiles whose threads also store by themselves");
    }
}

Routine *study_routine(Printer *printer, const Instance *instance) {
    Routine **end = &printer->routines;
    for (; *end; end = &(*end)->next) {
        if ((*end)->instance == instance) {
            return *end;
        }
    }
    Routine *caller = printer->routine;
    Routine *routine = printer->routine = ARENA_NEW(printer->arena, Routine);
    routine->instance = instance;
    routine->notes = ARENA_ARRAY(printer->arena, Note, function_node_count(instance->function));
    study_body(printer);
    printer->routine = caller;
    while (*end) {
        end = &(*end)->next;
    }
    return *end = routine;
}

bool study_changes(const Printer *printer, const Node *node, Variable *variable) {
    if (node->kind == NODE_NAME) {
        const Note *note = note_of(printer, node);
        return note->is_written && variable_root(note->variable) == variable_root(variable);
    }
    for (const Node *child = flow_first_operand(node); child; child = child->next) {
        if (study_changes(printer, child, variable)) {
            return true;
        }
    }
    return false;
}
