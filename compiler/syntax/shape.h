// The fingerprint of a syntax tree with its names numbered, and with literal values, comments and
// docstrings erased. Two programs have one shape if they differ only in such things.
//
// The parser folds each node's shape into its parent's, so no walk is needed. Shapes are stored in
// datasets and decide their splits: what is hashed here, including the numbers of the node and
// token kinds, is part of the generator's version.
#pragma once

#include "compiler/syntax/ast.h"

static inline uint64_t shape_of_head(const Node *node) {
    return (uint64_t)(node->kind | node->op << 8 | node->relation << 16) << 40;
}

// Of a node that is complete.
static inline uint64_t shape_of(const Node *node) {
    return node->shape ^ shape_of_head(node);
}

static inline uint64_t shape_fold(uint64_t parent, uint64_t child) {
    uint64_t mixed =
        (parent * UINT64_C(0x9e3779b97f4a7c15) + child + 1) * UINT64_C(0xd6e8feb86659fd93);
    return mixed ^ mixed >> 29;
}

// Numbers the names in order of appearance. `count` is how many have been numbered.
static inline uint64_t shape_of_name(Name *name, uint32_t *count) {
    bool is_new = name->shape_number == 0;
    *count += is_new;
    name->shape_number |= *count & (0U - is_new);
    return name->shape_number;
}

// What follows `wp.` says what a program does, so it is kept.
static inline uint64_t shape_of_attribute(const Node *node, uint32_t *count) {
    bool is_warps = node->child->kind == NODE_NAME && node->child->name->is_wp;
    return is_warps ? node->name->hash | NAME_IS_KEPT : shape_of_name(node->name, count);
}
