// Warp's types as plain CUDA has them, and the definitions of its structs.
#pragma once

#include "compiler/plain/printer.h"

// The checked type of an expression or a target.
Type types_of(const Printer *printer, const Node *node);

// Whether it is one of CUDA's own vectors, whose components are `x` to `w`.
bool types_is_native(Type type);

// Of an integer.
static inline bool types_is_signed(Scalar scalar) {
    return scalar == SCALAR_INT8 || scalar == SCALAR_INT16 || scalar == SCALAR_INT32 ||
           scalar == SCALAR_INT64;
}

Str types_spell_scalar(Printer *printer, Scalar scalar);

// Refuses a type that has no plain form, or is an array.
Str types_spell(Printer *printer, const Node *where, Type type);

// As in `const float*`.
Str types_spell_pointer(Printer *printer, const Node *where, Type array, bool is_stored);

PlainStruct *types_struct(Printer *printer, Type type);

// The position of the field that an attribute names.
size_t types_field(const Printer *printer, Type owner, const Name *name);

bool types_holds_arrays(const Printer *printer, Type type);

// Prints the structs that have been spelled, once it is known which of their arrays are stored to.
void types_print_structs(Printer *printer);
