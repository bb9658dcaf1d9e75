// `wp.grad(f)(x)`: the adjoint of a function, called in forward code.
#pragma once

#include "compiler/lower/overload.h"

// `wp.grad(f)`, which can be called or given a name.
Value *derivative_of(Lowering *lowering, const Arguments *arguments);

// Gives the derivative by each argument: one as itself, several as a tuple.
Value *derivative_call(Lowering *lowering, const Object *derivative, const Arguments *arguments);
