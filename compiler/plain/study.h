// Finds a function's C++ variables, where each is declared, and what is changed where.
#pragma once

#include "compiler/plain/printer.h"

// Studies the instance and whatever it calls, unless that has been done. Each is added to the
// printer's routines after its callees.
Routine *study_routine(Printer *printer, const Instance *instance);

// The argument that a call gives for a parameter, or NULL.
const Node *study_argument(const Node *call, const Signature *signature, size_t parameter);

// Whether the leading indices of an array's element are exactly the thread's own.
bool study_is_own_element(const Printer *printer, const Node *element);

// Whether anything in the node changes the variable, or the arrays that it shares.
bool study_changes(const Printer *printer, const Node *node, Variable *variable);
