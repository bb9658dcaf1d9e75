// Names the sizes of a kernel's launch after its indices: `nx`, `n_worlds`, or else `n_rows`.
#pragma once

#include "compiler/plain/printer.h"

// The `x`, `y` or `z` of a name such as `x`, `ix` or `cell_x`. Otherwise empty.
Str sizes_letter(Str index);

// Once the current kernel's indices have their names.
void sizes_name(Printer *printer);
