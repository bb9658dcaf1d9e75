#include "compiler/module/references.h"

#include "compiler/module/dotted.h"
#include "compiler/module/library.h"

// Some siblings that wait to be visited.
typedef struct {
    const Node *first;
    const Node *end;
} Run;

typedef struct {
    Module *module;
    Function *function;
    uint64_t number;
    Run *queue_end;
    Reference *found;
    size_t found_count;
} Search;

static bool is_same(const Reference *a, const Reference *b) {
    if (a->object->kind != b->object->kind) {
        return false;
    }
    switch (a->object->kind) {
    case OBJECT_CONSTANT:
        return str_equal(a->path, b->path);
    case OBJECT_TYPE:
        return type_equal(a->object->type, b->object->type) &&
               a->object->spelling == b->object->spelling;
    case OBJECT_BUILTIN:
        return a->object->builtin == b->object->builtin;
    default:
        return a->object->function == b->object->function;
    }
}

static void note(Search *search, const Node *node, Reference reference) {
    Reference **end = &search->found;
    for (; *end; end = &(*end)->next) {
        if (is_same(*end, &reference)) {
            return;
        }
    }
    if (++search->found_count > MODULE_MAX_DEFINITIONS) {
        source_unsupported(search->module->source, node->offset,
                           "more than %d constants in one function", MODULE_MAX_DEFINITIONS);
    }
    *end = ARENA_NEW(search->module->arena, Reference);
    **end = reference;
}

static void note_if_constant(Search *search, const Node *node, const Object *object) {
    Module *module = search->module;
    if (object_is(object, OBJECT_UNKNOWN)) {
        module_reject_object(module, node, object, "");
    }
    if (object_is(object, OBJECT_ENUMERATOR) && module->target->hashes_enumerators) {
        object =
            module_object(module, (Object){.kind = OBJECT_CONSTANT, .constant = object->constant});
    }
    if (object_is(object, OBJECT_CONSTANT)) {
        buffer_clear(module->scratch);
        dotted_append(module->scratch, node);
        note(search, node,
             (Reference){.object = object,
                         .path = arena_copy(module->arena, buffer_text(module->scratch))});
    }
}

static bool is_tid(const Node *node) {
    return str_equal(node->name->text, STR("tid"));
}

// Names outlast the module, so later searches can pass over `wp.sin` and its like.
static void clear_doubt(Module *module, const Node *node) {
    const Object *object = library_bare_meaning(module, node->name);
    const Builtin *builtin = library_meanings(module, node->name)->builtin;
    if ((!object || object->kind == OBJECT_BUILTIN || object->kind == OBJECT_HELPER) &&
        !(builtin && builtin->hashed) && !is_tid(node)) {
        node->name->mentions &= ~(Mentions)MENTIONS_DOUBT;
    }
}

static const Object *resolve(Search *search, const Node *node) {
    const Name *root = dotted_root(search->module, node);
    return root && root->parameter_in != search->number ? dotted_resolve(search->module, node)
                                                        : NULL;
}

// Returns the first child that is still to be visited.
static const Node *visit_call(Search *search, const Node *call) {
    const Node *callee = call->child;
    if (search->module->target->hashes_whole_scope && callee->kind == NODE_NAME &&
        callee->name->assigned_in == search->number) {
        return callee;
    }
    const Object *object = resolve(search, callee);
    const Builtin *builtin = object_is(object, OBJECT_LIBRARY) && object->library == LIBRARY_WARP
                                 ? library_meanings(search->module, callee->name)->builtin
                                 : NULL;
    if (builtin && builtin->hashed) {
        Object called = {.kind = OBJECT_BUILTIN, .builtin = builtin};
        note(search, call, (Reference){.object = module_object(search->module, called)});
    }
    if (object_is(object, OBJECT_FUNCTION) ||
        (object_is(object, OBJECT_TYPE) && !type_is_array(object->type) &&
         object->type.kind != TYPE_TUPLE)) {
        note(search, call, (Reference){.object = object});
    }
    bool is_done = object && object->kind >= OBJECT_TYPE && dotted_is_into_library(callee);
    if (is_done) {
        clear_doubt(search->module, callee);
        clear_doubt(search->module, callee->child);
    }
    return is_done ? callee->next : callee;
}

static void mark_assigned(Search *search, const Node *target) {
    if (target->kind == NODE_NAME) {
        target->name->assigned_in = search->number;
    } else if (target->kind == NODE_TUPLE) {
        FOR_EACH_CHILD(element, target) {
            mark_assigned(search, element);
        }
    }
}

static void visit_assignment(Search *search, const Node *assignment) {
    const Node *target = assignment->child;
    const Node *value = target->next;
    mark_assigned(search, target);
    if (value->kind == NODE_CALL && value->child->kind == NODE_ATTRIBUTE &&
        target->kind == NODE_TUPLE && is_tid(value->child)) {
        size_t rank = node_child_count(target);
        if (rank > MODULE_MAX_RANK) {
            source_reject(search->module->source, target->offset,
                          "wp.tid() gives no more than %d indices", MODULE_MAX_RANK);
        }
        search->function->launch_rank =
            rank > search->function->launch_rank ? rank : search->function->launch_rank;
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

static void visit(Search *search, const Node *node) {
    switch (node->kind) {
    case NODE_NAME:
        if (node->name->assigned_in != search->number) {
            note_if_constant(search, node, node->name->global);
        }
        return;
    case NODE_ATTRIBUTE:
        note_if_constant(search, node, resolve(search, node));
        enqueue(search, dotted_is_into_library(node) ? NULL : node->child, NULL);
        return;
    case NODE_CALL:
        enqueue(search, visit_call(search, node), NULL);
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
    default:
        if (node_kind_is_for_host(node->kind)) {
            module_reject_construct(search->module, node);
        }
    }
    enqueue(search, node->child, NULL);
}

const Reference *references_find(Module *module, Function *function) {
    // A byte of source makes no more than four nodes.
    Run *run =
        (Run *)buffer_reserve(module->queue, (4 * module->source->text.length + 1) * sizeof *run);
    Search search = {module, function, ++module->names->search_count, .queue_end = run};
    Mentions sought = module->globals | MENTIONS_NOTABLE;
    function->launch_rank = 1;
    FOR_EACH_CHILD(parameter, function->node->child) {
        parameter->name->parameter_in = search.number;
    }
    if (module->target->hashes_whole_scope) {
        mark_all_assigned(&search, node_child(function->node, 1));
    }
    for (enqueue_parts(&search, function->node); run < search.queue_end;) {
        const Node *node = run->first;
        run->first = node->next;
        run += node->next == run->end;
        if (node->mentions & sought) {
            visit(&search, node);
        }
    }
    return search.found;
}
