// Joins the parts of a run into one dataset.
#pragma once

#include <stddef.h>

// The first directory receives the batches of the others. Prints its own messages, and returns the
// exit status.
int merge_execute(char *const *directories, size_t count);
