#include "worker/compiler/syntax/shape.h"

#include "common/memory.h"

#include <xxhash.h>

// Shapes are stored in datasets and decide their splits. What is hashed here, including the
// numbers of the node and token kinds, is therefore part of the generator's version.

enum { KEPT = 1 << 30, END_OF_CHILDREN = 0xff };

typedef struct {
    Buffer *bytes;
    uint32_t name_count;
} Walk;

// The names that say what a program does, whoever wrote it.
static bool is_kept(Str name) {
    static const Str KEPT_NAMES[] = {STR_INIT("wp"),   STR_INIT("float"), STR_INIT("int"),
                                     STR_INIT("bool"), STR_INIT("range"), STR_INIT("min"),
                                     STR_INIT("max"),  STR_INIT("abs"),   STR_INIT("len")};
    for (size_t i = 0; name.length <= 5 && i < COUNT_OF(KEPT_NAMES); i++) {
        if (name.data[0] == KEPT_NAMES[i].data[0] && str_equal(name, KEPT_NAMES[i])) {
            return true;
        }
    }
    return false;
}

static uint32_t number_name(Walk *walk, Name *name) {
    if (name->shape_number == 0) {
        name->shape_number = is_kept(name->text) ? name->hash | KEPT : ++walk->name_count;
    }
    return name->shape_number;
}

static uint32_t detail_of(Walk *walk, const Node *node) {
    switch (node->kind) {
    case NODE_ATTRIBUTE:
        if (node->child->kind == NODE_NAME && str_equal(node->child->name->text, STR("wp"))) {
            return node->name->hash | KEPT;
        }
        return number_name(walk, node->name);
    case NODE_NAME:
    case NODE_KEYWORD:
    case NODE_PARAMETER:
        return node->name ? number_name(walk, node->name) : 0;
    case NODE_FUNCTION:
    case NODE_CLASS:
        return number_name(walk, node->definition->name);
    case NODE_NUMBER:
        return node->number->kind;
    default:
        return 0;
    }
}

static void walk_node(Walk *walk, const Node *node) {
    uint8_t relation = node->relation;
    node = node_is_negative_literal(node) ? node->child : node;
    uint32_t detail = detail_of(walk, node);
    const uint8_t head[] = {node->kind,  node->op,     relation,    detail,
                            detail >> 8, detail >> 16, detail >> 24};
    buffer_append(walk->bytes, (Str){(const char *)head, sizeof head});
    if (node->kind != NODE_STRING) {
        FOR_EACH_CHILD(child, node) {
            if (!node_is_docstring(child)) {
                walk_node(walk, child);
            }
        }
    }
    buffer_append_char(walk->bytes, (char)END_OF_CHILDREN);
}

uint64_t shape_of(const Node *module, Buffer *scratch) {
    buffer_clear(scratch);
    walk_node(&(Walk){.bytes = scratch}, module);
    return XXH3_64bits(scratch->data, scratch->length);
}
