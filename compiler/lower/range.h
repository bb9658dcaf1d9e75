// The `range(...)` of a `for`, and how a loop over it is lowered.
#pragma once

#include "compiler/lower/lowering.h"

typedef struct {
    enum { RANGE_UNROLLED, RANGE_COUNTED, RANGE_ITERATED } kind;
    Integer start, stop, step, length; // unless it is iterated
    Value *iterator;                   // if it is
} Range;

Range range_of_loop(Lowering *lowering, const Node *loop);

// Whether these statements have a BREAK or a CONTINUE of the loop that they stand in.
bool range_body_has(const Node *statements, NodeKind jump);
bool range_statement_has(const Node *statement, NodeKind jump);
