// Finds a Python that has the right Warp.
#pragma once

#include "common/file.h"

// In order: `chosen` unless it is NULL; $FARM_PYTHON; a virtual environment named after the version
// in $FARM_VENVS, in venvs/ beside the executable, or in the user's data folder; python3.
Path python_find(const char *chosen, const char *warp_version);

// Prints the commands that install that Warp where python_find looks.
void python_advise_install(const char *warp_version);
