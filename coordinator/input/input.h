// Finds the files that hold the records at a path: a dataset, a file, or a folder of files.
#pragma once

#include "coordinator/cli/options.h"
#include "coordinator/dataset/dataset.h"
#include "coordinator/dataset/stats.h"
#include "coordinator/input/findings.h"
#include "coordinator/input/split_name.h"

// What a manifest says of one file.
typedef struct {
    uint64_t first; // the batch's indices
    uint64_t count;
    SplitTally tally;
    bool ends_batch;
} Expected;

typedef struct {
    const char *path;
    Split split;              // outside a dataset, what its name or its folder's suggests
    const Expected *expected; // NULL outside a dataset
} InputFile;

typedef struct {
    const char *path;
    bool is_dataset;
    Plan plan; // of other data, only the Warp version to assume
    InputFile *files;
    size_t file_count;
    size_t file_capacity;
    uint64_t expected_records; // 0 if unknown
    uint64_t left_out;         // entries of a folder that are not read, and have been named
    Stats stats;               // of a dataset's manifests
    Findings findings;
    Arena memory;
} Input;

// --warp, into a char[SETTINGS_NAME_BYTES].
extern const Option INPUT_OPTIONS[];

// Reads no records. What a dataset lacks goes to `findings`. Close the input even after a failure.
// `warp_version` is assumed for records that name none; "" stands for the default.
bool input_open(const char *path, const char *warp_version, Input *input, Error *error);
void input_close(Input *input);

// Adds to the findings what would mislead other loaders of a dataset, though farm reads it rightly.
void input_check_for_loaders(Input *input);

// Forgets the files of other splits. Fails if the input is sound and has no such split.
bool input_keep_split(Input *input, Split split, Error *error);

// Says how to mend the input, if it is a dataset with missing or damaged files.
void input_advise_repair(const Input *input);

// For the two kinds of directory.
void input_add_file(Input *input, const char *path, Split split, const Expected *expected);
bool input_list_folder(Input *input, Error *error);
void input_list_dataset(Input *input, const Dataset *dataset);
