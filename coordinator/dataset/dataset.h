// Recognises a dataset, and finds its plan and its batches.
#pragma once

#include "coordinator/dataset/listing.h"

typedef enum {
    DATASET_NONE,    // no directory, or an empty one
    DATASET_FOREIGN, // it holds something else
    DATASET_FOUND,
} DatasetKind;

typedef struct {
    const char *directory;
    DatasetKind kind;
    Listing listing;
    Plan plan;         // if one was found; its count covers every batch that is there
    bool plan_is_lost; // run.json is missing or garbled, so the plan comes from the manifests
} Dataset;

// Reads no records. Fails if the directory cannot be read or the format is a later one. Close the
// dataset even then.
bool dataset_inspect(const char *directory, Dataset *dataset, Error *error);

// Like dataset_inspect, but also fails unless the kind is DATASET_FOUND.
bool dataset_open(const char *directory, Dataset *dataset, Error *error);

// Says what a directory that is not a dataset holds instead. Returns false.
bool dataset_explain_absence(const Dataset *dataset, Error *error);

// The number of records up to the end of the highest batch that is there, intact or not.
uint64_t dataset_records_begun(const Dataset *dataset);

// The number of parts into which the run was divided here, or 1.
uint32_t dataset_division(const Dataset *dataset);

// Fails if loaders would take in a file that is no batch's own, such as one in a copy of a batch.
bool dataset_check_names(const char *directory, Error *error);

// Also fails if a batch lies beyond the plan's end.
bool dataset_check_no_strays(const Dataset *dataset, const Plan *plan, Error *error);

void dataset_close(Dataset *dataset);
