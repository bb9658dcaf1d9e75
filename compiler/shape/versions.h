// What the versions of the shape share. Every number here is frozen: a new kind of node or token
// gets a new code, and none is ever used again.
#pragma once

#include "compiler/syntax/ast.h"

extern const uint8_t SHAPE_NODE_CODES[UINT8_MAX + 1];
extern const uint8_t SHAPE_TOKEN_CODES[TOKEN_KIND_COUNT];
extern const uint8_t SHAPE_NUMBER_CODES[];

typedef struct ShapeVariable ShapeVariable;

// What a walk knows of a name. The entries form a trie, by a hash of the name's address.
typedef struct ShapeEntry {
    const Name *name;
    uint64_t number;         // version 1
    ShapeVariable *variable; // version 2
    struct ShapeEntry *branches[4];
} ShapeEntry;

uint64_t shape_by_spelling(const Node *tree, Arena *arena);
uint64_t shape_by_scope(const Node *tree, Arena *arena);

// Zeroed if the name is new.
ShapeEntry *shape_entry(ShapeEntry **table, const Name *name, Arena *arena);

// Whether it is one of Python's names that say what a kernel does.
bool shape_is_builtin(Str name);

static inline uint64_t shape_fold(uint64_t parent, uint64_t child) {
    uint64_t mixed =
        (parent * UINT64_C(0x9e3779b97f4a7c15) + child + 1) * UINT64_C(0xd6e8feb86659fd93);
    return mixed ^ mixed >> 29;
}

// Of the node's kind and operators. A minus sign is part of a number's value.
static inline uint64_t shape_of_head(const Node *node) {
    const Node *head = node_is_negative_literal(node) ? node->child : node;
    return (uint64_t)(SHAPE_NODE_CODES[head->kind] | SHAPE_TOKEN_CODES[head->op] << 8 |
                      SHAPE_TOKEN_CODES[node->relation] << 16)
           << 40;
}

static inline bool shape_is_literal(const Node *node) {
    return node_is_literal(node) || node_is_negative_literal(node);
}

static inline uint64_t shape_of_literal(const Node *node) {
    const Node *value = node->kind == NODE_UNARY ? node->child : node;
    return value->kind == NODE_NUMBER ? SHAPE_NUMBER_CODES[value->number->kind] : 0;
}
