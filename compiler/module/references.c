#include "compiler/module/references.h"

#include "compiler/host/host.h"
#include "compiler/module/dotted.h"
#include "compiler/module/library.h"
#include "compiler/module/refusal.h"
#include "compiler/module/statics.h"

// Some siblings that wait to be visited.
typedef struct {
    const Node *first;
    const Node *end;
} Run;

enum { IS_PARAMETER = 1, IS_ASSIGNED = 2 };

typedef struct {
    Program *program;
    Instance *instance;
    NameMap locals; // IS_*
    NameMap noted;  // the references so far, chained by the last name through which each was met
    Run *queue;
    Run *queue_end;
    size_t room; // a run for each node, and another for its children
    Reference *found;
    Reference **found_end;
} Search;

typedef struct Noted {
    const Reference *reference;
    struct Noted *next;
} Noted;

static bool is_same(const Object *a, const Object *b) {
    if (a->kind != b->kind) {
        return false;
    }
    if (a->kind == OBJECT_TYPE) {
        return type_equal(a->type, b->type) && a->spelling == b->spelling &&
               a->definition == b->definition;
    }
    return a->kind == OBJECT_BUILTIN ? a->builtin == b->builtin
                                     : a->kind != OBJECT_FUNCTION || a->function == b->function;
}

// References that are the same have the same `tag`.
static void note(Search *search, const Name *tag, Reference reference) {
    Arena *arena = search->program->arena;
    NameEntry *entry = name_map_enter(&search->noted, arena, tag);
    for (const Noted *noted = entry->pointer; noted; noted = noted->next) {
        if (is_same(noted->reference->object, reference.object)) {
            return;
        }
    }
    Reference *added = *search->found_end = ARENA_NEW(arena, Reference);
    *added = reference;
    search->found_end = &added->next;
    Noted *noted = ARENA_NEW(arena, Noted);
    *noted = (Noted){added, entry->pointer};
    entry->pointer = noted;
}

static void note_if_constant(Search *search, const Node *node, const Object *object) {
    Program *program = search->program;
    if (object_is(object, OBJECT_UNKNOWN) && !object->is_decorated) {
        refuse_object(program, node, object, "");
    }
    if (object_is(object, OBJECT_ENUMERATOR) && program->target->hashes_enumerators) {
        object = object_constant(program, object->constant);
    }
    if (object_is(object, OBJECT_CONSTANT)) {
        dotted_append(program_begin_text(program), node);
        const Name *path = program_name(program, buffer_text(program->scratch));
        note(search, path, (Reference){object, .path = path->text});
    }
}

static void note_callable(Search *search, const Object *object) {
    Program *program = search->program;
    Str tag = object->kind == OBJECT_FUNCTION    ? object->function->functions[0]->symbol
              : object->kind == OBJECT_BUILTIN   ? object->builtin->name
              : object->type.kind == TYPE_STRUCT ? program_struct(program, object->type)->symbol
                                                 : STR("type");
    note(search, program_name(program, tag), (Reference){.object = object});
}

static bool is_local(const Search *search, const Name *name, size_t how) {
    const NameEntry *entry = name_map_find(&search->locals, name);
    return entry && entry->number & how;
}

static const Object *resolve(Search *search, const Node *node) {
    const Name *root = dotted_root(search->program, node);
    return root && !is_local(search, root, IS_PARAMETER)
               ? dotted_resolve(search->program, search->instance->function, node)
               : NULL;
}

static bool is_into_library(const Search *search, const Node *node) {
    return node->kind == NODE_ATTRIBUTE && node->child->kind == NODE_NAME &&
           object_is(definition_look_up(search->instance->function, node->child->name),
                     OBJECT_LIBRARY);
}

static bool takes_function(const Overloads *overloads) {
    bool takes = false;
    for (size_t i = 0; i < overloads->count; i++) {
        takes |= function_takes_functions(&overloads->functions[i]->declared);
    }
    return takes;
}

// Functions that are arguments count as called, but for a built-in under `wp.grad`.
static void note_arguments(Search *search, const Node *call, bool includes_builtins) {
    for (const Node *node = call->child->next; node; node = node->next) {
        const Object *object = resolve(search, node->kind == NODE_KEYWORD ? node->child : node);
        if (object_is(object, OBJECT_FUNCTION) ||
            (includes_builtins && object_is(object, OBJECT_BUILTIN))) {
            note_callable(search, object);
        }
    }
}

// Returns the first child that is still to be visited.
static const Node *visit_call(Search *search, const Node *call) {
    const Node *callee = call->child;
    if (search->program->target->hashes_whole_scope && callee->kind == NODE_NAME &&
        is_local(search, callee->name, IS_ASSIGNED)) {
        return callee;
    }
    const Object *object = resolve(search, callee);
    const Builtin *builtin = object_is(object, OBJECT_LIBRARY) && object->library == LIBRARY_WARP
                                 ? library_meanings(search->program, callee->name)->builtin
                                 : NULL;
    if (builtin && builtin->hashed) {
        note_callable(search, object_create(search->program,
                                            (Object){.kind = OBJECT_BUILTIN, .builtin = builtin}));
    }
    if (object_is(object, OBJECT_FUNCTION) ||
        (object_is(object, OBJECT_TYPE) && !type_is_array(object->type) &&
         object->type.kind != TYPE_TUPLE)) {
        note_callable(search, object);
    }
    if (object_is(object, OBJECT_FUNCTION) && takes_function(object->function)) {
        note_arguments(search, call, true);
    }
    if (callee->kind == NODE_CALL &&
        object_is_helper(resolve(search, callee->child), HELPER_GRAD)) {
        note_arguments(search, callee, false);
    }
    bool is_done = object && object->kind >= OBJECT_TYPE && is_into_library(search, callee);
    return is_done ? callee->next : callee;
}

static void mark_assigned(Search *search, const Node *target) {
    if (target->kind == NODE_NAME) {
        name_map_enter(&search->locals, search->program->arena, target->name)->number |=
            IS_ASSIGNED;
    } else if (target->kind == NODE_TUPLE) {
        FOR_EACH_CHILD(element, target) {
            mark_assigned(search, element);
        }
    }
}

static void note_launch_rank(Search *search, const Node *target, const Node *value) {
    if (target->kind != NODE_TUPLE || value->kind != NODE_CALL ||
        !dotted_root(search->program, value->child) || !str_is(value->child->name->text, "tid")) {
        return;
    }
    size_t rank = node_child_count(target);
    if (rank > PROGRAM_MAX_RANK) {
        refuse_wrong(search->program, target, "wp.tid() gives no more than %d indices",
                     PROGRAM_MAX_RANK);
    }
    unsigned *most = &search->instance->launch_rank;
    *most = rank > *most ? rank : *most;
}

static void visit_assignment(Search *search, const Node *assignment) {
    const Node *target = assignment->child;
    const Node *value = target->next;
    note_launch_rank(search, target, value);
    if (!search->program->target->hashes_whole_scope) {
        mark_assigned(search, target);
        return;
    }
    for (const Node *node = value->kind == NODE_TUPLE ? value->child : value; node;
         node = node->next) {
        const Object *object = resolve(search, node);
        if (object_is(object, OBJECT_FUNCTION)) {
            note_callable(search, object);
        }
    }
}

static void mark_all_assigned(Search *search, const Node *statement) {
    if (statement->kind == NODE_ASSIGN) {
        mark_assigned(search, statement->child);
    }
    FOR_EACH_CHILD(child, statement) {
        if (child->kind < NODE_NAME) {
            mark_all_assigned(search, child);
        }
    }
}

static inline void enqueue(Search *search, const Node *first, const Node *end) {
    *search->queue_end = (Run){first, end};
    search->queue_end += first != end;
}

// Python's tree has no nodes for blocks, and there a default value hangs beside its parameter.
static void enqueue_parts(Search *search, const Node *node) {
    FOR_EACH_CHILD(part, node) {
        bool is_seen_through = part->kind == NODE_BLOCK;
        enqueue(search, is_seen_through ? part->child : part, is_seen_through ? NULL : part->next);
    }
    for (const Node *parameter = node->kind == NODE_PARAMETERS ? node->child : NULL; parameter;
         parameter = parameter->next) {
        enqueue(search, parameter->child->next, NULL);
    }
}

// Only the body is lowered, so anything may stand in a decorator, an annotation or a default.
static bool is_in_body(const Search *search, const Node *node) {
    return node->offset >= node_child(search->instance->function->node, 1)->offset;
}

static void widen_queue(Search *search, size_t more_nodes) {
    size_t waiting = (size_t)(search->queue_end - search->queue);
    search->room += 2 * more_nodes;
    Run *wider = arena_take(search->program->arena, search->room * sizeof *wider);
    for (size_t i = 0; i < waiting; i++) {
        wider[i] = search->queue[i];
    }
    search->queue = wider;
    search->queue_end = wider + waiting;
}

static bool is_dotted_name(const Node *node) {
    while (node->kind == NODE_ATTRIBUTE) {
        node = node->child;
    }
    return node->kind == NODE_NAME;
}

// An f-string in a decorator. Python has a node around each field, for which a statement stands.
static void enqueue_fields(Search *search, const Node *node) {
    Program *program = search->program;
    Objects fields = {0};
    bool is_plain = host_string_fields(program, node, &fields);
    size_t most_nodes = 0;
    for (size_t i = 0; i < fields.count; i++) {
        most_nodes += fields.items[i]->text.length + 1;
    }
    widen_queue(search, most_nodes);
    for (size_t i = 0; i < fields.count && is_plain; i++) {
        Str text = program_format(program, "(%.*s\n)", STR_ARGS(fields.items[i]->text));
        const Node *tree = program_try_parse(program, "<string>", text, NULL);
        is_plain =
            tree && tree->child->kind == NODE_EXPRESSION && is_dotted_name(tree->child->child);
        enqueue(search, is_plain ? tree->child : NULL, NULL);
    }
    if (!is_plain) {
        refuse_unsupported(program, node, "an f-string here with anything but names in its fields");
    }
}

static void visit(Search *search, const Node *node) {
    switch (node->kind) {
    case NODE_NAME: {
        const Object *object = definition_look_up(search->instance->function, node->name);
        if (object && object->kind != OBJECT_LIBRARY &&
            !is_local(search, node->name, IS_ASSIGNED)) {
            note_if_constant(search, node, object);
        }
        return;
    }
    case NODE_NUMBER:
        return;
    case NODE_ATTRIBUTE: {
        const Object *object = resolve(search, node);
        note_if_constant(search, node, object);
        bool is_defined = object_is(object, OBJECT_CONSTANT) &&
                          object_is(resolve(search, node->child), OBJECT_UNKNOWN);
        enqueue(search, is_defined ? NULL : node->child, NULL);
        return;
    }
    case NODE_CALL:
        if (!statics_replacement(search->instance, node)) {
            enqueue(search, visit_call(search, node), NULL);
        }
        return;
    case NODE_ASSIGN:
        visit_assignment(search, node);
        break;
    case NODE_PARAMETER:
        enqueue(search, node->child, node->child->next);
        return;
    case NODE_PARAMETERS:
    case NODE_IF:
    case NODE_WHILE:
    case NODE_FOR:
        enqueue_parts(search, node);
        return;
    case NODE_DICTIONARY: // Python has all the keys before the values
        for (int values = 0; values < 2; values++) {
            FOR_EACH_CHILD(part, node) {
                enqueue(search, (part->relation == TOKEN_COLON) == values ? part : part->next,
                        part->next);
            }
        }
        return;
    default:
        if (node_is_format_string(node) && !is_in_body(search, node)) {
            enqueue_fields(search, node);
            return;
        }
        if (node_kind_is_for_host(node->kind)) {
            if (!is_in_body(search, node) || search->instance->has_late_statics) {
                refuse_unsupported(search->program, node, "this construct here");
            }
            refuse_construct(search->program, node);
        }
    }
    enqueue(search, node->child, NULL);
}

const Reference *references_find(Program *program, Instance *instance) {
    const Node *function = instance->function->node;
    Search search = {program, instance, .room = 1};
    widen_queue(&search, function_node_count(instance->function));
    search.found_end = &search.found;
    instance->launch_rank = 1;
    FOR_EACH_CHILD(parameter, function->child) {
        name_map_enter(&search.locals, program->arena, parameter->name)->number = IS_PARAMETER;
    }
    if (program->target->hashes_whole_scope) {
        mark_all_assigned(&search, node_child(function, 1));
    }
    for (enqueue_parts(&search, function); search.queue < search.queue_end;) {
        Run *run = search.queue;
        const Node *node = run->first;
        run->first = node->next;
        search.queue += node->next == run->end;
        visit(&search, node);
    }
    return search.found;
}
