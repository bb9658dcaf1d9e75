// One step of a program, as the launch of a lone kernel.
#pragma once

#include "common/arena.h"
#include "launch/inputs.h"

typedef struct {
    LaunchInputs inputs;
    // Where each of its arrays is among the run's: first the program's own, then its temporaries,
    // then their gradients.
    size_t *array_numbers;
} StepView;

// `program` has adjoints (runner/adjoint.h) if `has_adjoints`. The view has them if `backward`.
StepView steps_view(Arena *arena, const LaunchInputs *program, bool has_adjoints,
                    const LaunchStep *step, bool backward);
