// `wp.adjoint[x]`, by which a custom gradient reads and writes the adjoint of an argument.
#pragma once

#include "compiler/lower/lowering.h"

// Whether the node has that form.
static inline bool adjoint_is_named(const Node *node) {
    return node->kind == NODE_SUBSCRIPT && node->child->kind == NODE_ATTRIBUTE &&
           str_is(node->child->name->text, "adjoint");
}

Value *adjoint_read(Lowering *lowering, const Node *node);
void adjoint_write(Lowering *lowering, const Node *node, const Value *value);
