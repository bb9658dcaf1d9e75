// Slices. An array's are made at run time; those of vectors and matrices must be constant.
#pragma once

#include "compiler/lower/lowering.h"

Value *slice_of_array(Lowering *lowering, const Node *node);

// The slice knows how many of the `length` components it takes.
Value *slice_of_components(Lowering *lowering, const Node *node, int length);

// The slice by which the older Warp picks one row for a view.
Value *slice_of_one(Lowering *lowering, const Node *where, Value *index);

// The same for an axis of a tile. The slice carries its span.
Value *slice_of_tile(Lowering *lowering, const Node *node, int64_t length);

// The span of a slice after a star, which gets no variable. The `length` of an array is 0.
Span slice_unpacked(Lowering *lowering, const Node *node, int length);
