#include "compiler/module/module.h"

void module_count_definition(Module *module, const Node *node) {
    if (++module->definition_count > MODULE_MAX_DEFINITIONS) {
        source_unsupported(module->source, node->offset, "more than %d definitions in one file",
                           MODULE_MAX_DEFINITIONS);
    }
}

Type module_tuple_type(Module *module, const Node *node, const Type *elements, size_t count) {
    Type type = {.kind = TYPE_TUPLE};
    for (; type.detail < module->tuples->length / sizeof(TupleType); type.detail++) {
        TupleType known = module_tuple(module, type);
        if (known.count == count && memcmp(known.elements, elements, count * sizeof(Type)) == 0) {
            return type;
        }
    }
    module_count_definition(module, node);
    for (size_t i = 0; i < count; i++) {
        if (!type_is_numeric(elements[i]) && !type_is(elements[i], TYPE_STRUCT)) {
            source_unsupported(module->source, node->offset,
                               "a tuple that holds an array or a tuple");
        }
    }
    TupleType tuple = {elements, count};
    buffer_append(module->tuples, (Str){(const char *)&tuple, sizeof tuple});
    return type;
}

Type module_tile_type(Module *module, const Node *node, Tile tile) {
    Type type = layouts_add_tile(&module->layouts, module->arena, module->target, tile);
    if (type.kind == TYPE_VOID) {
        source_unsupported(module->source, node->offset, "more than %d tiles", LAYOUT_MAX_TILES);
    }
    return type;
}

const Object *module_object(Module *module, Object object) {
    return memcpy(arena_take(module->arena, sizeof object), &object, sizeof object);
}

const Object *object_unknown(void) {
    static const Object UNKNOWN = {.kind = OBJECT_UNKNOWN};
    return &UNKNOWN;
}

const Object *object_host(void) {
    static const Object HOST = {.kind = OBJECT_HOST};
    return &HOST;
}

Constant constant_plain(Number number) {
    static const Type TYPES[] = {[NUMBER_BOOL] = {.kind = TYPE_SCALAR, .scalar = SCALAR_BOOL},
                                 [NUMBER_INT] = {.kind = TYPE_SCALAR, .scalar = SCALAR_INT32},
                                 [NUMBER_FLOAT] = {.kind = TYPE_SCALAR, .scalar = SCALAR_FLOAT32}};
    return (Constant){.type = TYPES[number.kind], .is_plain = true, .number = number};
}

static const char *construct_name(const Node *node) {
    switch (node->kind) {
    case NODE_LIST:
        return "a list (use a vector, such as wp.vec3)";
    case NODE_DICTIONARY:
        return "a dictionary or set";
    case NODE_COMPREHENSION:
        return "a comprehension";
    case NODE_ANNOTATED:
        return "an annotated assignment (write `x = float(0.0)`)";
    case NODE_CLASS:
        return "a class";
    case NODE_IMPORT:
    case NODE_IMPORT_FROM:
        return "an import";
    case NODE_GLOBAL:
        return "'global'";
    case NODE_NONE:
        return "None";
    case NODE_STARRED:
        return "unpacking with a star";
    case NODE_OTHER_STATEMENT:
    case NODE_OTHER_EXPRESSION:
        return node->text->data;
    default:
        return "this construct";
    }
}

void module_reject_construct(const Module *module, const Node *node) {
    if (node->kind == NODE_FUNCTION) {
        source_unsupported(module->source, node->offset, "a function inside a kernel or function");
    }
    source_reject(module->source, node->offset, "Warp does not allow %s in a kernel or function",
                  construct_name(node));
}

const char *module_describe(const Module *module, const Node *node) {
    const Node *root = node->kind == NODE_CALL || node->kind == NODE_SUBSCRIPT ? node->child : node;
    if (root->kind != NODE_NAME && root->kind != NODE_ATTRIBUTE) {
        return "this";
    }
    bool is_dotted = root->kind == NODE_ATTRIBUTE && root->child->kind == NODE_NAME;
    Str owner = is_dotted ? root->child->name->text : STR("");
    buffer_clear(module->scratch);
    buffer_printf(module->scratch, "'%.*s%s%.*s%s'", STR_ARGS(owner), is_dotted ? "." : "",
                  STR_ARGS(root->name->text),
                  root == node              ? ""
                  : node->kind == NODE_CALL ? "(...)"
                                            : "[...]");
    return arena_copy(module->arena, buffer_text(module->scratch)).data;
}

void module_reject_object(const Module *module, const Node *node, const Object *object,
                          const char *wanted) {
    const char *name = module_describe(module, node);
    if (!object) {
        source_reject(module->source, node->offset, "%s is not defined", name);
    }
    if (object->kind == OBJECT_UNKNOWN) {
        source_unsupported(module->source, node->offset,
                           "%s depends on host code or on another module, and farm runs neither",
                           name);
    }
    if (object->kind == OBJECT_UNSUPPORTED) {
        source_unsupported(module->source, node->offset, "%s: %s", name, object->feature);
    }
    source_reject(module->source, node->offset, "%s is not %s", name, wanted);
}
