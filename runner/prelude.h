// Writes the text that comes before every unit, and the headers that a unit may include.
#pragma once

#include "common/error.h"
#include "runner/parameters.h"

#define PRELUDE_FILE "prelude.hpp"

// For the GPU there are no stand-ins. Plain CUDA needs no `warp_headers`.
bool prelude_write(const char *folder, Convention convention, const char *warp_headers,
                   bool for_gpu, Error *error);

// The text of a file of runner/prelude/.
Str prelude_text(const char *name);
