// Lowers statements: the simple ones here, the rest in assign.c, augment.c, branch.c and loop.c.
#pragma once

#include "compiler/lower/lowering.h"

void statement_lower(Lowering *lowering, const Node *statement);

// Lowers a statement and those that follow it.
void statement_lower_all(Lowering *lowering, const Node *first);

// The first place within a node where the name is assigned or counted with, or NULL.
const Node *statement_find_assignment(Lowering *lowering, const Node *node, const Name *name);
