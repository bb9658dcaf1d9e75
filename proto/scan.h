// What the jobs that read records have in common: validate, analyze and export.
//
// A request is a ScanRequest, the job's own options, and then ScanItems to its end. The worker
// answers each record with a ScanRow and the job's own fields, as data on SCAN_ROWS. Its result is
// a ScanEnding.
#pragma once

#include "common/error.h"
#include "common/json_stream.h"
#include "proto/settings.h"

// Data channels. A job may sum up all its records on the second.
enum { SCAN_ROWS, SCAN_SUMMARY, SCAN_CHANNEL_COUNT };

// What can be wrong with data.
typedef enum {
    PROBLEM_NONE,
    PROBLEM_UNREADABLE, // a file cannot be opened or decompressed
    PROBLEM_CHECKSUM,   // a file is not what its manifest describes
    PROBLEM_MANIFEST,   // a manifest, the plan or the stats
    PROBLEM_GAP,        // batches, files or records are missing
    PROBLEM_JSON,
    PROBLEM_FIELD,
    PROBLEM_PATTERN,
    PROBLEM_SOURCE,    // the compiler refuses the Python
    PROBLEM_CODE,      // the code is not what the compiler gives
    PROBLEM_UNCHECKED, // farm cannot tell what the code should be
    PROBLEM_DUPLICATE,
    PROBLEM_LEAK,
    PROBLEM_COUNT,
} Problem;

// As reports spell them.
extern const char *const PROBLEM_NAMES[PROBLEM_COUNT];

typedef struct {
    bool is_dataset;
    Settings settings; // of other data, only the Warp version to assume
    Str path;          // a file for the worker to read; if empty, the request holds items
} ScanRequest;

// A record's place. `file` is the coordinator's own number for it; rows of a `path` have 0.
typedef struct {
    uint64_t file;
    uint64_t line;
} ScanPlace;

typedef struct {
    ScanPlace place;
    Str text;
} ScanItem;

// The job's own fields follow a row only if `is_record`.
typedef struct {
    ScanPlace place;
    bool is_record; // it has a source and code, whatever else is wrong
    Problem problem;
    Str message;
    Str category; // printable and short
    bool has_shape;
    uint64_t shape;
} ScanRow;

// How reading a file ended.
typedef struct {
    JsonStreamTotals totals;
    bool failed;
    uint64_t failed_line; // 0 if the file as a whole is at fault
    Error error;
} ScanEnding;

void scan_request_encode(const ScanRequest *request, Buffer *message);
ScanRequest scan_request_decode(MessageReader *reader);
void scan_item_encode(const ScanItem *item, Buffer *message);
ScanItem scan_item_decode(MessageReader *reader);
void scan_row_encode(const ScanRow *row, Buffer *message);
ScanRow scan_row_decode(MessageReader *reader);
void scan_ending_encode(const ScanEnding *ending, Buffer *message);
void scan_ending_decode(MessageReader *reader, ScanEnding *ending);

// Opens a file, or says in `ending` why it cannot be.
bool scan_file_open(JsonStream *stream, const char *path, ScanEnding *ending);

// Reads the next item, or fills in `ending` and returns false.
bool scan_file_next(JsonStream *stream, JsonItem *item, ScanEnding *ending);
