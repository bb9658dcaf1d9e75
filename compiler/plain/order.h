// Python evaluates from left to right, and C++ in any order. That shows only in calls that change
// something: a random draw, an atomic, a function that stores.
#pragma once

#include "compiler/plain/code.h"

// Call it before printing a statement, or the head of one. `outermost`, if it is a call, is made
// after all else and so needs no place of its own.
void order_plan(Printer *printer, const Node *scope, const Node *outermost);

// The call itself, or a new local that has been given its result.
Code order_place(Printer *printer, const Node *call, Code code);

// The same for any value that would be printed more than once.
Code order_keep(Printer *printer, const Node *where, Type type, Code code, Str stem);

// Whether the call itself changes something, apart from what its arguments do.
bool order_is_effect(const Printer *printer, const Node *node);
