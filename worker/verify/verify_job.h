// The job of proto/verify.h.
#pragma once

#include "worker/jobs/job.h"

extern const JobType VERIFY_JOB_TYPE;
