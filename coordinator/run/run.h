// A run from start to end: sees what a directory lacks, makes that, and reports.
#pragma once

#include "coordinator/dataset/plan.h"
#include "coordinator/pool/pool.h"
#include "proto/harvest.h"

typedef struct {
    const char *directory;
    Plan plan;
    // With `of` 0: the parts that were started in the directory, or else the whole.
    Part part;
    PoolOptions pool;
    // The plan's count replaces the directory's own, as far as that discards no record.
    bool may_lower_count;
    // Of a harvest alone: a kernel for each record, and the text of its report.
    const HarvestedKernel *kernels;
    Str harvest_report;
} RunRequest;

// Prints its own messages, and returns the exit status.
int run_execute(const RunRequest *request);
