// Unary, binary and comparison operators.
#pragma once

#include "compiler/lower/lowering.h"

Value *operator_unary(Lowering *lowering, const Node *node);
Value *operator_compare(Lowering *lowering, const Node *node);

// Both take the operator from the node, which may also be an augmented assignment.
Value *operator_binary(Lowering *lowering, const Node *node);
Value *operator_apply(Lowering *lowering, const Node *node, Value *left, Value *right);

// The module's own function with the name of that operator's, such as `add`, or NULL.
Overloads *operator_redefinition(const Lowering *lowering, TokenKind op);
