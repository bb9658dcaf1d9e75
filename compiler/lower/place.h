// Parts of structs and arrays that the newer Warp spells out in C++, instead of going through a
// chain of pointers.
#pragma once

#include "compiler/lower/lowering.h"

typedef enum { PLACE_VARIABLE, PLACE_FIELD, PLACE_ELEMENT, PLACE_VIEW } PlaceKind;

// The steps by which a struct or an array is reached from a variable.
typedef struct Place {
    PlaceKind kind;
    const struct Place *parent;
    Str name; // of the variable or the field
    Values indices;
    bool is_pointer; // the variable is a `wp.ref`
} Place;

// A component or field of an array's element, which is written where it lies.
typedef struct Slot {
    Value *array;
    Values indices;
    Str access; // from the element to the part, as in `.velocity.component_ref(var_3)`
    Type type;
} Slot;

const Place *place_of_variable(Lowering *lowering, const Value *variable);

// One step further than where `owner` is, or NULL if that is not known.
const Place *place_step(Lowering *lowering, const Value *owner, Place step);
Str place_text(Lowering *lowering, const Place *place);

// A variable that points at the slot, and that carries it.
Value *slot_reference(Lowering *lowering, Slot slot, const Place *place);

// Both narrow the slot that `owner` carries. They fail if there is none, or no such part.
bool slot_of_attribute(Lowering *lowering, const Node *attribute, const Value *owner, Slot *slot);
bool slot_of_indices(Lowering *lowering, const Value *owner, Values indices, Slot *slot);

// `operation` is that of an atomic update, such as "add", or is empty for a plain store.
void slot_write(Lowering *lowering, const Node *where, const Slot *slot, Str operation,
                Value *value);
