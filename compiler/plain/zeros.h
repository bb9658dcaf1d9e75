// Finds where the sign of a zero matters. Warp's `-x` is `0 - x`, which never gives a negative
// zero, and `atan2` and `copysign` make much of the difference.
#pragma once

#include "compiler/plain/printer.h"

// Sets `shows_zero_sign` on all that may reach such a call in the current function.
void zeros_mark(const Printer *printer);
