// Finds how the main file has written one of its constants, so that C++ may spell it alike.
#pragma once

#include "compiler/plain/printer.h"

// A number, or arithmetic on numbers and other constants, to which C++ gives the value that the
// constant has. NULL if the name has no such definition.
const Node *formula_find(const Printer *printer, const Node *name, const Constant *constant);

// What a name in a formula stands for.
const Constant *formula_operand(const Printer *printer, const Node *name);
