// Square brackets and attributes on a tile, and the statements that update one in place.
#pragma once

#include "compiler/lower/subscript.h"

// Lowers what stands in the brackets for that axis.
Value *tile_index(Lowering *lowering, const Node *node, const Value *tile, size_t axis);

// The indices are those of tile_index. They reach an element or a view.
Value *tile_read(Lowering *lowering, const Node *where, Subscript subscript);
void tile_write(Lowering *lowering, const Node *where, Subscript subscript, Value *value);

// `callee` is the function that does the same to a vector, such as `add_inplace`. Without indices
// it updates the whole tile.
void tile_update(Lowering *lowering, const Node *where, Callee callee, Subscript subscript,
                 Value *value);

Value *tile_attribute(Lowering *lowering, const Node *node, const Value *tile);
