// Calls of the module's functions and of built-ins.
#pragma once

#include "compiler/plain/code.h"

Code call_print(Printer *printer, const Node *call);

// A call with several results, which go to these places.
Code call_print_into(Printer *printer, const Node *call, Str places);

// The arguments for an array: its pointer, and those extents that the parameter needs.
Str call_array_arguments(Printer *printer, const View *view, const Variable *parameter);
