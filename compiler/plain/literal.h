// Numbers as C++ literals, and the named constants of a module.
#pragma once

#include "compiler/plain/printer.h"

// Whether the node is a number, with or without a minus sign.
bool literal_of_node(const Node *node, Number *number);

// The value that a variable of this type has once it is given the number.
Number literal_stored(Number number, Scalar scalar);

// `written` is where the source spells the number, or NULL. Its spelling is kept if C++ has it too.
Code literal_scalar(Printer *printer, Number number, Scalar scalar, const Node *written);

Code literal_constant(Printer *printer, const Node *where, const Constant *constant);

// A constant that a name or dotted name stands for. It is defined at the top of the file.
Code literal_named(Printer *printer, const Node *node, const Constant *constant);
