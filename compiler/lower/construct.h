// The calls that make a value of a type: constructors, identities and wp.cast. They take types and
// sizes as arguments, or any number of values, so a signature cannot describe them.
#pragma once

#include "compiler/lower/overload.h"

// `named` is the type by whose name the built-in is called, as in `wp.vec3(...)`, or NULL.
Value *construct_call(Lowering *lowering, const Builtin *builtin, const Type *named,
                      Arguments *arguments);
Value *construct_struct(Lowering *lowering, Type type, const Arguments *arguments);

// A scalar constant under another type. Its digits stay as they were written.
Constant construct_converted(Lowering *lowering, const Node *where, const Constant *constant,
                             Scalar scalar);

// Template arguments: the lengths of a vector or matrix, its scalar type, or both.
enum { INSTANCE_LENGTHS = 1, INSTANCE_SCALAR = 2 };
Str construct_instance(Lowering *lowering, Type type, unsigned parts);
