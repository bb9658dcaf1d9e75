#include "worker/harvest/scope.h"

// Methods that change a list, a dictionary or an array.
static const char *const MUTATORS[] = {"append",  "extend",     "insert", "update",
                                       "pop",     "remove",     "clear",  "sort",
                                       "reverse", "setdefault", "fill",   NULL};

// The settings of wp.config that bear on the generated text.
static const char *const SETTINGS[] = {"enable_backward",
                                       "max_unroll",
                                       "mode",
                                       "lineinfo",
                                       "deterministic",
                                       "default_grid_stride",
                                       "enable_vector_component_overwrites",
                                       "enable_mathdx_gemm",
                                       "enable_mathdx_solver",
                                       "enable_mathdx_fft",
                                       NULL};

static const char *const EXTENSIONS[] = {"overload", "func_grad", "func_replay", NULL};

typedef struct {
    Arena *arena;
    Scope *scope;
    const Node *statement; // of the scope itself, in which the walk is
} Indexer;

static bool is_among(Str name, const char *const *names) {
    while (*names && !str_is(name, *names)) {
        names++;
    }
    return *names != NULL;
}

Str scope_last_name(const Node *expression) {
    const Node *node = expression->kind == NODE_CALL ? expression->child : expression;
    return node->kind == NODE_NAME || node->kind == NODE_ATTRIBUTE ? node->name->text : STR("");
}

bool scope_has_decorator(const Node *definition, const char *last_name) {
    if (definition->kind != NODE_FUNCTION && definition->kind != NODE_CLASS) {
        return false;
    }
    FOR_EACH_CHILD(decorator, node_child(definition, 2)) {
        if (str_is(scope_last_name(decorator), last_name)) {
            return true;
        }
    }
    return false;
}

bool scope_is_overload(const Node *statement) {
    if (statement->kind == NODE_FUNCTION || statement->kind == NODE_CLASS) {
        return scope_has_decorator(statement, "overload");
    }
    bool is_overload =
        statement->kind == NODE_CALL && str_is(scope_last_name(statement), "overload");
    FOR_EACH_CHILD(child, statement) {
        is_overload = is_overload || scope_is_overload(child);
    }
    return is_overload;
}

static void push(Arena *arena, Statements **list, const Node *node, const Node *alias) {
    if (!*list || (*list)->node != node || alias) {
        Statements *first = ARENA_NEW(arena, Statements);
        *first = (Statements){node, alias, *list};
        *list = first;
    }
}

static Binding *binding_of(const Indexer *indexer, const Name *name) {
    void **known = table_at(&indexer->scope->bindings, name->text, indexer->arena);
    if (!*known) {
        Binding *binding = *known = ARENA_NEW(indexer->arena, Binding);
        *binding = (Binding){.name = name->text, .scope = indexer->scope};
    }
    return *known;
}

static Binding *touch(const Indexer *indexer, const Name *name) {
    Binding *binding = binding_of(indexer, name);
    push(indexer->arena, &binding->statements, indexer->statement, NULL);
    return binding;
}

static void define(const Indexer *indexer, const Name *name) {
    NodeKind kind = indexer->statement->kind;
    Binding *binding = touch(indexer, name);
    binding->is_bound = true;
    binding->is_defined |= kind != NODE_IF && kind != NODE_OTHER_STATEMENT;
}

// Notes a change to `a.b[c]` as one to `a`.
static void alter(const Indexer *indexer, const Node *place, bool assigns) {
    while (place->kind == NODE_ATTRIBUTE || place->kind == NODE_SUBSCRIPT) {
        place = place->child;
    }
    if (place->kind == NODE_NAME) {
        touch(indexer, place->name)->is_assigned |= assigns;
    }
}

static bool is_same_import(const Statements *one, const Node *statement, const Node *alias) {
    if (one->node->kind != statement->kind || one->alias->op != alias->op) {
        return false;
    }
    return statement->kind == NODE_IMPORT
               ? alias->op != TOKEN_AS || str_equal(*one->alias->text, *alias->text)
               : str_equal(*one->node->text, *statement->text) &&
                     str_equal(*one->alias->text, *alias->text);
}

// Of the imports in a `try` statement, the first is taken to succeed.
static void index_import(const Indexer *indexer, const Node *statement, const Node *alias) {
    Scope *scope = indexer->scope;
    if (alias->child->kind == NODE_ABSENT) {
        push(indexer->arena, &scope->stars, statement, alias);
        return;
    }
    if (statement->kind == NODE_IMPORT && alias->op != TOKEN_AS && str_has(*alias->text, '.')) {
        push(indexer->arena, &scope->submodules, statement, alias);
    }
    Binding *binding = binding_of(indexer, alias->child->name);
    if (!binding->import) {
        Statements *import = NULL;
        push(indexer->arena, &import, statement, alias);
        binding->import = import;
    } else if (indexer->statement->kind != NODE_OTHER_STATEMENT) {
        binding->is_ambiguous |= !is_same_import(binding->import, statement, alias);
    }
}

static const Node *module_argument(const Node *call) {
    const Node *second = call->child->next ? call->child->next->next : NULL;
    return second && second->kind == NODE_KEYWORD ? second->child : second;
}

static void index_call(const Indexer *indexer, const Node *call) {
    Str name = scope_last_name(call);
    const Node *first = call->child->next;
    if (str_is(name, "set_module_options") && module_argument(call)) {
        alter(indexer, module_argument(call), false);
    } else if (str_is(name, "set_module_options")) {
        push(indexer->arena, &indexer->scope->options, indexer->statement, NULL);
    } else if (is_among(name, EXTENSIONS) && first && first->kind == NODE_NAME) {
        touch(indexer, first->name);
    } else if (call->child->kind == NODE_ATTRIBUTE && is_among(name, MUTATORS)) {
        alter(indexer, call->child, false);
    }
}

static void index_target(const Indexer *indexer, const Node *target) {
    if (target->kind == NODE_ATTRIBUTE && str_is(scope_last_name(target->child), "config") &&
        is_among(target->name->text, SETTINGS)) {
        push(indexer->arena, &indexer->scope->options, indexer->statement, NULL);
    } else if (target->kind == NODE_ATTRIBUTE || target->kind == NODE_SUBSCRIPT) {
        alter(indexer, target, true);
    }
}

// `if __name__ == "__main__":`, whose block an import does not run.
static bool is_main_guard(const Node *node) {
    if (node->kind != NODE_IF || node->child->kind != NODE_COMPARE) {
        return false;
    }
    const Node *left = node->child->child;
    return left->next->relation == TOKEN_EQUAL && (str_is(scope_last_name(left), "__name__") ||
                                                   str_is(scope_last_name(left->next), "__name__"));
}

static void index_node(const Indexer *indexer, const Node *node) {
    if (node->kind == NODE_FUNCTION || node->kind == NODE_CLASS) {
        define(indexer, node->definition->name);
        index_node(indexer, node_child(node, 2));
    } else if (node->kind == NODE_NAME && node->is_target) {
        define(indexer, node->name);
    } else if (node->kind == NODE_CALL) {
        index_call(indexer, node);
    }
    bool is_closed = node->kind == NODE_FUNCTION || node->kind == NODE_CLASS ||
                     node->kind == NODE_COMPREHENSION || node->kind == NODE_GLOBAL ||
                     is_main_guard(node);
    for (const Node *child = is_closed ? NULL : node->child; child; child = child->next) {
        if (child->kind == NODE_ALIAS) {
            index_import(indexer, node, child);
            continue;
        }
        if ((node->kind == NODE_ASSIGN || node->kind == NODE_AUGMENTED) && child->next) {
            index_target(indexer, child);
        }
        index_node(indexer, child);
    }
}

static Scope *create(Project *project, Scope header, const Node *block) {
    Indexer indexer = {.arena = project_arena(project)};
    indexer.scope = ARENA_NEW(indexer.arena, Scope);
    *indexer.scope = header;
    const Node *parameters = header.kind == SCOPE_FUNCTION ? header.owner->child->child : NULL;
    for (const Node *parameter = parameters; parameter; parameter = parameter->next) {
        if (parameter->name) {
            binding_of(&indexer, parameter->name)->is_parameter = true;
        }
    }
    FOR_EACH_CHILD(statement, block) {
        indexer.statement = statement;
        index_node(&indexer, statement);
    }
    return indexer.scope;
}

Scope *scope_of_file(Project *project, PythonFile *file) {
    if (!file->scope) {
        file->scope = create(project, (Scope){.kind = SCOPE_FILE, .file = file}, file->tree);
    }
    return file->scope;
}

Scope *scope_of_block(Project *project, Scope *outer, const Node *owner, const Node *block) {
    void **known = table_at(&outer->blocks, (Str){(const char *)&block, sizeof(void *)},
                            project_arena(project));
    if (!*known) {
        ScopeKind kind = owner->kind == NODE_FUNCTION ? SCOPE_FUNCTION
                         : owner->kind == NODE_CLASS  ? SCOPE_CLASS
                                                      : SCOPE_BLOCK;
        *known = create(project, (Scope){kind, outer, outer->file, .owner = owner}, block);
    }
    return *known;
}
