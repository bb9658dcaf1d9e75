// Finds the lines where the adjoint that Warp writes is known not to compute the gradient.
#pragma once

#include "compiler/module/program.h"

// Looks at each kernel that has an adjoint. Stores one warning for a line at most, and returns how
// many there are.
size_t adjoint_check(const Program *program, Diagnostic *warnings, size_t capacity);
