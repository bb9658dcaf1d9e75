// Assignments, which may declare their targets, and updates such as `+=`.
#pragma once

#include "compiler/plain/code.h"

void assign_print(Printer *printer, const Node *statement);
void assign_print_update(Printer *printer, const Node *statement);

// Gives a name a value, and declares it if this is its first.
void assign_name(Printer *printer, const Node *target, Code value);

// Declares a variable without its value.
void assign_declare(Printer *printer, const Node *where, Variable *variable);
