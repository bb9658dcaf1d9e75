// Square brackets: the elements and views of arrays, and the parts of vectors, matrices and tuples.
#pragma once

#include "compiler/lower/lowering.h"

// What the last brackets of a chain apply to, and the indices that remain for it.
typedef struct {
    Value *owner;
    Values indices;
} Subscript;

Value *subscript_read(Lowering *lowering, const Node *node);

// Lowers a target as far as it can without reading or writing it.
Subscript subscript_target(Lowering *lowering, const Node *node);

// Lowers a subscript that stands further left in a target.
Value *subscript_target_owner(Lowering *lowering, const Node *node);

Value *subscript_address(Lowering *lowering, const Node *where, Value *array, Values indices);
Value *subscript_extract(Lowering *lowering, const Node *where, Value *owner, Values indices);
void subscript_write(Lowering *lowering, const Node *where, Value *owner, Values indices,
                     Value *value);

// Changes a part of a vector or matrix by a function such as `add_inplace`.
void subscript_update(Lowering *lowering, const Node *where, Callee callee, Subscript subscript,
                      Value *value);

// The owner, the indices and, unless it is NULL, the value.
Values subscript_arguments(Lowering *lowering, Value *owner, Values indices, Value *value);

// The arguments that `*v` or `*a[1:3]` stands for: components, rows or elements. There are no more
// than PROGRAM_MAX_LENGTH.
Values subscript_unpack(Lowering *lowering, const Node *starred);
