// Temporary folders in which sandboxed programs write. They may have left anything there.
#pragma once

#include "common/error.h"
#include "common/path.h"

#include <stddef.h>

// A new folder in `parent`, or in $TMPDIR if that is NULL, whose name starts with `name`. Its path
// is absolute.
bool scratch_create(const char *parent, const char *name, Path *folder, Error *error);

// Whether it takes more disk than this, or holds folders that cannot be measured.
bool scratch_exceeds(const char *folder, size_t bytes);

// Both do nothing if there is no such folder.
void scratch_empty(const char *folder);
void scratch_remove(const char *folder);
