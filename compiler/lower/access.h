// Attributes: the fields of structs, the components of vectors, the halves of transforms, an
// array's shape, and the members of libraries.
#pragma once

#include "compiler/lower/lowering.h"

// Each takes the ATTRIBUTE node and what its owner has been lowered to.
Value *access_attribute(Lowering *lowering, const Node *node, Value *owner);
void access_write(Lowering *lowering, const Node *node, Value *owner, Value *value);

// `dtype`, `length` or `ndim` of a type: a type, or a plain number.
const Object *access_type_attribute(Lowering *lowering, const Node *node, const Object *owner);

// Lowers what stands left of a target's last dot or brackets.
Value *access_target_owner(Lowering *lowering, const Node *node);

// The same before a dot, where a struct within a local struct needs no pointer.
Value *access_field_owner(Lowering *lowering, const Node *node);

// Both refuse an attribute that the owner's type does not have.
Type access_attribute_type(Lowering *lowering, const Node *node, Type owner);
Value *access_component_index(Lowering *lowering, const Node *node, Type owner);

bool access_is_differentiable(Type type);
void access_require_storable(Lowering *lowering, const Node *where, const Value *value,
                             Type wanted);

// Writes through a pointer, which loses the gradient.
void access_store(Lowering *lowering, const Node *where, Value *reference, Value *value);
