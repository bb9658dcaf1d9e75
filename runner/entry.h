// Finds the kernel in a text, and writes the function through which the host calls it.
#pragma once

#include "common/buffer.h"
#include "common/error.h"
#include "runner/cpp.h"
#include "runner/parameters.h"

// The file name under which the compiler cites that function.
#define ENTRY_FILE "launch"

typedef struct {
    char text[64];
} EntryName;

// `number` tells apart the kernels of one unit.
EntryName entry_name(size_t number, bool backward);
EntryName entry_name_of_step(size_t number, bool backward, const LaunchStep *step);

// NULL if the text defines no such kernel.
const CppItem *entry_find_kernel(const CppItem *items, Convention convention);

// Any inputs of the kernel will do: only their types count.
void entry_append(Arena *arena, Buffer *out, size_t number, const CppItem *kernel,
                  Convention convention, const LaunchInputs *inputs);

// The same for each kernel of a program, which goes by its name. Returns the name of the first that
// the items lack, or nothing.
Str entry_append_program(Arena *arena, Buffer *out, size_t number, const CppItem *items,
                         Convention convention, const LaunchInputs *inputs);

// The same for plain CUDA. `own_code` is the record's, whose launcher shows how to call any other.
bool entry_append_launcher(Arena *arena, Buffer *out, size_t number, Str own_code,
                           Convention convention, const LaunchInputs *inputs, Error *error);
