#include "compiler/module/dotted.h"

#include "compiler/module/class.h"
#include "compiler/module/library.h"

static bool is_path(const Node *node) {
    return node->kind == NODE_NAME || node->kind == NODE_ATTRIBUTE;
}

// The first attribute of something that is not a name, as in `a[i].x`, can count as a beginning.
static bool begins_path(const Node *node) {
    return node->kind == NODE_NAME || !is_path(node->child);
}

Name *dotted_root(const Module *module, const Node *node) {
    if (!is_path(node)) {
        return NULL;
    }
    while (!begins_path(node)) {
        node = node->child;
    }
    return node->kind == NODE_NAME || !module->target->paths_start_at_names ? node->name : NULL;
}

static const Object *resolve_root(Module *module, Name *name) {
    return name->global ? name->global : library_bare_meaning(module, name);
}

static bool is_any_of(Str name, const char *const *words) {
    while (*words && !str_is(name, *words)) {
        words++;
    }
    return *words != NULL;
}

static const Object *constant_member(Module *module, const Constant *constant, Str name) {
    static const char *const OF_NUMBERS[] = {"value", "real", "imag", NULL};
    const char *component = name.length == 1 ? strchr("xyzw", name.data[0]) : NULL;
    size_t index = component ? (size_t)(name.data[0] == 'w' ? 3 : name.data[0] - 'x') : 0;
    Type type = constant->type;
    if (!component || type.kind == TYPE_MATRIX || index >= type.rows) {
        return is_any_of(name, OF_NUMBERS) ? object_unknown() : NULL;
    }
    if (type.scalar != SCALAR_FLOAT32 && type.scalar != SCALAR_INT32) {
        return object_unknown();
    }
    return module_object(module, (Object){.kind = OBJECT_CONSTANT,
                                          .constant = constant_plain(constant->elements[index])});
}

// NULL if the owner has no such attribute.
static const Object *member(Module *module, const Object *owner, Name *name) {
    static const char *const NUMBERS_OF_ARRAYS[] = {"size",   "ndim",     "ptr", "capacity",
                                                    "nbytes", "itemsize", NULL};
    switch (owner->kind) {
    case OBJECT_LIBRARY:
        return library_member(module, owner->library, name);
    case OBJECT_CONSTANT:
        return constant_member(module, &owner->constant, name->text);
    case OBJECT_CLASS:
        return class_member(owner, name);
    case OBJECT_ENUMERATOR:
        return str_is(name->text, "value")
                   ? module_object(module,
                                   (Object){.kind = OBJECT_CONSTANT, .constant = owner->constant})
                   : object_unknown();
    case OBJECT_HOST:
        return is_any_of(name->text, NUMBERS_OF_ARRAYS) ? object_unknown() : NULL;
    default:
        return NULL;
    }
}

static OUT_OF_LINE const Object *resolve(Module *module, const Node *node, bool is_last) {
    if (begins_path(node)) {
        return resolve_root(module, node->name);
    }
    const Object *owner = resolve(module, node->child, false);
    if (!owner || owner->kind == OBJECT_UNKNOWN) {
        return owner;
    }
    const Object *found = member(module, owner, node->name);
    return found || (!is_last && module->target->paths_start_at_names) ? found : owner;
}

const Object *dotted_resolve(Module *module, const Node *node) {
    if (dotted_is_into_library(node)) {
        const Object *library = node->child->name->global;
        const Object *found = library_member(module, library->library, node->name);
        return found ? found : library;
    }
    return resolve(module, node, true);
}

void dotted_append(Buffer *out, const Node *node) {
    if (!begins_path(node)) {
        dotted_append(out, node->child);
        buffer_append_char(out, '.');
    }
    buffer_append(out, node->name->text);
}
