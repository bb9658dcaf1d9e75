#include "worker/harvest/meaning.h"

#include "common/error.h"
#include "common/memory.h"
#include "common/path.h"

// Of imports that are followed for one name. It bounds the recursion.
enum { MAX_STEPS = 2000 };

typedef struct {
    Project *project;
    unsigned steps;
} Resolver;

static Meaning in_scope(Resolver *resolver, Scope *scope, Str name);
static Meaning of_chain(Resolver *resolver, Scope *scope, Chain chain, bool sees_class);

static bool is_under(Str dotted, const char *module) {
    Str start = str_from(module);
    return str_starts_with(dotted, start) &&
           (dotted.length == start.length || dotted.data[start.length] == '.');
}

// None of these reads or changes anything outside the process.
bool meaning_is_library(Str dotted) {
    static const char *const LIBRARIES[] = {
        "warp",     "numpy",     "math",      "enum",        "typing",      "types", "ctypes",
        "operator", "functools", "itertools", "collections", "dataclasses", "abc",   "builtins"};
    bool is_library = false;
    for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++) {
        is_library |= is_under(dotted, LIBRARIES[i]);
    }
    return is_library && !is_under(dotted, "warp.examples") && !is_under(dotted, "warp.tests");
}

Str meaning_join(Project *project, Str path, Str name) {
    Path joined = path_format("%.*s.%.*s", STR_ARGS(path), STR_ARGS(name));
    return arena_copy(project_arena(project), str_from(joined.text));
}

static Meaning unclear(Resolver *resolver, Str name, const char *why) {
    Error reason;
    error_set(&reason, "'%.*s' %s", STR_ARGS(name), why);
    return (Meaning){MEANING_UNCLEAR, .text = arena_copy(project_arena(resolver->project),
                                                         str_from(reason.message))};
}

static Meaning module_named(Resolver *resolver, const PythonFile *importer, Str dotted) {
    if (meaning_is_library(dotted)) {
        return (Meaning){MEANING_LIBRARY, dotted, .is_module = true};
    }
    Str module = project_import(resolver->project, importer, dotted);
    return module.length > 0 ? (Meaning){MEANING_MODULE, .text = module}
                             : (Meaning){MEANING_FOREIGN, .text = dotted};
}

static Meaning member_of_module(Resolver *resolver, Str module, Str name) {
    PythonFile *file = project_module_file(resolver->project, module);
    Meaning meaning = {.kind = MEANING_NONE};
    if (file && file->tree) {
        meaning = in_scope(resolver, scope_of_file(resolver->project, file), name);
    }
    Str submodule =
        meaning.kind == MEANING_NONE ? project_submodule(resolver->project, module, name) : STR("");
    if (submodule.length > 0) {
        return (Meaning){MEANING_MODULE, .text = submodule};
    }
    if (file && !file->tree) {
        Error why;
        error_set(&why, "comes from %s, which cannot be read: %s", path_base_name(file->path.data),
                  file->fault);
        return unclear(resolver, name, why.message);
    }
    return meaning;
}

static Meaning member_of(Resolver *resolver, Meaning module, Str name) {
    if (module.kind != MEANING_MODULE) {
        module.text = meaning_join(resolver->project, module.text, name);
        module.is_module = false;
        return module;
    }
    Meaning member = member_of_module(resolver, module.text, name);
    return member.kind == MEANING_NONE
               ? unclear(resolver, name, "is not defined in the module that it is taken from")
               : member;
}

static Meaning imported(Resolver *resolver, const Binding *binding) {
    const Node *statement = binding->import->node;
    const Node *alias = binding->import->alias;
    const PythonFile *file = binding->scope->file;
    if (statement->kind == NODE_IMPORT) {
        return module_named(resolver, file, alias->op == TOKEN_AS ? *alias->text : binding->name);
    }
    return member_of(resolver, module_named(resolver, file, *statement->text), *alias->text);
}

// `from . import a` in a package's own file leads back to its binding, and means the submodule.
static Meaning of_binding(Resolver *resolver, Binding *binding) {
    if (!binding->import) {
        return (Meaning){MEANING_BINDING, .binding = binding};
    }
    if (binding->is_defined || binding->is_ambiguous) {
        return unclear(resolver, binding->name, "is imported, and also bound to something else");
    }
    if (binding->is_being_resolved) {
        return (Meaning){.kind = MEANING_NONE};
    }
    binding->is_being_resolved = true;
    Meaning meaning = imported(resolver, binding);
    binding->is_being_resolved = false;
    bool is_own = meaning.kind == MEANING_BINDING || meaning.kind == MEANING_MODULE;
    return is_own && binding->is_assigned
               ? unclear(resolver, binding->name, "is changed by a file that imports it")
               : meaning;
}

static Meaning through_stars(Resolver *resolver, Scope *scope, Str name) {
    Meaning meaning = {.kind = MEANING_NONE};
    if (scope->is_being_searched || name.data[0] == '_') {
        return meaning;
    }
    scope->is_being_searched = true;
    for (const Statements *star = scope->stars; star && meaning.kind == MEANING_NONE;
         star = star->next) {
        Meaning module = module_named(resolver, scope->file, *star->node->text);
        PythonFile *file = module.kind == MEANING_MODULE
                               ? project_module_file(resolver->project, module.text)
                               : NULL;
        if (file && file->tree) {
            meaning = in_scope(resolver, scope_of_file(resolver->project, file), name);
        }
    }
    scope->is_being_searched = false;
    return meaning;
}

// A name that is only changed in a scope, as by `a.b = 1`, is bound in one around it.
static bool binds(const Binding *binding) {
    return binding && (binding->is_bound || binding->import || binding->is_parameter);
}

static Meaning in_scope(Resolver *resolver, Scope *scope, Str name) {
    if (++resolver->steps > MAX_STEPS) {
        return unclear(resolver, name, "comes through too many imports");
    }
    Binding *binding = table_get(scope->bindings, name);
    return binds(binding) ? of_binding(resolver, binding) : through_stars(resolver, scope, name);
}

static Meaning of_name(Resolver *resolver, Scope *scope, Str name, bool sees_class) {
    Meaning meaning = {.kind = MEANING_NONE};
    for (; scope && meaning.kind == MEANING_NONE; scope = scope->outer) {
        if (scope->kind != SCOPE_CLASS || sees_class) {
            meaning = in_scope(resolver, scope, name);
        }
        sees_class &= scope->kind == SCOPE_BLOCK;
    }
    meaning.length = 1;
    return meaning;
}

// Classes

// The meaning of the name with which `a.b` or `a.b(...)` begins.
static Meaning of_start(Resolver *resolver, Scope *scope, const Node *node) {
    while (node->kind == NODE_CALL || node->kind == NODE_ATTRIBUTE) {
        node = node->child;
    }
    return node->kind == NODE_NAME ? of_chain(resolver, scope, span_chain(scope->file, node), true)
                                   : (Meaning){.kind = MEANING_NONE};
}

static bool has_from(Resolver *resolver, Scope *scope, const Node *list, const char *library) {
    FOR_EACH_CHILD(item, list) {
        Meaning meaning = of_start(resolver, scope, item);
        if (meaning.kind == MEANING_LIBRARY && is_under(meaning.text, library)) {
            return true;
        }
    }
    return false;
}

static bool is_for_warp(Resolver *resolver, Scope *scope, const Node *definition) {
    return has_from(resolver, scope, node_child(definition, 2), "warp") ||
           scope_has_decorator(definition, "func") || scope_has_decorator(definition, "kernel") ||
           scope_has_decorator(definition, "struct");
}

static bool is_host_method(Resolver *resolver, Scope *scope, const Node *member) {
    if (member->kind != NODE_FUNCTION) {
        return false;
    }
    Str name = member->definition->name->text;
    return !str_is(name, "__new__") && !str_is(name, "_generate_next_value_") &&
           !is_for_warp(resolver, scope, member);
}

// The scope of a class that has methods and is no struct, enumeration or vector; otherwise NULL. A
// kernel takes what it needs out of such a class, as out of a module.
static Scope *as_host_class(Resolver *resolver, const Binding *binding) {
    Scope *scope = binding->scope;
    const Statements *only = binding->statements;
    if (!only || only->next || only->node->kind != NODE_CLASS) {
        return NULL;
    }
    const Node *body = node_child(only->node, 1);
    bool has_methods = false;
    FOR_EACH_CHILD(member, body) {
        has_methods |= member->kind == NODE_FUNCTION;
    }
    bool is_host = has_methods && !is_for_warp(resolver, scope, only->node) &&
                   !has_from(resolver, scope, only->node->child, "enum") &&
                   !has_from(resolver, scope, only->node->child, "warp");
    return is_host ? scope_of_block(resolver->project, scope, only->node, body) : NULL;
}

static Meaning of_chain(Resolver *resolver, Scope *scope, Chain chain, bool sees_class) {
    Meaning meaning = of_name(resolver, scope, chain_name(chain, 0), sees_class);
    for (size_t length = 1; length < chain.length; length++) {
        Str name = chain_name(chain, length);
        Scope *members =
            meaning.kind == MEANING_BINDING ? as_host_class(resolver, meaning.binding) : NULL;
        if (meaning.kind == MEANING_MODULE) {
            meaning = member_of(resolver, meaning, name);
        } else if (members && binds(table_get(members->bindings, name))) {
            meaning = in_scope(resolver, members, name);
        } else {
            break;
        }
        meaning.length = length + 1;
    }
    return meaning;
}

Meaning meaning_of_name(Project *project, Scope *scope, Str name, bool sees_class) {
    return of_name(&(Resolver){project, 0}, scope, name, sees_class);
}

Meaning meaning_of_chain(Project *project, Scope *scope, Chain chain, bool sees_class) {
    return of_chain(&(Resolver){project, 0}, scope, chain, sees_class);
}

bool meaning_is_host_method(Project *project, Scope *scope, const Node *member) {
    return is_host_method(&(Resolver){project, 0}, scope, member);
}
