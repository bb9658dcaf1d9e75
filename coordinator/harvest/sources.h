// The Python files of the sources that a user gave, in an order that depends on their names alone.
#pragma once

#include "common/arena.h"
#include "common/error.h"
#include "proto/harvest.h"

typedef struct {
    HarvestFile file;
    const char *source; // the base name of the source that it is in
    Omission omission;  // if it is not to be read
    const char *reason;
} SourceEntry;

// Zeroed, it is empty.
typedef struct {
    SourceEntry *entries;
    size_t count;
    Buffer folders; // as HarvestSetup has them
    Buffer storage;
    Arena arena;
} Sources;

// Fails if the path itself is no regular file or folder. What is amiss within it becomes an entry.
bool sources_add(Sources *sources, const char *path, Error *error);
void sources_free(Sources *sources);
