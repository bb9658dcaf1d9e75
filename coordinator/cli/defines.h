// `--define`, which supplies the constants that only running Python would give.
#pragma once

#include "coordinator/cli/options.h"

// Its field is a Buffer, which gathers lines of NAME=VALUE for a CompilerSettings.
extern const Option DEFINE_OPTIONS[];
