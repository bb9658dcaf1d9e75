// Which kernels are printed for a file: those of its own module or, if that has none, those of the
// module of its last kernel, as for `@wp.kernel(module="unique")`.
#pragma once

#include "compiler/module/program.h"

// Sets the program's `unit`, and its `kernels` in the order of their definition.
void roster_choose(Program *program);

// How many of the main file's kernels are in other modules than the chosen one.
size_t roster_left_out(const Program *program);
