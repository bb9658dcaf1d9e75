// Warp's types and constants, as host code makes them.
#pragma once

#include "compiler/host/host.h"

// `wp.array(dtype=...)`, `wp.types.vector(...)` and their like, by the callee's helper.
HostFunction warp_make_type;
HostFunction warp_constant;
HostFunction warp_static;
HostFunction warp_size_of;

// A function of `math` that gives a float, and one that gives an int.
HostFunction warp_call_math;
HostFunction warp_call_rounding;

// For what makes an array or the like, and changes nothing that farm knows.
HostFunction warp_make_host_data;

// `wp.array[float]` and `tuple[int, float]`.
const Object *warp_subscript_type(Program *program, const Node *node, const Object *base,
                                  const Object *index);

// `wp.vec3(...)`, `wp.float64(...)` and `int(...)`.
const Object *warp_call_type(Program *program, const Invocation *call);

// A built-in function or a @wp.func that host code calls.
const Object *warp_call_builtin(Program *program, const Invocation *call);
