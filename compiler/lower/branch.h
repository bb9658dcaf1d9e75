// `if`, conditional expressions, `and` and `or`.
//
// Both ways of a branch make variables of their own. Afterwards a `where` picks, for each name,
// the one that was made.
#pragma once

#include "compiler/lower/lowering.h"

// `then` and `otherwise` are the first statements of the two ways, or NULL.
void branch_lower(Lowering *lowering, const Node *where, Value *condition, const Node *then,
                  const Node *otherwise);

Value *branch_conditional(Lowering *lowering, const Node *node);
Value *branch_boolean(Lowering *lowering, const Node *node);
