#include "compiler/module/dotted.h"

#include "compiler/host/import.h"
#include "compiler/module/library.h"

static bool is_path(const Node *node) {
    return node->kind == NODE_NAME || node->kind == NODE_ATTRIBUTE;
}

// The first attribute of something that is not a name, as in `a[i].x`, can count as a beginning.
static bool begins_path(const Node *node) {
    return node->kind == NODE_NAME || !is_path(node->child);
}

const Name *dotted_root(const Program *program, const Node *node) {
    if (!is_path(node)) {
        return NULL;
    }
    while (!begins_path(node)) {
        node = node->child;
    }
    return node->kind == NODE_NAME || !program->target->paths_start_at_names ? node->name : NULL;
}

static const Object *constant_member(Program *program, const Constant *constant, Str name) {
    const char *component = name.length == 1 ? strchr("xyzw", name.data[0]) : NULL;
    size_t index = component ? (size_t)(name.data[0] == 'w' ? 3 : name.data[0] - 'x') : 0;
    Type type = constant->type;
    if (type.kind == TYPE_TRANSFORM && str_is_listed(name, " p q ")) {
        bool is_rotation = name.data[0] == 'q';
        return object_constant(
            program,
            (Constant){is_rotation ? type_quaternion(type.scalar) : type_vector(type.scalar, 3),
                       .elements = constant->elements + (is_rotation ? 3 : 0)});
    }
    if (!component || type.kind == TYPE_MATRIX || index >= type.rows) {
        return str_is_listed(name,
                             constant->is_plain ? " real imag numerator denominator " : " value ")
                   ? object_unknown()
                   : NULL;
    }
    if (type.scalar != SCALAR_FLOAT32 && type.scalar != SCALAR_INT32) {
        return object_unknown();
    }
    return object_number(program, constant->elements[index]);
}

// Python finds a class's own members, and Warp's `_length_` and its like, on a type.
static const Object *type_member(Program *program, const Object *owner, const Name *name) {
    const Object *member =
        owner->definition ? environment_own(owner->definition->members, name) : NULL;
    if (member) {
        return member;
    }
    if (type_is_array(owner->type) && str_is(name->text, "dtype")) {
        return object_type(program, type_element(owner->type), SPELLED_IN_WARP);
    }
    return name->text.data[0] == '_' || type_is_array(owner->type) ? object_unknown() : NULL;
}

// A method or a property is bound, or run, when it is looked up.
static const Object *instance_member(const Object *owner, const Name *name) {
    const Object *member = environment_find(owner->attributes, name);
    member = member ? member : class_member(owner->made_by, name);
    return !member || member->kind == OBJECT_CLOSURE ? object_unknown() : member;
}

const Object *dotted_member(Program *program, const Object *owner, const Name *name) {
    switch (owner->kind) {
    case OBJECT_LIBRARY:
        return library_member(program, owner->library, name);
    case OBJECT_MODULE:
        return import_member(program, owner->module, name);
    case OBJECT_CONSTANT:
        return constant_member(program, &owner->constant, name->text);
    case OBJECT_CLASS:
        return class_member(owner->definition, name);
    case OBJECT_TYPE:
        return type_member(program, owner, name);
    case OBJECT_INSTANCE:
        return instance_member(owner, name);
    case OBJECT_ENUMERATOR:
        return str_is(name->text, "value") ? object_constant(program, owner->constant)
                                           : object_unknown();
    case OBJECT_HOST:
        return str_is_listed(name->text, " size ndim ptr capacity nbytes itemsize ")
                   ? object_unknown()
                   : NULL;
    case OBJECT_UNKNOWN:
        return import_unknown_member(program, owner, name);
    case OBJECT_FLAWED:
        return owner;
    default:
        return NULL;
    }
}

static const Object *resolve(Program *program, const Function *function, const Node *node,
                             bool is_last) {
    if (begins_path(node)) {
        const Object *found = definition_look_up(function, node->name);
        return found && found->kind != OBJECT_NONE ? found
                                                   : library_bare_meaning(program, node->name);
    }
    const Object *owner = resolve(program, function, node->child, false);
    const Object *found = owner ? dotted_member(program, owner, node->name) : NULL;
    return found || (!is_last && program->target->paths_start_at_names) ? found : owner;
}

const Object *dotted_resolve(Program *program, const Function *function, const Node *node) {
    return resolve(program, function, node, true);
}

const Object *dotted_peek(Program *program, const Function *function, const Node *node) {
    if (node->kind == NODE_NAME) {
        const Object *found = definition_look_up(function, node->name);
        return found ? found : library_meanings(program, node->name)->in_warp;
    }
    const Object *owner =
        node->child->kind == NODE_NAME ? definition_look_up(function, node->child->name) : NULL;
    return object_is(owner, OBJECT_LIBRARY) && owner->library == LIBRARY_WARP
               ? library_meanings(program, node->name)->in_warp
               : NULL;
}

void dotted_append(Buffer *out, const Node *node) {
    if (!begins_path(node)) {
        dotted_append(out, node->child);
        buffer_append_char(out, '.');
    }
    buffer_append(out, node->name->text);
}
