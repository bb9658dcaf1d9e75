// Compiles a unit of C++ in the sandbox: into a library, or a lone kernel for a GPU into PTX.
#pragma once

#include "runner/parameters.h"
#include "runner/workshop.h"

// Finds the compilers.
bool toolchain_open(Runner *runner, Error *error);

typedef struct {
    Convention convention;
    bool for_gpu;
    Str text;
    double seconds;
} Unit;

// The file that the last build made.
Path toolchain_product(const Runner *runner);

// The compiler's messages are left in `runner->output`.
bool toolchain_build(Runner *runner, const Unit *unit, SandboxOutcome *outcome, Error *error);
