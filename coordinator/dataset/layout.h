// The names of a dataset's files, and finding them in a directory.
#pragma once

#include "common/file.h"
#include "coordinator/dataset/plan.h"

enum { DATASET_FORMAT_VERSION = 1 };

#define DATASET_PLAN_FILE "run.json"
#define DATASET_STATS_FILE "generation_stats.json"
#define DATASET_CARD_FILE "README.md"
#define DATASET_LOCK_FILE ".farm-lock"
#define DATASET_MANIFEST_FILE "manifest.json"

typedef struct {
    char text[32];
} BatchName;

BatchName layout_batch_name(uint32_t batch);
Path layout_batch(const char *directory, uint32_t batch);
Path layout_staging(const char *directory, uint32_t batch);
Path layout_part_marker(const char *directory, Part part);

// `folder` is that of a batch, finished or in staging.
Path layout_split_file(const char *folder, Split split);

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
bool layout_remove_temporaries(const char *directory, Error *error);
