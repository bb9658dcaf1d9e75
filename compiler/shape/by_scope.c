// Version 2. It numbers variables, not spellings, so no choice of names can change it.
//
// As in Warp, a name means its latest binding, and is bound by the first assignment in a function.
// An assignment after the block of that one has ended makes a new variable, so it is no matter
// whether two loops share a counter's name. Fields and the keywords of the program's own functions
// are erased, since only types could tell which they mean. Warp's names are kept, however imported.
#include "compiler/shape/versions.h"

#include <xxhash.h>

typedef enum { SCOPE_BLOCK, SCOPE_FUNCTION, SCOPE_CLASS } ScopeKind;

typedef struct Scope {
    ScopeKind kind;
    bool has_ended;
    struct Scope *outer;
    const struct Scope *owner; // the nearest that is not a block
} Scope;

typedef enum { ORIGIN_PROGRAM, ORIGIN_PYTHON, ORIGIN_WARP } Origin;

struct ShapeVariable {
    uint64_t code;
    Origin origin;
    const Scope *scope;
    ShapeVariable *hidden; // of the same name
};

typedef struct {
    Arena *arena;
    ShapeEntry *names;
    uint64_t variable_count;
    Scope *scope;
    const Scope *module;
} Walk;

static uint64_t walk_node(Walk *walk, const Node *node);

// Variables

static void enter(Walk *walk, ScopeKind kind) {
    Scope *scope = ARENA_NEW(walk->arena, Scope);
    *scope = (Scope){kind, false, walk->scope, kind == SCOPE_BLOCK ? walk->scope->owner : scope};
    walk->scope = scope;
}

static uint64_t leave(Walk *walk, uint64_t shape) {
    walk->scope->has_ended = true;
    walk->scope = walk->scope->outer;
    return shape;
}

static uint64_t fold_text(uint64_t path, Str text) {
    return shape_fold(path, XXH3_64bits(text.data, text.length));
}

// Where the variable that the name means here is kept, or would be. Methods do not see their class.
static ShapeVariable **find(Walk *walk, const Name *name) {
    ShapeVariable **link = &shape_entry(&walk->names, name, walk->arena)->variable;
    while (*link) {
        const Scope *owner = (*link)->scope->owner;
        if (owner->has_ended) {
            *link = (*link)->hidden;
        } else if (owner->kind == SCOPE_CLASS && owner != walk->scope->owner) {
            link = &(*link)->hidden;
        } else {
            break;
        }
    }
    return link;
}

static const ShapeVariable *add(Walk *walk, ShapeVariable **link, ShapeVariable variable) {
    variable.hidden = *link;
    *link = ARENA_NEW(walk->arena, ShapeVariable);
    **link = variable;
    return *link;
}

static ShapeVariable new_variable(Walk *walk, const Scope *scope) {
    return (ShapeVariable){.code = ++walk->variable_count, .scope = scope};
}

static const ShapeVariable *read_name(Walk *walk, const Name *name) {
    ShapeVariable **link = find(walk, name);
    if (*link) {
        return *link;
    }
    ShapeVariable builtin = {fold_text(0, name->text), ORIGIN_PYTHON, .scope = walk->module};
    return add(walk, link,
               shape_is_builtin(name->text) ? builtin : new_variable(walk, walk->module));
}

static uint64_t bind_name(Walk *walk, const Name *name) {
    ShapeVariable **link = find(walk, name);
    const ShapeVariable *known = *link;
    bool is_same = known && known->scope->owner == walk->scope->owner && !known->scope->has_ended &&
                   known->origin == ORIGIN_PROGRAM;
    return (is_same ? known : add(walk, link, new_variable(walk, walk->scope)))->code;
}

// Warp's names

static bool is_in_warp(Str module) {
    return str_is(module, "warp") || str_starts_with(module, STR("warp."));
}

static uint64_t fold_dotted(uint64_t path, Str dotted) {
    for (const char *dot; (dot = memchr(dotted.data, '.', dotted.length));) {
        path = fold_text(path, str_between(dotted.data, dot));
        dotted = str_between(dot + 1, dotted.data + dotted.length);
    }
    return fold_text(path, dotted);
}

// Imports only give names to things, so they are no part of the shape.
static void bind_imports(Walk *walk, const Node *statement) {
    bool is_from = statement->kind == NODE_IMPORT_FROM;
    FOR_EACH_CHILD(alias, statement) {
        if (alias->child->kind != NODE_NAME ||
            !is_in_warp(is_from ? *statement->text : *alias->text)) {
            continue;
        }
        const Name *name = alias->child->name;
        uint64_t path = fold_dotted(is_from ? fold_dotted(0, *statement->text) : 0,
                                    alias->op == TOKEN_AS ? *alias->text : name->text);
        add(walk, find(walk, name), (ShapeVariable){path, ORIGIN_WARP, .scope = walk->scope});
    }
}

// The code of a dotted name of Warp's; 0 for any other expression.
static uint64_t warps_path(Walk *walk, const Node *node) {
    if (node->kind == NODE_ATTRIBUTE) {
        uint64_t path = warps_path(walk, node->child);
        return path ? fold_text(path, node->name->text) : 0;
    }
    const ShapeVariable *variable = node->kind == NODE_NAME ? *find(walk, node->name) : NULL;
    return variable && variable->origin == ORIGIN_WARP ? variable->code : 0;
}

// Nodes

// Folds a node and those that follow it.
static uint64_t fold_from(Walk *walk, uint64_t shape, const Node *node) {
    for (; node; node = node->next) {
        if (node->kind == NODE_IMPORT || node->kind == NODE_IMPORT_FROM) {
            bind_imports(walk, node);
        } else if (!node_is_docstring(node)) {
            shape = shape_fold(shape, walk_node(walk, node));
        }
    }
    return shape;
}

static uint64_t walk_attribute(Walk *walk, const Node *node) {
    uint64_t path = warps_path(walk, node);
    // The same as for a name that is imported from Warp.
    uint64_t as_name = (uint64_t)(SHAPE_NODE_CODES[NODE_ATTRIBUTE] ^ SHAPE_NODE_CODES[NODE_NAME]);
    return path ? path ^ as_name << 40 : fold_from(walk, 0, node->child);
}

static uint64_t walk_call(Walk *walk, const Node *node) {
    uint64_t shape = fold_from(walk, 0, node->child);
    FOR_EACH_CHILD(argument, node) {
        if (argument->kind == NODE_KEYWORD && warps_path(walk, node->child)) {
            shape = fold_text(shape, argument->name->text);
        }
    }
    return shape;
}

// A function or a lambda. Annotations and defaults do not see its parameters.
static uint64_t walk_function(Walk *walk, uint64_t shape, const Node *parameters) {
    shape = shape_fold(shape, walk_node(walk, parameters));
    enter(walk, SCOPE_FUNCTION);
    FOR_EACH_CHILD(parameter, parameters) {
        if (parameter->name) {
            bind_name(walk, parameter->name);
        }
    }
    return leave(walk, shape_fold(shape, walk_node(walk, parameters->next)));
}

static uint64_t walk_definition(Walk *walk, const Node *node) {
    uint64_t shape = fold_from(walk, 0, node_child(node, 2));
    if (node->kind == NODE_FUNCTION) {
        shape = walk_function(walk, shape, node->child);
    } else {
        shape = shape_fold(shape, walk_node(walk, node->child));
        enter(walk, SCOPE_CLASS);
        shape = leave(walk, shape_fold(shape, walk_node(walk, node_child(node, 1))));
    }
    return shape_fold(shape, bind_name(walk, node->definition->name));
}

// The element is written first, but sees the variables of the loops after it.
static uint64_t walk_comprehension(Walk *walk, const Node *node) {
    enter(walk, SCOPE_FUNCTION);
    uint64_t loops = fold_from(walk, 0, node->child->next);
    return leave(walk, shape_fold(loops, walk_node(walk, node->child)));
}

// The value is worked out before the target is bound.
static uint64_t walk_assignment(Walk *walk, const Node *node) {
    uint64_t rest = fold_from(walk, 0, node->child->next);
    bool only_declares = node->kind == NODE_ANNOTATED && node_child(node, 2)->kind == NODE_ABSENT;
    return only_declares ? rest : shape_fold(rest, walk_node(walk, node->child));
}

static uint64_t walk_for(Walk *walk, const Node *node) {
    uint64_t shape = shape_fold(0, walk_node(walk, node_child(node, 1)));
    enter(walk, SCOPE_BLOCK);
    shape = shape_fold(shape, walk_node(walk, node->child));
    return leave(walk, fold_from(walk, shape, node_child(node, 2)));
}

static uint64_t walk_parts(Walk *walk, const Node *node) {
    switch (node->kind) {
    case NODE_NAME:
        return node->is_target ? bind_name(walk, node->name) : read_name(walk, node->name)->code;
    case NODE_ATTRIBUTE:
        return walk_attribute(walk, node);
    case NODE_CALL:
        return walk_call(walk, node);
    case NODE_ASSIGN:
    case NODE_ANNOTATED:
        return walk_assignment(walk, node);
    case NODE_BLOCK:
        enter(walk, SCOPE_BLOCK);
        return leave(walk, fold_from(walk, 0, node->child));
    case NODE_FOR:
        return walk_for(walk, node);
    case NODE_FUNCTION:
    case NODE_CLASS:
        return walk_definition(walk, node);
    case NODE_COMPREHENSION:
        return walk_comprehension(walk, node);
    default:
        if (node->child && node->child->kind == NODE_PARAMETERS) {
            return walk_function(walk, 0, node->child);
        }
        return shape_is_literal(node) ? shape_of_literal(node) : fold_from(walk, 0, node->child);
    }
}

static uint64_t walk_node(Walk *walk, const Node *node) {
    return walk_parts(walk, node) ^ shape_of_head(node);
}

uint64_t shape_by_scope(const Node *tree, Arena *arena) {
    Walk walk = {.arena = arena};
    enter(&walk, SCOPE_FUNCTION);
    walk.module = walk.scope;
    return fold_from(&walk, 0, tree->child);
}
