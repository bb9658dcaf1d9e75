// Subscripts and attributes: the elements of arrays, the components of vectors, and fields.
#pragma once

#include "compiler/plain/code.h"

// An expression whose type is an array.
View access_view(Printer *printer, const Node *node);

// The view after one more index.
View access_step(Printer *printer, View view, const Node *index);
View access_offset(Printer *printer, View view, Code index);

// The address of its first element.
Code access_pointer(Printer *printer, const View *view);

// Once a view has no dimensions left.
Code access_element(Printer *printer, const View *view);

// Asking for a parameter's extent makes it a parameter too.
Code access_extent(Printer *printer, const View *view, int axis);

Code access_read(Printer *printer, const Node *node);

// The same as a place to assign to, unless it is a row of a matrix.
Code access_place(Printer *printer, const Node *node);

bool access_is_row(const Printer *printer, const Node *node);
Code access_set_row(Printer *printer, const Node *node, Code row);

// The subscript of the array in whose element the place lies, or NULL.
const Node *access_array_element(const Printer *printer, const Node *place);

Code access_component(Printer *printer, Code owner, Type type, unsigned position);
