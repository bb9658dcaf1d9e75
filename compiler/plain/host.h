// A Python function that launches the module's kernels, as the launcher of them all.
#pragma once

#include "compiler/plain/printer.h"

// The plain function with which the module ends, if it launches kernels. Else NULL.
const Node *host_find(const Program *program);

// The kernels have been printed.
void host_print(Printer *printer, const Node *definition);
