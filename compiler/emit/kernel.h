// A kernel's forward or backward function, from its first word to its closing brace.
#pragma once

#include "compiler/emit/emitter.h"

void emit_kernel(const Emitter *emitter, const Instance *kernel, Direction direction);

// The type of the launch's bounds.
Str emit_bounds_type(const Emitter *emitter, const Instance *kernel);

// Whether the CPU has a second version of the kernel, for contiguous arrays of one dimension.
bool emit_is_specialised(const Emitter *emitter, const Instance *kernel);

// For each such array: `before` and `after`, both filled with its name, around its element's type.
void emit_for_linear_arrays(const Emitter *emitter, const Instance *kernel, const Str *befores,
                            size_t count, Str after);
