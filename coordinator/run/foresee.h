// Tells whether a target size is within a dataset's limits, before anything is written.
#pragma once

#include "coordinator/dataset/plan.h"
#include "coordinator/pool/pool.h"

// Where there is any doubt, a worker makes a sample of the records. Returns what pool_run does.
int foresee_target_size(const Plan *plan, PoolOptions pool, Error *error);
