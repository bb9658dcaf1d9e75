// Names the indices that all subscripts of an array share: `a_row[k]` for `a[i * a_cols + k]`, or
// `a[a_idx]` if they share every one.
#pragma once

#include "compiler/plain/printer.h"

// While a function is studied, for each subscript that will be printed.
void shortcut_note_use(Printer *printer, const Node *subscript);

// If this statement is the first to need one, declares all that can stand before it.
void shortcut_declare(Printer *printer, const Node *statement);
