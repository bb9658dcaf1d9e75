// What a GPU's compiler accepts and the host runner cannot run.
#pragma once

#include "compiler/compiler.h"

// The first such feature that the code uses, as in "inline assembly"; NULL if there is none.
const char *features_find_unsupported(Str code, Device device);
