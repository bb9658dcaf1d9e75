// The loop that all jobs of proto/scan.h share: it reads each record, has the job look at it, and
// sends the rows.
#pragma once

#include "proto/scan.h"
#include "worker/jobs/job.h"
#include "worker/records/record.h"

// Kept between jobs, as the Job's state.
typedef struct ScanTools ScanTools;

// One record under inspection.
typedef struct {
    const ScanRequest *request;
    const Record *record;
    ScanRow row;     // the visitor may add the shape and a problem
    Buffer *fields;  // for what follows the row
    Buffer *scratch; // empty at first
    Error reason;    // of the row's problem
    ScanTools *tools;
} Visit;

typedef void Visitor(void *context, Visit *visit);

// `items` is what is left of the request after the job's own options.
bool scan_job_run(Job *job, const ScanRequest *request, MessageReader *items, Visitor *visitor,
                  void *context, Error *error);

// The `release` of every such job.
void scan_job_release(void *state);

// Gives the row the problem described in `reason`. Returns false.
bool visit_fail(Visit *visit, Problem problem);

// The record's own Warp version, or else that of the request.
Str visit_warp_version(const Visit *visit);

// The compiler for the record's Warp version; NULL if farm does not know that.
Compiler *visit_compiler(Visit *visit);

// The module that the record's source stands for. Valid until the next record.
SourceFile visit_module(Visit *visit);

// Parses the source and puts its shape in the row. Returns the compiler that holds the tree, or
// NULL if it cannot be parsed.
Compiler *visit_parse(Visit *visit);

// A printable, short form of a record's text, valid until the next record.
Str visit_label(Visit *visit, Str text);
