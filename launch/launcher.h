// Reads the launcher of a record's `plain_code`: what a model is told of it, and how to call it.
// docs/plain-cuda.md has the rule that its parameters follow.
#pragma once

#include "common/buffer.h"
#include "common/error.h"
#include "launch/inputs.h"

// The function that launcher_append_call defines:
//
//     extern "C" void farm_launch(char *const *arguments, const int *size);
//
// `arguments` has the bytes of each LaunchArgument, with its array handles filled in as Warp has
// them, and `size` the launch's size on each axis.
#define LAUNCHER_ENTRY "farm_launch"

// Appends the launcher's declaration, after the includes and the structs that it needs. False if
// the code has no launcher.
bool launcher_append_interface(Buffer *out, Str plain_code);

// Appends C++ that defines LAUNCHER_ENTRY. It must follow code that defines the launcher, and it
// serves for every draw of the launch that gave `inputs`.
bool launcher_append_call(Buffer *out, Str plain_code, const LaunchInputs *inputs, Error *error);
