// Lowers whole kernels and functions. A function is lowered when it is first called, and each body
// notes the functions and structs that it needs.
#pragma once

#include "compiler/lower/overload.h"

// Does nothing if it has been lowered.
void function_lower(Program *program, Instance *instance);

// The overload that takes these arguments, made from a generic one if need be. NULL if none does.
Instance *function_select(Lowering *caller, Overloads *overloads, const Arguments *arguments);

const Body *function_use(Lowering *caller, const Node *where, Instance *instance);

// Does nothing unless the type is a struct or an array of them.
void function_use_struct(Lowering *lowering, Type type);

// The same as function_use, for a call of the function's adjoint.
const Body *function_use_adjoint(Lowering *caller, const Node *where, Instance *instance);

// The instance of a function that takes functions, for those among `bound`, which then loses them.
Instance *function_choose(Lowering *caller, const Node *where, Instance *instance, Values *bound);
