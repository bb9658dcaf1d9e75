// Small functions that CUDA lacks. An answer defines those that it calls, so that a kernel of
// scalars needs no header of ours.
#pragma once

#include "compiler/plain/printer.h"

void helpers_enter(Table **vocabulary, Arena *arena);

// Prints its definition for this scalar type, unless that has been done.
void helpers_require(Printer *printer, Str name, Scalar scalar);
