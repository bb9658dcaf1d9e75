// Heap allocation that does not fail.
//
// Every input has a size limit, so running out of memory is not an input error. It ends the process
// like any other crash: a worker is replaced, and a run can be resumed.
#pragma once

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// Passes on what a library has allocated, unless that is NULL.
void *memory_require(void *memory);

// Zeroed memory for `count` items. Release it with free().
void *memory_allocate(size_t count, size_t item_size);
void *memory_resize(void *memory, size_t size);
