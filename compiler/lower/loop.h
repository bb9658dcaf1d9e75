// `for`, `while`, `break` and `continue`.
//
// A loop that is not unrolled goes round with the variables that its names had on entry. Whatever
// the body has bound since is assigned back to them before each jump.
#pragma once

#include "compiler/lower/lowering.h"

void loop_for(Lowering *lowering, const Node *statement);
void loop_while(Lowering *lowering, const Node *statement);

// A BREAK or a CONTINUE.
void loop_jump(Lowering *lowering, const Node *statement);
