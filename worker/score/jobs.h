// The jobs of `farm score`. Their requests and answers are in proto/score.h.
#pragma once

#include "worker/jobs/job.h"

extern const JobType FIND_JOB_TYPE;
extern const JobType GRADE_JOB_TYPE;
