// The loop that all jobs of proto/scan.h share: it reads each record, has the job look at it, and
// sends the rows.
#pragma once

#include "worker/jobs/job.h"
#include "worker/records/visit.h"

typedef void Visitor(void *context, Visit *visit);

// `items` is what is left of the request after the job's own options.
bool scan_job_run(Job *job, const ScanRequest *request, MessageReader *items, Visitor *visitor,
                  void *context, Error *error);

// The `release` of every such job.
void scan_job_release(void *job_state);
