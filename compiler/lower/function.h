// Lowers whole kernels and functions, and records what the module has to emit. A function is
// lowered when it is first called, and a struct is emitted only if it is used.
#pragma once

#include "compiler/lower/lowering.h"

void function_lower_kernels(Module *module);

const Body *function_use(Lowering *caller, const Node *where, Function *function);

// Does nothing unless the type is a struct or an array of them.
void function_use_struct(Module *module, Type type);
