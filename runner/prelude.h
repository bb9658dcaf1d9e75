// Writes the text that comes before every unit: the header of Warp's modules, and for the host the
// stand-ins of runner/prelude/.
#pragma once

#include "common/error.h"
#include "compiler/compiler.h"

#define PRELUDE_FILE "prelude.hpp"

bool prelude_write(const char *folder, const Target *target, Device device, bool for_gpu,
                   Error *error);
