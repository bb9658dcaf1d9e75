// Constructors of vectors, matrices, quaternions, transforms and structs.
#pragma once

#include "compiler/plain/code.h"

// `builtin` is NULL for a struct.
Code construct_print(Printer *printer, const Node *call, const Builtin *builtin);
