// Finds an installed release of Warp, and the Python that has it. Nothing is run.
#pragma once

#include "common/error.h"
#include "common/path.h"

typedef struct {
    Path package; // the folder `warp`
    Path headers; // its folder `native`
} Installation;

// In order: `chosen` unless it is NULL; $FARM_PYTHON; a virtual environment named after the version
// in $FARM_VENVS, in venvs/ beside the executable, or in the user's data folder; python3. The path
// is absolute, unless there is no such program on the PATH.
Path installation_python(const char *chosen, const char *version);

// Looks where that Python keeps packages. If the release is not there, says how to install it.
bool installation_find(const char *chosen, const char *version, Installation *found, Error *error);

// Sets the error to say that this Python `lacks` the release, as in "has Warp 1.9.0", and how to
// install it. Returns false.
bool installation_missing(const char *python, const char *version, const char *lacks, Error *error);
