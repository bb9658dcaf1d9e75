// The inputs of a backward kernel, as Warp's tape passes them: after the arguments come their
// adjoints, and each array of floats has a gradient of its own shape.
#pragma once

#include "common/arena.h"
#include "common/random.h"
#include "launch/inputs.h"

// The forward arrays keep their places and their bytes. The gradients follow, all zero.
LaunchInputs adjoint_inputs(Arena *arena, const LaunchInputs *forward);

// Gives every float of the gradients a value from -1 to 1.
void adjoint_fill(const LaunchInputs *backward, Random random);

// NULL if the array has none.
LaunchArray *adjoint_gradient_of(const LaunchInputs *backward, const LaunchArray *array);
