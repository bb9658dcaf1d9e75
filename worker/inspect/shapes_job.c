#include "proto/shapes.h"
#include "worker/records/jobs.h"
#include "worker/records/scan_job.h"

static void find_shape(void *context, Visit *visit) {
    (void)context;
    visit_parse(visit);
    visit_settle_shape(visit);
}

static bool run(Job *job, MessageReader *reader, Error *error) {
    ScanRequest request = scan_request_decode(reader);
    return scan_job_run(job, &request, reader, find_shape, NULL, error);
}

const JobType SHAPES_JOB_TYPE = {SHAPES_JOB, run, scan_job_release};
