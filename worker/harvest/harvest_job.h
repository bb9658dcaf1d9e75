// Cuts the kernels out of a file, and tries each as a record. See proto/harvest.h.
#pragma once

#include "worker/jobs/job.h"

extern const JobType HARVEST_JOB_TYPE;
