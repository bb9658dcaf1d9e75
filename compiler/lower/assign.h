// Plain assignment. A name has no variable of its own: it is bound to that of its latest value.
#pragma once

#include "compiler/lower/lowering.h"

void assign_lower(Lowering *lowering, const Node *statement);

// Gives a variable's value to a name, a subscript or an attribute.
void assign_to(Lowering *lowering, const Node *target, Value *value);
