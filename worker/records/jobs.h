// The jobs that read records. Their requests and answers are in proto/scan.h, and in the header of
// proto/ that has each one's name.
#pragma once

#include "worker/jobs/job.h"

extern const JobType VALIDATE_JOB_TYPE;
extern const JobType ANALYZE_JOB_TYPE;
extern const JobType SHAPES_JOB_TYPE;
extern const JobType EXPORT_JOB_TYPE;
