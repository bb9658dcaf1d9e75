// Calls: finds what is called, lowers the arguments, and calls a built-in or a user's function.
#pragma once

#include "compiler/lower/overload.h"

// `expected_results` is the number of names into which the results are unpacked, or 0.
Value *call_lower(Lowering *lowering, const Node *node, size_t expected_results);

// Both call the row of the table of built-ins that fits. A refusal points at `where`.
Value *call_builtin(Lowering *lowering, const Node *where, Str name, Values arguments);
Value *call_row(Lowering *lowering, const Builtin *builtin, const Arguments *arguments);

// Calls the overload that fits.
Value *call_overloaded(Lowering *lowering, Overloads *overloads, const Arguments *arguments);
