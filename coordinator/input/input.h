// Finds the files that hold the records at a path: a dataset, a file, or a folder of files.
#pragma once

#include "coordinator/cli/options.h"
#include "coordinator/dataset/dataset.h"
#include "coordinator/dataset/manifest.h"
#include "coordinator/input/findings.h"

#define QUALITY_REPORT_FILE "quality_report.json"
#define ANALYSIS_FILE "analysis.json"
#define HTML_REPORT_FILE "report.html"

#define SPLIT_UNKNOWN SPLIT_COUNT

// What a manifest says of one file.
typedef struct {
    uint64_t first; // the batch's indices
    uint64_t count;
    SplitTally tally;
    bool ends_batch;
} Expected;

typedef struct {
    const char *path;
    Split split;              // outside a dataset, what the file's name suggests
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
    Findings findings;
    Arena memory;
} Input;

// --warp, into a char[SETTINGS_NAME_BYTES].
extern const Option INPUT_OPTIONS[];

// Reads no records. What a dataset lacks goes to `findings`. Close the input even after a failure.
// `warp_version` is assumed for records that name none; "" stands for the default.
bool input_open(const char *path, const char *warp_version, Input *input, Error *error);
void input_close(Input *input);

// Forgets the files of other splits. Fails if the input is sound and has no such split.
bool input_keep_split(Input *input, Split split, Error *error);

// Says how to mend the input, if it is a dataset with missing or damaged files.
void input_advise_repair(const Input *input);

// For the two kinds of directory.
void input_add_file(Input *input, const char *path, Split split, const Expected *expected);
bool input_list_folder(Input *input, Error *error);
void input_list_dataset(Input *input, const Dataset *dataset);

// The split that a name such as train.jsonl or test-00001.jsonl.zst suggests.
Split input_split_of_name(const char *path);
