// Finds which locals are live around each branch and loop. Python's names belong to the whole
// function; this tells how far out C++ must declare them.
#pragma once

#include "compiler/plain/printer.h"

// Gives every name its Local, and every statement its last line.
void flow_name_locals(Printer *printer);

// The same, and gives every branch and loop its Flow.
void flow_find(Printer *printer);

static inline bool flow_has(const LocalSet *set, const Local *local) {
    return set->words[local->index / 64] >> (local->index % 64) & 1;
}

// Whether the statement is printed at all.
bool flow_is_kept(const Printer *printer, const Node *statement);

// For an `if` or a conditional expression on a constant: the only part that is taken. Else NULL.
const Node *flow_settled_part(const Printer *printer, const Node *node);

// Whether an attribute or a call stands for a constant, so that nothing inside it is evaluated.
static inline bool flow_is_folded(const Printer *printer, const Node *node) {
    return (node->kind == NODE_ATTRIBUTE || node->kind == NODE_CALL) &&
           fact_of(printer, node)->constant;
}

// The first child that is evaluated: a callee is not.
static inline const Node *flow_first_operand(const Node *node) {
    return node->kind == NODE_CALL ? node->child->next : node->child;
}

// The last `return` that the node is or holds, or NULL.
const Node *flow_last_return(const Node *node);
