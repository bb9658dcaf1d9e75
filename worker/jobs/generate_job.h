// The job that makes one batch. Its request and result are in proto/shard.h.
#pragma once

#include "worker/jobs/job.h"

extern const JobType GENERATE_JOB_TYPE;
