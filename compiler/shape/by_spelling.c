// Version 1, which the datasets of generator 1 store. It numbers names by their spelling, in the
// order in which they are written, and so tells a name that two functions use from two names.
#include "compiler/shape/versions.h"

#include <endian.h>

enum { HEAD_BYTES = 16, KEPT_BIT = 1 << 30 };

// A record stands after `import warp as wp`, whose first name the tree does not hold.
enum { WARP_NUMBER = 1 };

typedef struct {
    Arena *arena;
    ShapeEntry *names;
    uint64_t name_count;
} Walk;

static uint64_t walk_node(Walk *walk, const Node *node);

static uint64_t code_of_text(Str text) {
    uint64_t head[2] = {0};
    memcpy(head, text.data, text.length < HEAD_BYTES ? text.length : HEAD_BYTES);
    uint32_t rest = 0;
    for (size_t i = 0; text.length > HEAD_BYTES && i < text.length; i++) {
        rest = rest * 33 + (unsigned char)text.data[i];
    }
    uint64_t low = le64toh(head[0]) * UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = ((low ^ low >> 32) + le64toh(head[1]) + rest) * UINT64_C(0xd6e8feb86659fd93);
    return hash >> 32 | KEPT_BIT;
}

static uint64_t code_of_name(Walk *walk, const Name *name) {
    ShapeEntry *entry = shape_entry(&walk->names, name, walk->arena);
    if (entry->number == 0) {
        bool is_kept = str_is(name->text, "wp") || shape_is_builtin(name->text);
        entry->number = is_kept                      ? code_of_text(name->text)
                        : str_is(name->text, "warp") ? WARP_NUMBER
                                                     : ++walk->name_count;
    }
    return entry->number;
}

static uint64_t fold_children(Walk *walk, uint64_t shape, const Node *node) {
    FOR_EACH_CHILD(child, node) {
        shape = node_is_docstring(child) ? shape : shape_fold(shape, walk_node(walk, child));
    }
    return shape;
}

static uint64_t walk_definition(Walk *walk, const Node *node) {
    uint64_t decorators = walk_node(walk, node_child(node, 2));
    uint64_t shape = code_of_name(walk, node->definition->name);
    shape = shape_fold(shape, walk_node(walk, node->child));
    bool is_class = node->kind == NODE_CLASS;
    uint64_t result = is_class ? 0 : walk_node(walk, node_child(node, 3));
    shape = shape_fold(shape_fold(shape, walk_node(walk, node_child(node, 1))), decorators);
    return is_class ? shape : shape_fold(shape, result);
}

static uint64_t walk_conditional(Walk *walk, const Node *node) {
    uint64_t if_true = walk_node(walk, node_child(node, 1));
    uint64_t shape = shape_fold(shape_fold(0, walk_node(walk, node->child)), if_true);
    return shape_fold(shape, walk_node(walk, node_child(node, 2)));
}

// An attribute or a keyword argument.
static uint64_t walk_named(Walk *walk, const Node *node) {
    uint64_t shape = fold_children(walk, 0, node);
    bool is_warps = node->kind == NODE_ATTRIBUTE && node->child->kind == NODE_NAME &&
                    str_is(node->child->name->text, "wp");
    return shape ^ (is_warps ? code_of_text(node->name->text) : code_of_name(walk, node->name));
}

static uint64_t walk_parts(Walk *walk, const Node *node) {
    switch (node->kind) {
    case NODE_NAME:
        return code_of_name(walk, node->name);
    case NODE_ATTRIBUTE:
    case NODE_KEYWORD:
        return walk_named(walk, node);
    case NODE_PARAMETER:
        return fold_children(walk, node->name ? code_of_name(walk, node->name) : 0, node);
    case NODE_FUNCTION:
    case NODE_CLASS:
        return walk_definition(walk, node);
    case NODE_CONDITIONAL:
        return walk_conditional(walk, node);
    default:
        return shape_is_literal(node) ? shape_of_literal(node) : fold_children(walk, 0, node);
    }
}

static uint64_t walk_node(Walk *walk, const Node *node) {
    return walk_parts(walk, node) ^ shape_of_head(node);
}

uint64_t shape_by_spelling(const Node *tree, Arena *arena) {
    return walk_node(&(Walk){.arena = arena, .name_count = WARP_NUMBER}, tree);
}
