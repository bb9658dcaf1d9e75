// Parameters of the type `wp.ref[T]`, and `wp.address_of`: the two ways to hand over a place
// instead of its value.
#pragma once

#include "compiler/lower/overload.h"

// Puts a pointer in the place of each argument whose parameter is a reference. `bound` has the
// arguments in the order of the parameters.
void pointer_pass(Lowering *lowering, const Instance *callee, const Arguments *arguments,
                  Values bound);

// Whether the value is such a parameter. Assigning to its name writes through it.
bool pointer_is_parameter(const Lowering *lowering, const Value *value);
void pointer_write(Lowering *lowering, const Node *where, const Value *parameter, Value *value);

Value *pointer_address_of(Lowering *lowering, const Arguments *arguments);
