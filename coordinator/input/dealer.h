// Has the workers read all records of an input, and hands on their answers in the input's order.
//
// A worker reads a dataset's file by itself, unless the file or the answers are large. Anything
// else is read here and dealt out in pieces, so that one huge file keeps all workers busy. Only a
// few pieces for each worker are under way at once.
#pragma once

#include "coordinator/input/input.h"
#include "coordinator/pool/pool.h"

typedef struct {
    const char *job;
    Str options;            // the job's own
    bool answers_are_large; // as large as the records, so that no whole file's may be held
    bool stops_at_problem;
    void *context;
    // Called for every row. It must take the job's fields if the row `is_record`.
    bool (*row)(void *context, const ScanRow *row, MessageReader *fields, Error *error);
    void (*summary)(void *context, MessageReader *summary);       // optional
    void (*batch_end)(void *context, const InputFile *last_file); // optional
} DealerClient;

// Returns an exit status, as pool_run does. Unreadable and altered files go to the input's
// findings.
int dealer_run(Input *input, PoolOptions options, const DealerClient *client, Error *error);

// Adds the row's problem, if it has one, to the findings. `kernel_name` may be NULL.
void dealer_report_row(Input *input, const ScanRow *row, const char *kernel_name);

// Prints what is known of a run that failed or was stopped, and returns its status.
int dealer_fail(int status, const Error *error);
