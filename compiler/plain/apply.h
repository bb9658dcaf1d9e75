// Applies a built-in function to values that have been printed.
#pragma once

#include "compiler/plain/code.h"

typedef struct {
    const Code *codes; // of an array, what its row in spellings.h asks for
    const Type *types;
    size_t count;
} Operands;

Code apply_builtin(Printer *printer, const Node *where, Str name, const Operands *operands,
                   Type result);

// Warp's atomic of this name, on a place in an array. `values` are of the place's type.
Code apply_atomic(Printer *printer, const Node *where, Str name, Code place, Type type,
                  const Code *values, size_t count);

_Noreturn void apply_refuse(const Printer *printer, const Node *where, Str name);
