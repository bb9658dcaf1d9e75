// Blocks, branches, loops and returns.
#pragma once

#include "compiler/plain/printer.h"

// The statements of the current function.
void statement_print_body(Printer *printer);
