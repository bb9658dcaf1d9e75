// The host code that makes a grid for a kernel's threads, which threads.h has laid out.
#pragma once

#include "compiler/plain/code.h"

// Adds the current kernel's sizes to the list of its parameters.
Str launch_add_sizes(Printer *printer, Str list);

// The names that a host function has for its stream, and for one launch's block and grid.
typedef struct {
    Str stream;
    Str block;
    Str grid;
} LaunchNames;

static inline bool launch_has_grid_of_axes(const Routine *kernel) {
    return kernel->instance->launch_rank > 1 && !routine_is_in_line(kernel);
}

enum { LAUNCH_THREADS = 256 };

// Of one block.
unsigned launch_threads(const Routine *kernel);

void launch_declare_block(Printer *printer, Str name, const Routine *kernel);

// The count of blocks along each axis, from x on. The helper is `ceil_div`.
Str launch_grid(Printer *printer, const Routine *kernel, const Code *sizes, Str block,
                bool uses_helper);

// For a grid of several axes: names those extents, and checks them against what CUDA allows.
void launch_declare_grid(Printer *printer, const Routine *kernel, Str name, Str extents);

// Adds the current routine's body to the file, as that of its launcher.
void launch_end_launcher(Printer *printer, Str parameters, Str stream);

// The statement that launches a kernel over these sizes.
void launch_print_call(Printer *printer, const Routine *kernel, const Code *sizes, Str arguments,
                       const LaunchNames *names);

void launch_print_launcher(Printer *printer, Routine *kernel);
