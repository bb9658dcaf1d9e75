// Lowers expressions: names, literals and operators here, the rest in call.c and access.c.
#pragma once

#include "compiler/lower/lowering.h"

// Whatever the expression gives, which need not be a variable.
Value *expression_lower(Lowering *lowering, const Node *node);

// A call whose results are unpacked into that many names.
Value *expression_call(Lowering *lowering, const Node *node, size_t expected_results);

// Refuses anything but a variable.
Value *expression_variable(Lowering *lowering, const Node *node);
Value *expression_require_variable(Lowering *lowering, const Node *node, Value *value);

// The variables of all the children of a node.
Values expression_children(Lowering *lowering, const Node *parent);

// What a name or dotted name stands for outside the function, or NULL if it begins with a local.
// It may also begin with `type(x)`, in which case `x` is lowered.
const Object *expression_static(Lowering *lowering, const Node *node);

static inline bool expression_is_type_of(const Node *node) {
    return node->kind == NODE_CALL && node->child->kind == NODE_NAME &&
           str_is(node->child->name->text, "type");
}

// Whether the node is a call of `wp.static`.
bool expression_is_static_call(Lowering *lowering, const Node *node);

// The constant or function that such a call gives.
Value *expression_static_call(Lowering *lowering, const Node *node);

// A module's object, used as a value: a constant gets a variable.
Value *expression_from_object(Lowering *lowering, const Node *node, const Object *object);

Value *expression_tuple(Lowering *lowering, const Node *node, Values elements);
