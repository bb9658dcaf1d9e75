// Finds a program's launches that may be empty, which Warp skips and CUDA rejects.
#pragma once

#include "compiler/plain/printer.h"

bool emptiness_is_positive(Printer *printer, const Node *size);

// The test that a launch needs, or nothing.
Str emptiness_guard(Printer *printer, const Node *statement);

// Whether the statements from this one on leave the caller's arrays alone unless the name is above
// zero.
bool emptiness_all_need(Printer *printer, const Node *statement, const Name *name);
