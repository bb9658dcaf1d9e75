// Types with open parts, as generic kernels and functions declare them: `Any`, `wp.Float`,
// `wp.array(dtype=Any)`, `wp.types.vector(length=Any, dtype=wp.Scalar)`. No value has such a type.
#pragma once

#include "language/type.h"

// In the place of a type's scalar. A length of 0 is open too.
enum { GENERIC_ANY = SCALAR_COUNT + 1, GENERIC_SCALAR, GENERIC_FLOAT, GENERIC_INT };

bool generic_is(Type type);

// Whether `type` is one of those that `declared` stands for, which need not be generic.
bool generic_matches(Type type, Type declared);

// As in `wp.Float`. The scalar is one of the four above.
Str generic_name(unsigned scalar);
