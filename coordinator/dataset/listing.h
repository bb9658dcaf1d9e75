// What stands at the top of a dataset's directory, by name alone.
#pragma once

#include "coordinator/dataset/layout.h"

typedef struct {
    uint32_t *items; // ascending
    size_t count;
} BatchNumbers;

typedef struct {
    bool exists;
    bool has_lock_file;
    BatchNumbers batches;
    BatchNumbers staged; // unfinished
    Part *parts;         // that were started in this directory, and have not been merged
    size_t part_count;
    char stranger[NAME_MAX + 1]; // the first entry of any other kind, or ""
} Listing;

// A directory that does not exist is listed as empty. Free the listing even after a failure.
bool listing_read(const char *directory, Listing *listing, Error *error);
void listing_free(Listing *listing);

// Removes the files that were being written at the top of the directory when a run was killed.
bool listing_remove_temporaries(const char *directory, Error *error);
