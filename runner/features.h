// What a GPU's compiler accepts and the host runner cannot judge.
#pragma once

#include "common/str.h"

// Each names the first such feature, as in "inline assembly", or returns NULL.

// Code that uses one of these might build and run here, and its results would prove nothing.
const char *features_find_misleading(Str code, bool allows_tiles);

// One of these is the likely reason why code does not compile.
const char *features_find_missing(Str code);
