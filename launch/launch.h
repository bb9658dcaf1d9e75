// How a record's kernel is launched: what `metadata.launch` states, or else the documented
// contract.
#pragma once

#include "common/arena.h"
#include "common/error.h"
#include "compiler/compiler.h"
#include "launch/inputs.h"

typedef struct Launch Launch;

typedef enum {
    LAUNCH_SMALL,   // uniform values; few threads
    LAUNCH_CORNERS, // half of the values are zero or an end of their range
    LAUNCH_LARGE,   // uniform values; more than 1,024 threads, if possible no multiple of 32
} LaunchStyle;

// `stated` is the record's `metadata.launch`. Only if that is empty is `source` compiled, with a
// compiler for the record's target. NULL, with the reason, if the kernel cannot be launched.
const Launch *launch_of_record(Arena *arena, Compiler *compiler, Str source, Str stated,
                               Error *error);

// Independent extents differ. The result is a pure function of the launch, the style and the seed.
LaunchInputs launch_draw(Arena *arena, const Launch *launch, LaunchStyle style, uint64_t seed);

// The same sizes as launch_draw gives, with other values for each `variant` but 0.
LaunchInputs launch_redraw(Arena *arena, const Launch *launch, LaunchStyle style, uint64_t seed,
                           uint64_t variant);

// Gives inputs that were drawn for `other` the size of `launch`. False unless both state the same
// extents and arguments, as the variants of a group do.
bool launch_resize(const Launch *launch, const Launch *other, LaunchInputs *inputs);

// Whether the results may rightly differ with the order of the threads.
bool launch_depends_on_order(const Launch *launch);

bool launch_is_program(const Launch *launch);

// For a prompt about a lone kernel: `wp.launch(dim=[2 * n])`, and `x[2 * n + 1], y[2 * n]`.
void launch_append_call(const Launch *launch, Buffer *out);
void launch_append_shapes(const Launch *launch, Buffer *out);
